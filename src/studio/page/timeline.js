// Draws a performance: its steps, its phases and events as bars on the left, and its links as arrows on the right.

/** @import { Cue } from "./types.js" */
/** @typedef {{ name: string, tone: number, first: number, last: number, steps: number[] }} Span */

import { scenario, withSlots } from "./desk.js";
import { byId, chip, element, svg, when } from "./dom.js";
import { choose, chosen, editor, endLink } from "./editor.js";

const LANE = 26;
const TONES = 6;

export function drawTimeline() {
  const { cues } = editor.script;
  const picked = chosen();
  const rows = cues.map((cue, at) => row(cue, at, picked.includes(at)));
  byId("cues").replaceChildren(...rows);
  byId("cues").setAttribute("aria-activedescendant", `cue-${editor.cursor}`);
  const events = eventSpans();
  const lanes = [...inLanes(phaseSpans(events)), ...inLanes(events)];
  // The bars take their room before the rows are measured.
  byId("lanes").style.width = `${lanes.length * LANE + 8}px`;
  const top = (/** @type {number} */ at) => rows[at]?.offsetTop ?? 0;
  const bottom = (/** @type {number} */ at) => top(at) + (rows[at]?.offsetHeight ?? 0);
  const middle = (/** @type {number} */ at) => (top(at) + bottom(at)) / 2;

  const bars = lanes.flatMap((spans, lane) =>
    spans.map(({ name, tone, first, last, steps }) => {
      // A save may end after its view was left, and hidden rows have no height.
      const [x, y, height] = [6 + lane * LANE, top(first) + 2, Math.max(0, bottom(last) - top(first) - 4)];
      const label = name.length * 6.4 > height ? `${name.slice(0, Math.max(1, height / 6.4 - 1))}…` : name;
      const text = svg("text", { transform: `translate(${x + 14} ${y + height / 2}) rotate(-90)` }, label);
      const ticks = steps.map((at) => svg("path", { d: `M${x + 20} ${top(at) + 5}V${bottom(at) - 5}` }));
      const bar = svg("rect", { x, y, width: LANE - 4, height, rx: 5 });
      return svg("g", { class: `tone-${tone}` }, svg("title", {}, name), bar, ...ticks, text);
    }),
  );
  const arrows = cues.flatMap(({ because, about }, at) =>
    [
      ...because.map((from) => ({ from, kind: "cause" })),
      ...(about === null ? [] : [{ from: about, kind: "reference" }]),
    ].map(({ from, kind }) => {
      const [start, end] = kind === "cause" ? [middle(from) + 4, middle(at) - 4] : [middle(at), middle(from)];
      const reach = Math.min(74, 22 + 8 * (at - from));
      return svg("path", { class: kind, d: `M2 ${start}C${reach} ${start} ${reach} ${end} 2 ${end}m7 -4l-7 4l7 4` });
    }),
  );
  byId("lanes").replaceChildren(svg("svg", {}, ...bars));
  byId("arrows").replaceChildren(svg("svg", {}, ...arrows));
  rows[editor.cursor]?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Cue} cue
 * @param {number} at
 * @param {boolean} isChosen
 */
function row(cue, at, isChosen) {
  const event = cue.event === null ? undefined : editor.script.events[cue.event];
  const tags = [
    ...when(!cue.is_action, () => chip(cue.name || "no set", cue.name ? "good" : "bad")),
    chip(event ? `in ${event}` : "no event", event ? "" : "bad"),
    ...[cue.attitude, cue.failed && "failed", cue.after !== null && `after ${cue.after} s`].flatMap((it) =>
      it ? [chip(it)] : [],
    ),
    ...when(cue.suggested, () => chip("machine-made", "warning")),
  ];
  const made = element(
    "div",
    `cue ${cue.junk ? "junk" : ""} ${cue.suggested ? "suggested" : ""}`,
    element("b", "", cue.to ? `${cue.role} → ${cue.to}` : cue.role),
    element("p", "", ...when(cue.is_action, () => element("i", "", `${cue.name} `)), ...withSlots(cue.text)),
    element("span", "chips", ...(cue.junk ? [chip("junk")] : tags)),
    ...cue.notes.map((note) => element("small", "note", note)),
  );
  Object.assign(made, { id: `cue-${at}`, role: "option", ariaSelected: String(isChosen) });
  made.onclick = (click) => (editor.linking ? endLink(at) : choose(at, click.shiftKey));
  return made;
}

/** @returns {Span[]} */
function eventSpans() {
  const spans = editor.script.events.map((name, event) => {
    const steps = editor.script.cues.flatMap((cue, at) => (cue.event === event ? [at] : []));
    const tone = (scenario.events.findIndex((it) => it.name === name) + 1) % TONES;
    return { name, tone, first: steps[0] ?? 0, last: steps.at(-1) ?? 0, steps };
  });
  return spans.filter(({ steps }) => steps.length > 0).sort((one, other) => one.first - other.first);
}

/** @param {Span[]} events */
function phaseSpans(events) {
  /** @type {Span[]} */
  const phases = [];
  for (const { name, first, last } of events) {
    const phase = scenario.events.find((it) => it.name === name)?.phase;
    const latest = phases.at(-1);
    if (latest && latest.name === phase) latest.last = Math.max(latest.last, last);
    else if (phase) phases.push({ name: phase, tone: TONES, first, last, steps: [] });
  }
  return phases;
}

/**
 * Spans that overlap go side by side.
 * @param {Span[]} spans
 */
function inLanes(spans) {
  /** @type {Span[][]} */
  const lanes = [];
  for (const span of spans) {
    const free = lanes.find((lane) => lane.every(({ last }) => last < span.first));
    if (free) free.push(span);
    else lanes.push([span]);
  }
  return lanes;
}
