// Pieces that several views are made of.

import { button, byId, element, svg } from "./dom.js";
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

/**
 * A count with buttons for one fewer and one more.
 * @param {string} name
 * @param {number} start
 * @param {number} most
 */
export function stepper(name, start, most, least = 0) {
  const shown = element("output", "", String(start));
  const value = () => Number(shown.textContent);
  const step = (/** @type {string} */ sign, /** @type {string} */ label, /** @type {number} */ by) => {
    const move = () => shown.replaceChildren(String(Math.min(Math.max(most, start), Math.max(least, value() + by))));
    return Object.assign(button(sign, "", move), { ariaLabel: label });
  };
  const made = element("span", "stepper", step("−", "Fewer", -1), shown, step("+", "More", 1));
  return { element: Object.assign(made, { role: "group", ariaLabel: name }), value };
}

/**
 * A field for money, which takes a decimal point or a decimal comma.
 * @param {string} label
 * @param {number} hundredths
 */
export function amountIn(label, hundredths) {
  const written = (/** @type {number} */ amount) => (amount / 100).toFixed(amount % 100 === 0 ? 0 : 2);
  const field = Object.assign(element("input", ""), {
    name: label.toLowerCase(),
    inputMode: "decimal",
    autocomplete: "off",
    placeholder: "0",
  });
  const set = (/** @type {number} */ amount) => Object.assign(field, { value: amount === 0 ? "" : written(amount) });
  set(hundredths);
  field.oninput = () => field.setCustomValidity("");
  /** In hundredths; or null, with the reason shown. */
  const value = (/** @type {number} */ least, /** @type {number} */ most) => {
    const [, whole, fraction] = /^(\d{0,9})(?:[.,](\d{0,2}))?$/.exec(field.value.trim()) ?? [];
    const amount = Number(whole) * 100 + Number((fraction ?? "").padEnd(2, "0"));
    const limit =
      amount > most ? `Give at most ${written(most)}, which is what is due.` : "Give an amount, such as 12.50.";
    field.setCustomValidity(amount >= least && amount <= most ? "" : limit);
    return field.reportValidity() ? amount : null;
  };
  return { element: element("label", "", label, field), set, value };
}
