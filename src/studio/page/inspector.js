// The fields, buttons and keys that tag the chosen steps.

import { ask, field, offer, scenario } from "./desk.js";
import { button, byId, element, setText } from "./dom.js";
import { beginLink, choose, editor, endLink, makeEvent, tag } from "./editor.js";

const slug = (/** @type {string} */ words) => (words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");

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
];

/** @type {[key: string, label: string, act: () => void][]} */
const MARKS = [
  ["y", "Accept", () => tag(() => ({}))],
  ["j", "Junk", () => tag(({ junk }) => ({ junk: !junk }))],
  ["c", "Caused by…", () => beginLink("because")],
  ["r", "Refers to…", () => beginLink("about")],
  ["m", "Same event as…", () => beginLink("event")],
];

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
  offer("edit-attitude", ["", ...scenario.attitudes]);
  const values = [cue.text, cue.name, "", cue.attitude, cue.after, cue.notes[0]];
  FIELDS.forEach(([, id], at) => {
    field(id).value = String(values[at] ?? "");
  });
  field("edit-event").placeholder = script.events[cue.event ?? -1] ?? "";
  byId("reel").classList.toggle("linking", editor.linking !== null);
  if (editor.linking) return setText("act", "Now click the other step, or go to it and press Enter. Esc gives up.");

  if (described !== JSON.stringify(script)) {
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
  field(id).onchange = () => {
    apply(field(id).value.trim());
    byId("cues").focus();
  };
  field(id).onkeydown = ({ key }) => {
    if (key === "Escape") editor.draw();
    if (key === "Escape" || key === "Enter") byId("cues").focus();
  };
}

byId("marks").replaceChildren(
  ...MARKS.map(([key, label, act]) => {
    const made = button(label, "", act);
    made.append(element("kbd", "", key.toUpperCase()));
    return made;
  }),
);

byId("cues").onkeydown = (event) => {
  const key = event.key.toLowerCase();
  const [typed, mark] = [FIELDS.find(([it]) => it === key), MARKS.find(([it]) => it === key)];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "arrowdown" || key === "arrowup") choose(editor.cursor + (key === "arrowup" ? -1 : 1), event.shiftKey);
  else if (key === "enter" && editor.linking) endLink(editor.cursor);
  else if (key === "escape") {
    editor.linking = null;
    editor.draw();
  } else if (typed) {
    field(typed[1]).focus();
    field(typed[1]).select?.();
  } else if (mark) mark[2]();
  else return;
  event.preventDefault();
};
