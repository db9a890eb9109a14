// Asks things of kiosks, and says what came of each: done, refused, or no answer.

/** @import { ControlAnswer, ControlRequest, FromPage } from "./types.js" */

import { button, byId, element } from "./dom.js";
import { fleet, isLive, nameOf } from "./fleet.js";
import { listed } from "./parts.js";

const PATIENCE_MS = 5000;
const SUCCESS_SHOWN_MS = 3000;
const MOST_NOTICES = 4;

/**
 * @typedef {object} Pending
 * @property {string} what
 * @property {string | null} success
 * @property {Set<string>} silent the kiosks that have not answered
 * @property {Map<string, string[]>} refusals the kiosks that gave each error
 * @property {boolean} overdue
 * @property {HTMLElement} [notice]
 */

/** @type {Map<string, Pending>} */
const pending = new Map();

export const line = { send: /** @type {(request: FromPage) => void} */ (() => {}) };

/**
 * Sends now or never, and says so when it is never.
 * @param {string} what
 * @param {FromPage} request
 */
export function send(what, request) {
  // The console keeps these and a stop until the broker is back.
  const isKept =
    ["report", "payment", "stock", "silence"].some((kind) => kind in request) ||
    ("hold" in request && request.hold.held);
  const canGo = isKept ? fleet.linked : isLive();
  if (canGo) line.send(request);
  else complain(`${what} was not sent`, `The ${fleet.linked ? "broker" : "console"} cannot be reached.`);
  return canGo === true;
}

/**
 * @param {string[]} kiosks
 * @param {ControlRequest} request
 * @param {string} what names the request in a notice
 * @param {string | null} success what to say when it is done, if the page does not show that anyway
 */
export function control(kiosks, request, what, success = null) {
  if (kiosks.length === 0) {
    complain(`${what} was not sent`, "No kiosk is online.");
    return false;
  }
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(16)).join("-");
  if (!send(what, { control: { kiosks, request: { ...request, id } } })) return false;
  /** @type {Pending} */
  const asked = { what, success, silent: new Set(kiosks), refusals: new Map(), overdue: false };
  pending.set(id, asked);
  setTimeout(() => {
    asked.overdue = true;
    if (asked.silent.size > 0) tell(asked);
  }, PATIENCE_MS);
  // Until then a late answer still corrects the notice.
  setTimeout(() => pending.delete(id), 60 * PATIENCE_MS);
  return true;
}

/** @param {ControlAnswer} answer */
export function hearAnswer({ id, kiosk, ok, error }) {
  const asked = pending.get(id);
  if (!asked?.silent.delete(kiosk)) return;
  const reason = error ?? "It gave no reason.";
  if (!ok) asked.refusals.set(reason, [...(asked.refusals.get(reason) ?? []), kiosk]);
  if (asked.silent.size === 0 || asked.overdue) tell(asked);
}

/** @param {Pending} asked */
function tell(asked) {
  asked.notice?.remove();
  const names = (/** @type {Iterable<string>} */ ids) => listed([...ids].map(nameOf));
  const troubles = [...asked.refusals].flatMap(([error, ids]) => [
    element("p", "", `Refused by ${names(ids)}:`),
    element(error.includes("\n") ? "pre" : "p", "reason", error),
  ]);
  if (asked.silent.size > 0) {
    troubles.push(element("p", "", `No answer from ${names(asked.silent)}. It may not have been done.`));
  }
  if (troubles.length > 0) asked.notice = complain(asked.what, ...troubles);
  else if (asked.success || asked.overdue) {
    const notice = show(element("li", "notice", asked.success ?? `${asked.what}: done.`));
    setTimeout(() => notice.remove(), SUCCESS_SHOWN_MS);
  }
}

/**
 * Bad news stays until it is dismissed.
 * @param {string} title
 * @param {(Node | string)[]} details
 */
export function complain(title, ...details) {
  const notice = element("li", "notice trouble", element("div", "", element("strong", "", title), ...details));
  notice.append(button("Dismiss", "", () => notice.remove()));
  return show(notice);
}

/** @param {HTMLElement} notice */
function show(notice) {
  const notices = byId("notices");
  notices.prepend(notice);
  notices.children[MOST_NOTICES]?.remove();
  return notice;
}
