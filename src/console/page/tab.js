// A visit's tab on the board: what it comes to, and what is left to pay or give back.

/** @import { ShownTab } from "./types.js" */

import { isAsking, showBill, terminalText } from "./bill.js";
import { button, chip, element, money, when } from "./dom.js";
import { age } from "./parts.js";

/**
 * Whether money has yet to move, one way or the other.
 * @param {ShownTab} tab
 */
export function isOpen(tab) {
  const { due, unheard, unpaid } = tab;
  return isAsking(tab) || (unheard === 0 ? unpaid || due < 0 : due !== unheard);
}

/** @param {{ kiosk: string, tab: ShownTab }} placed */
export function drawTab({ kiosk, tab }) {
  const { number, place, name, since, lines, currency, total, request } = tab;
  const due = tab.due - tab.unheard;
  const who = element(
    "p",
    "who",
    element("strong", "place", place),
    ...when(name, () => element("span", "", `${name}`)),
  );
  const head = element("div", "head", element("span", "number", String(number || "–")), who);
  const open = () => showBill(kiosk, tab.visit);
  if (!isOpen(tab)) {
    head.append(button(lines.length > 0 ? money(total, currency) : "Void", "total", open));
    return element("li", "ticket card", head);
  }
  head.append(age(since));
  const marks = [
    ...when(
      tab.orders.some((order) => order.waits_for_payment && order.state !== "void"),
      () => chip("Not made until paid", "warning"),
    ),
    ...when(tab.shares.length, () => chip(`Split ${tab.shares.length} ways`)),
    ...(request ? [chip(terminalText(request), request.state === "waiting" ? "warning" : "bad")] : []),
    ...when(due !== total, () => element("span", "total", `Total ${money(total, currency)}`)),
  ];
  const label = due < 0 ? `Give back ${money(-due, currency)}` : `Take ${due > 0 ? money(due, currency) : "payment"}`;
  return element(
    "li",
    "ticket card",
    head,
    element("p", "dishes", lines.map(({ quantity, item }) => `${quantity}× ${item}`).join(", ")),
    element("div", "marks", ...marks),
    element("div", "actions", button(label, due < 0 ? "primary grave" : "primary", open)),
  );
}
