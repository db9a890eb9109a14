// The banner that says what a change did, or why it was not made.

import { button, byId, element } from "./dom.js";

const MOST_LINES = 6;

/**
 * @param {"good" | "quiet"} tone
 * @param {string} text
 * @param {string[]} details
 * @param {HTMLElement[]} buttons
 */
export function showNews(tone, text, details = [], buttons = []) {
  const rest = details.length > MOST_LINES ? [`And ${details.length - MOST_LINES} more.`] : [];
  const lines = [...details.slice(0, MOST_LINES), ...rest].map((line) => element("li", "", line));
  byId("news-text").replaceChildren(element("strong", "", text), element("ul", "", ...lines));
  byId("news-buttons").replaceChildren(...buttons, button("Close", "", hideNews));
  Object.assign(byId("news"), { className: `banner ${tone}`, hidden: false });
}

export function hideNews() {
  byId("news").hidden = true;
}
