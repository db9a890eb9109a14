// Small helpers for the document. Words only ever become text nodes, never markup.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Sets an element's text, and hides it when there is none.
 * @param {string} id
 * @param {string | null} text
 */
export function setText(id, text) {
  const target = byId(id);
  if (target.textContent !== (text ?? "")) target.textContent = text;
  target.hidden = !text;
}

/** @type {Map<string, string>} */
const drawn = new Map();

/**
 * Replaces an element's children only when their data has changed, so that a button stays under the finger on it.
 * @param {string} id
 * @param {unknown} data
 * @param {() => Node[]} draw
 * @returns {boolean} whether it drew
 */
export function redraw(id, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(id) === key) return false;
  drawn.set(id, key);
  byId(id).replaceChildren(...draw());
  return true;
}

/**
 * Shrinks an element's text until it fits. Past the smallest readable size it scrolls, so no word is ever cut.
 * @param {HTMLElement} box
 * @param {number} smallest the lowest share of the full size
 */
export function fit(box, smallest) {
  for (let percent = 100; percent >= smallest * 100; percent -= 4) {
    box.style.setProperty("--fit", String(percent / 100));
    if (box.scrollHeight <= box.clientHeight + 1) return box.removeAttribute("tabindex");
  }
  // A keyboard must be able to scroll it.
  if (!box.closest("button")) box.tabIndex = 0;
}

/**
 * @param {number} hundredths
 * @param {string} currency
 */
export function money(hundredths, currency) {
  if (!/^[a-z]{3}$/i.test(currency)) return `${currency}${(hundredths / 100).toFixed(2)}`;
  // A browser may think that a currency has no coins where a price shows that it has.
  const digits = hundredths % 100 === 0 ? {} : { minimumFractionDigits: 2 };
  return (hundredths / 100).toLocaleString("en", {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    ...digits,
  });
}

/**
 * @param {string} label
 * @param {string} className
 * @param {() => void} act
 */
export function button(label, className, act) {
  const made = element("button", className, label);
  made.type = "button";
  made.onclick = act;
  return made;
}

/**
 * @param {string} text
 * @param {"" | "good" | "warning" | "bad"} tone
 */
export const chip = (text, tone = "") => element("span", `chip ${tone}`, text);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * A part that is only sometimes there, for spreading among children.
 * @param {unknown} condition
 * @param {() => Node} make
 */
export const when = (condition, make) => (condition ? [make()] : []);
