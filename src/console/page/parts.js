// Pieces that several views are made of.

import { byId, element, svg } from "./dom.js";
import { now } from "./fleet.js";

/** An order or alert this old is marked late. */
const LATE_MINUTES = 15;

/** @param {"online" | "offline" | "unknown"} presence */
export const presenceLabel = (presence) => element("span", `presence ${presence}`, presence);

/** @param {string} name one of icons.svg */
export function icon(name) {
  return svg("svg", { "aria-hidden": "true" }, svg("use", { href: `icons.svg#${name}` }));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} names */
export function listed(names) {
  const shown = names.length > 5 ? [...names.slice(0, 4), `${names.length - 4} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/**
 * How long ago something was. {@link showAges} fills it in.
 * @param {number} since
 */
export function age(since) {
  const made = element("span", "age");
  made.dataset.since = String(since);
  return made;
}

export function showAges() {
  for (const label of document.querySelectorAll(".age")) {
    const minutes = Math.floor((now() - Number(label.getAttribute("data-since"))) / 60_000);
    let text = minutes < 1 ? "now" : `${minutes} min`;
    if (minutes >= 120) text = minutes < 2880 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} days`;
    if (label.textContent !== text) label.textContent = text;
    label.classList.toggle("late", minutes >= LATE_MINUTES);
  }
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Shows a list, and draws only the items whose data has changed. The others keep their focus, stay open, and stay
 * under the finger on them.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 */
export function showList(id, items, draw) {
  const list = byId(id);
  const keys = items.map((item) => JSON.stringify(item));
  const wanted = new Set(keys);
  const kept = new Map();
  for (const child of [...list.children]) {
    const key = drawnFrom.get(child) ?? "";
    if (wanted.has(key) && !kept.has(key)) kept.set(key, child);
    else child.remove();
  }
  let next = list.firstElementChild;
  items.forEach((item, at) => {
    const key = keys[at] ?? "";
    const child = kept.get(key) ?? draw(item);
    kept.delete(key);
    drawnFrom.set(child, key);
    if (child === next) next = child.nextElementSibling;
    else list.insertBefore(child, next);
  });
}

/**
 * Makes a list deaf for a moment after a tap, or a double tap would hit the item that slides into the gap.
 * @param {string} id
 */
export function settle(id) {
  byId(id).classList.add("settling");
  setTimeout(() => byId(id).classList.remove("settling"), 600);
}

/**
 * Hands over what is typed into a form's one field, and clears it if `use` says that it went.
 * @param {string} id
 * @param {(text: string) => boolean} use
 */
export function onEntry(id, use) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    const field = byId(id).querySelector("input");
    if (field?.value.trim() && use(field.value.trim())) field.value = "";
  };
}
