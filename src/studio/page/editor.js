// The performance that is open: its steps, which of them are chosen, and what can be undone.

/** @import { Cue, Script } from "./types.js" */

export const editor = {
  /** Empty for a performance that is not in the folder yet. */
  file: "",
  version: "",
  /** @type {Script} */
  script: { title: "", source: "", events: [], cues: [], notes: [] },
  saved: "",
  /** @type {string[]} */
  history: [],
  /** The field that the last change was typed into. All that is typed there in one go is undone as one. */
  typing: "",
  /** The two ends of the choice; `cursor` is the one that moves. */
  anchor: 0,
  cursor: 0,
  /** @type {{ kind: "because" | "about" | "event", steps: number[] } | null} A link that awaits its other end. */
  linking: null,
  draw: () => {},
};

export const isChanged = () => editor.script.cues.length > 0 && JSON.stringify(editor.script) !== editor.saved;

export function chosen() {
  const [first, last] = [Math.min(editor.anchor, editor.cursor), Math.max(editor.anchor, editor.cursor)];
  return editor.script.cues.map((_, at) => at).slice(first, last + 1);
}

/**
 * @param {number} step
 * @param {boolean} extend
 */
export function choose(step, extend) {
  editor.cursor = Math.max(0, Math.min(step, editor.script.cues.length - 1));
  if (!extend) editor.anchor = editor.cursor;
  editor.typing = "";
  editor.draw();
}

/** @param {(script: Script) => Script | undefined} edit changes the script, or gives another */
export function change(edit) {
  const before = JSON.stringify(editor.script);
  editor.script = edit(editor.script) ?? editor.script;
  if (JSON.stringify(editor.script) !== before) editor.history.push(before);
  editor.typing = "";
  editor.draw();
}

/**
 * Makes a change in place of the one that the last keystroke in this field made.
 * @param {string} id
 * @param {() => void} makeChange
 */
export function typeInto(id, makeChange) {
  if (editor.typing === id) editor.script = JSON.parse(editor.history.pop() ?? "");
  const length = editor.history.length;
  makeChange();
  editor.typing = editor.history.length > length ? id : "";
}

/**
 * Puts steps in the place of others, and keeps every link on the step that it was on.
 * @param {number} at
 * @param {number} removed
 * @param {Cue[]} added
 */
export function splice(at, removed, added) {
  const moved = (/** @type {number} */ step) =>
    step < at ? [step] : step < at + removed ? [] : [step - removed + added.length];
  change((script) => {
    for (const cue of script.cues) {
      cue.because = cue.because.flatMap(moved);
      cue.about = cue.about === null ? null : (moved(cue.about)[0] ?? null);
    }
    script.cues.splice(at, removed, ...added);
    return script;
  });
  choose(at, false);
}

/**
 * What a person has tagged is no longer a suggestion.
 * @param {(cue: Cue, script: Script) => Partial<Cue>} tags
 * @param {number[]} steps
 */
export function tag(tags, steps = chosen()) {
  change((script) => {
    script.cues.forEach((cue, at) => {
      if (steps.includes(at)) Object.assign(cue, tags(cue, script), { suggested: false });
    });
    return script;
  });
}

/** @param {string} name */
export function makeEvent(name) {
  const event = name ? editor.script.events.length : null;
  tag((_, script) => {
    if (event !== null) script.events[event] = name;
    return { event };
  });
}

/** @param {"because" | "about" | "event"} kind */
export function beginLink(kind) {
  editor.linking = { kind, steps: chosen() };
  editor.draw();
}

/**
 * Linking the same two steps again takes the link away.
 * @param {number} other
 */
export function endLink(other) {
  const { kind, steps = [] } = editor.linking ?? {};
  editor.linking = null;
  const target = editor.script.cues[other];
  const later = target?.name && !target.junk && !target.failed ? steps.filter((step) => step > other) : [];
  if (kind === "event") tag(() => ({ event: target?.event ?? null }), steps);
  else if (kind === "about") tag(({ about }) => ({ about: about === other ? null : other }), later);
  else
    tag(
      ({ because }) => ({
        because: because.includes(other) ? because.filter((it) => it !== other) : [...because, other],
      }),
      later,
    );
  choose(steps[0] ?? 0, false);
}

export function undo() {
  const before = editor.history.pop();
  if (before) editor.script = JSON.parse(before);
  choose(editor.cursor, false);
}
