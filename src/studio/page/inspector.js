// The fields, buttons and keys that tag the chosen steps. Each key needs Alt, so that typing is never taken for one.

import { ask, field, offer, scenario, slug } from "./desk.js";
import { button, byId, element, redraw, setText } from "./dom.js";
import { beginLink, choose, chosen, editor, endLink, makeEvent, splice, tag, typeInto } from "./editor.js";

/** @type {[key: string, id: string, apply: (value: string) => void][]} */
const FIELDS = [
  ["w", "edit-text", (text) => tag(() => ({ text }), [editor.cursor])],
  ["s", "edit-name", (name) => tag(() => ({ name: slug(name) }))],
  ["e", "edit-event", (name) => makeEvent(slug(name))],
  ["a", "edit-attitude", (attitude) => tag(() => ({ attitude: attitude || null }))],
  ["q", "edit-after", (seconds) => tag(() => ({ after: seconds ? Math.round(Math.abs(Number(seconds))) : null }))],
  [
    "n",
    "edit-note",
    (note) => tag(({ notes }) => ({ notes: [...(note ? [note] : []), ...notes.slice(1)] }), [editor.cursor]),
  ],
  ["", "edit-role", (role) => tag(() => ({ role }), [editor.cursor])],
];

/** @type {[key: string, label: string, act: () => void][]} */
const MARKS = [
  ["y", "Accept", () => tag(() => ({}))],
  ["j", "Junk", () => tag(({ junk }) => ({ junk: !junk }))],
  ["c", "Caused by…", () => beginLink("because")],
  ["r", "Refers to…", () => beginLink("about")],
  ["m", "Same event as…", () => beginLink("event")],
  ["i", "Add a step", addStep],
  ["x", "Remove", () => chosen().length < editor.script.cues.length && splice(chosen()[0] ?? 0, chosen().length, [])],
];

/** The new step answers the chosen one, in its event. */
function addStep() {
  const cue = editor.script.cues[editor.cursor];
  if (!cue) return;
  const role = editor.script.cues.find((other) => other.role !== cue.role && !other.is_action)?.role ?? cue.role;
  const untagged = { name: "", text: "", to: null, attitude: null, because: [], about: null, after: null, notes: [] };
  const unmarked = { is_action: false, failed: false, junk: false, suggested: false };
  splice(editor.cursor + 1, 0, [{ role, event: cue.event, ...untagged, ...unmarked }]);
  field("edit-text").focus();
}

let described = "";
/** @type {{ content: string[], referent: string[] }[]} */
let acts = [];

export async function drawInspector() {
  const { script, cursor } = editor;
  const cue = script.cues[cursor];
  byId("inspector").inert = !cue;
  if (!cue) return;
  const role = scenario.roles.find(({ name }) => name === cue.role);
  offer("names", (cue.is_action ? role?.actions : role?.sets) ?? []);
  const roles = scenario.roles.map(({ name }) => name);
  const choices = { "edit-attitude": ["", ...scenario.attitudes], "edit-role": roles };
  for (const [id, values] of Object.entries(choices)) redraw(id, values, () => values.map((it) => new Option(it)));
  const values = [cue.text, cue.name, "", cue.attitude, cue.after, cue.notes[0], cue.role];
  FIELDS.forEach(([, id], at) => {
    if (document.activeElement !== field(id)) field(id).value = String(values[at] ?? "");
  });
  field("edit-event").placeholder = script.events[cue.event ?? -1] ?? "";
  byId("reel").classList.toggle("linking", editor.linking !== null);
  if (editor.linking) return setText("act", "Now click the other step, or go to it and press Enter. Esc gives up.");

  if (described !== JSON.stringify(script) && !byId("inspector").contains(document.activeElement)) {
    described = JSON.stringify(script);
    acts = (await ask("referents", { script })) ?? [];
  }
  if (editor.linking || editor.cursor !== cursor) return;
  const { content = [], referent = [] } = acts[cursor] ?? {};
  setText(
    "act",
    `Act: ${cue.name || "?"}. Content: ${content.join(", ") || "none"}. Referent: ${referent.join(", ") || "none"}.`,
  );
}

for (const [, id, apply] of FIELDS) {
  field(id).oninput = () => typeInto(id, () => apply(field(id).value.trim()));
  field(id).onkeydown = ({ key }) => {
    if (key !== "Escape" && key !== "Enter") return;
    byId("cues").focus();
    choose(editor.cursor, true);
  };
}

byId("marks").replaceChildren(
  ...MARKS.map(([key, label, act]) => {
    const made = button(label, "", () => {
      byId("cues").focus();
      act();
    });
    made.append(element("kbd", "", key.toUpperCase()));
    return made;
  }),
);

byId("cues").onkeydown = (event) => {
  const { key } = event;
  if (key === "ArrowDown" || key === "ArrowUp") choose(editor.cursor + (key === "ArrowUp" ? -1 : 1), event.shiftKey);
  else if (key === "Enter" && editor.linking) endLink(editor.cursor);
  else if (key === "Escape") {
    editor.linking = null;
    editor.draw();
  } else return;
  event.preventDefault();
};

// With Alt a Mac gives another character, so the key is told by its place. In a field, that character may be meant.
byId("cues").addEventListener("keydown", (event) => {
  const isPressed = (/** @type {[string, ...unknown[]]} */ [key]) => event.code === `Key${key.toUpperCase()}`;
  const [typed, mark] = [FIELDS.find(isPressed), MARKS.find(isPressed)];
  if (!event.altKey || event.ctrlKey || event.metaKey || !(typed || mark)) return;
  event.preventDefault();
  mark?.[2]();
  if (!typed) return;
  field(typed[1]).focus();
  field(typed[1]).select?.();
});
