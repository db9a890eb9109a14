// Asks before doing what cannot be undone. It is not a modal dialog, which would put Stop out of reach.

import { button, byId, element } from "./dom.js";

/** @type {Element | null} */
let opener = null;

/** Keeps the open dialog true as news comes in. @type {(() => void) | null} */
let refresh = null;

/**
 * With `about`, the question is withdrawn as soon as what that gives has changed.
 * @param {string} title
 * @param {(Node | string)[]} body
 * @param {{ label: string, grave?: boolean, act: () => void, about?: () => unknown }} yes
 */
export function confirm(title, body, { label, grave, act, about }) {
  const asked = JSON.stringify(about?.());
  const outOfDate = ["This has changed since you opened it, so nothing was done. Please look at it again."];
  open(() => JSON.stringify(about?.()) !== asked && tell(`${title.replace(/\?$/, "")}: out of date`, outOfDate));
  draw(title, body, "Go back", element("button", grave ? "grave" : "primary", label)).focus();
  byId("dialog").onsubmit = (event) => {
    event.preventDefault();
    closeDialog();
    act();
  };
}

/**
 * @param {string} title
 * @param {string[]} body
 */
function tell(title, body) {
  open(null);
  draw(title, body, "Close").focus();
}

/**
 * A dialog that is drawn again whenever its data changes, and closes when there is none.
 * @template T
 * @param {() => T | undefined} data
 * @param {(data: T) => [title: string, body: Node[]]} content
 */
export function showLive(data, content) {
  let drawn = "";
  const update = () => {
    const latest = data();
    if (latest === undefined) return closeDialog();
    if (JSON.stringify(latest) === drawn) return;
    const close = draw(...content(latest), "Close");
    if (drawn === "") close.focus({ preventScroll: true });
    drawn = JSON.stringify(latest);
  };
  open(update);
  update();
}

export const refreshDialog = () => refresh?.();

/** @param {(() => void) | null} update */
function open(update) {
  opener ??= document.activeElement;
  refresh = update;
  byId("dialog").onsubmit = (event) => event.preventDefault();
  setOpen(true);
}

/**
 * Gives the button that closes it.
 * @param {string} title
 * @param {(Node | string)[]} body
 * @param {string} leave
 * @param {Node[]} others
 */
function draw(title, body, leave, ...others) {
  const heading = Object.assign(element("h2", "", title), { id: "dialog-title" });
  const close = button(leave, "", closeDialog);
  byId("dialog").replaceChildren(heading, element("div", "body", ...body), element("div", "buttons", close, ...others));
  return close;
}

export function closeDialog() {
  setOpen(false);
  if (opener instanceof HTMLElement) opener.focus();
  opener = null;
  refresh = null;
}

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  byId("shade").hidden = !isOpen;
  byId("views").inert = isOpen;
}
