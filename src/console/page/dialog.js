// Asks before doing what cannot be undone. It is not a modal dialog, which would put Stop out of reach.

import { button, byId, element } from "./dom.js";

/** @type {Element | null} */
let opener = null;

/**
 * @param {string} title
 * @param {(Node | string)[]} body
 * @param {{ label: string, grave?: boolean, act: () => void }} yes
 */
export function confirm(title, body, { label, grave, act }) {
  const heading = element("h2", "", title);
  heading.id = "dialog-title";
  const back = button("Go back", "", closeDialog);
  const buttons = element("div", "buttons", back, element("button", grave ? "grave" : "primary", label));
  const dialog = byId("dialog");
  dialog.replaceChildren(heading, element("div", "body", ...body), buttons);
  dialog.onsubmit = (event) => {
    event.preventDefault();
    closeDialog();
    act();
  };
  opener = document.activeElement;
  setOpen(true);
  back.focus();
}

export function closeDialog() {
  setOpen(false);
  if (opener instanceof HTMLElement) opener.focus();
  opener = null;
}

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  byId("shade").hidden = !isOpen;
  byId("views").inert = isOpen;
}
