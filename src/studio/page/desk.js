// Asks the studio for things, and keeps what it last said of the scenario.

/** @import { Answers, Overview } from "./types.js" */

import { byId, element, setText } from "./dom.js";

/** @type {Overview} */
export const scenario = { title: "", roles: [], events: [], attitudes: [], items: [], performances: [], problems: [] };

let waiting = 0;

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string | null} text */
export function showTrouble(text) {
  setText("trouble-text", text);
  byId("trouble").hidden = !text;
}

/**
 * A refusal is shown, and gives `undefined`.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Answers[Name][0]} details
 * @returns {Promise<Answers[Name][1] | undefined>}
 */
export async function ask(name, details) {
  waiting += 1;
  byId("busy").hidden = false;
  try {
    const body = JSON.stringify({ [name]: details });
    const response = await fetch("ask", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const { answer, error } = response.ok ? await response.json() : { answer: undefined, error: await response.text() };
    if (error) showTrouble(error);
    return answer;
  } catch {
    showTrouble("The studio did not answer, so that may not have been done.");
    return undefined;
  } finally {
    waiting -= 1;
    byId("busy").hidden = waiting === 0;
  }
}

export async function refresh() {
  const known = scenario.problems.join();
  Object.assign(scenario, await ask("overview", {}));
  setText("title", scenario.title);
  const open = scenario.performances.filter((it) => it.untagged + it.suggested > 0).length;
  setText("tag-count", open > 0 ? String(open) : null);
  if (scenario.problems.join() !== known) showTrouble(scenario.problems.slice(0, 3).join("\n\n"));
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
 * @param {string} id
 * @param {() => unknown} act
 */
export function onSubmit(id, act) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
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
