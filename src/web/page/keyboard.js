// An on-screen keyboard, since a kiosk has no other.

import { button, byId, element, setText } from "./dom.js";
import { openSheet } from "./sheet.js";

const ROWS = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.?"];

const words = /** @type {HTMLInputElement} */ (byId("words"));

/** @param {string} text */
export function setWords(text) {
  words.value = text.slice(0, words.maxLength);
  words.scrollLeft = words.scrollWidth;
  setText("typed", words.value);
}

export function startKeyboard() {
  const key = (/** @type {string} */ letter, label = letter) => button(label, "", () => setWords(words.value + letter));
  const submit = button("Send", "primary", () => words.form?.requestSubmit());
  const last = [
    button("Close", "", () => openSheet(null)),
    key(" ", "Space"),
    button("Delete", "", () => setWords(words.value.slice(0, -1))),
    submit,
  ];
  const rows = [...ROWS.map((row) => [...row].map((letter) => key(letter))), last];
  byId("keys").replaceChildren(...rows.map((keys) => element("div", "row", ...keys)));
  words.addEventListener("pointerup", ({ pointerType }) => pointerType !== "mouse" && openSheet("keyboard"));
  words.addEventListener("input", () => setText("typed", words.value));
}
