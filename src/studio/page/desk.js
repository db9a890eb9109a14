// Asks the studio for things, and keeps what it last said of the scenario.

/** @import { Details, Edit, Overview, Refusal, Replies, Saved } from "./types.js" */

import { button, byId, element, setText } from "./dom.js";
import { showNews } from "./news.js";

/** @type {Overview} */
export const scenario = {
  folder: "",
  title: "",
  roles: [],
  events: [],
  attitudes: [],
  items: [],
  performances: [],
  answers: [],
  checks: [],
  steps: [],
  changes: [],
  mistakes: [],
};

/** `show` draws the open view afresh. */
export const view = { show: async () => {} };

let waiting = 0;

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {Refusal} refusal */
export const showRefusal = ({ text, details }) => showNews("quiet", text, details);

/**
 * A refusal gives `undefined`.
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {Details<Name>} details
 * @param {(refusal: Refusal) => void} refuse
 * @returns {Promise<Replies[Name] | undefined>}
 */
export async function ask(name, details, refuse = showRefusal) {
  waiting += 1;
  byId("busy").hidden = false;
  try {
    const body = JSON.stringify({ [name]: details });
    const response = await fetch("ask", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const { answer, refusal } = await response.json();
    if (refusal) refuse(refusal);
    return answer;
  } catch {
    showNews("quiet", "The studio did not answer, so that may not have been done.");
    return undefined;
  } finally {
    waiting -= 1;
    byId("busy").hidden = waiting === 0;
  }
}

/**
 * Gives whether the change went live.
 * @param {Edit} change
 * @param {(refusal: Refusal) => void} refuse
 */
export async function edit(change, refuse = showRefusal) {
  const saved = await ask("edit", change, refuse);
  if (saved) showSaved(saved);
  return saved !== undefined;
}

/** @param {Saved} saved */
export function showSaved({ title, number, report }) {
  if (number === null) return showNews("good", `${title}.`);
  const failing = [...report.failures, ...report.not_yet].map((line) => `Not working yet: ${line}`);
  const arrival =
    scenario.mistakes.length > 0
      ? "A kiosk takes it once no file has a mistake; see Changes."
      : "It reaches a kiosk that runs from this folder in a few seconds.";
  const text = `${title} (${report.count} checks were run). ${arrival}`;
  showNews(failing.length > 0 ? "quiet" : "good", text, [...failing, ...report.changes], [takeBackButton(number)]);
}

/** @param {number} number */
export const takeBackButton = (number) =>
  action("Take back", async () => {
    const saved = await ask("take_back", { number });
    if (saved) showSaved(saved);
    await view.show();
  });

/** A second click within this time is the rest of a double click, even if it lands on another button. */
const DOUBLE_CLICK_MS = 400;
let isActing = false;

/**
 * One change is made at a time, and once.
 * @param {() => unknown} act
 */
export const once = (act) => async () => {
  if (isActing) return;
  isActing = true;
  try {
    await act();
  } finally {
    isActing = false;
  }
};
let lastClick = -DOUBLE_CLICK_MS;
addEventListener(
  "click",
  (click) => {
    const isRepeat = click.detail > 1 && click.timeStamp - lastClick < DOUBLE_CLICK_MS;
    lastClick = click.timeStamp;
    if (!isRepeat || !(click.target instanceof Element) || !click.target.closest("button:not(.repeats)")) return;
    click.preventDefault();
    click.stopPropagation();
  },
  { capture: true },
);

/**
 * @param {string} label
 * @param {() => unknown} act
 */
export const action = (label, act) => button(label, "", once(act));

export async function refresh() {
  Object.assign(scenario, await ask("overview", {}));
  setText("title", scenario.title);
  const open = scenario.performances.filter((it) => it.untagged + it.suggested > 0).length;
  setText("tag-count", open > 0 ? String(open) : null);
  setText("changes-count", scenario.mistakes.length > 0 ? "!" : null);
  offer("items", scenario.items);
  offer(
    "events",
    scenario.events.map(({ name }) => name),
  );
}

/**
 * Fills a list of suggestions or a drop-down.
 * @param {string} id
 * @param {string[]} values
 */
export function offer(id, values) {
  byId(id).replaceChildren(...values.map((value) => element("option", "", value)));
}

/**
 * Words with their slots marked.
 * @param {string} text
 */
export function withSlots(text) {
  return text.split(/\{([^}]*)\}/).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const [slot = "", ...example] = piece.split(":");
    return element("mark", "", element("small", "", slot), example.join(":"));
  });
}

/** @param {string} file */
export const linkTo = (file) => `#tag/${encodeURIComponent(file)}`;

export const slug = (/** @type {string} */ words) => (words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
