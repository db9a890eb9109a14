// One ticket of the kitchen board, and what staff can do with it.

/** @import { OrderState, Row, Ticket } from "./types.js" */

/**
 * @typedef {object} Placed
 * @property {string} kiosk
 * @property {string} place
 * @property {Ticket} ticket
 * @property {{ total: number, due: number, paid: number, isOpen: boolean } | null} bill that of its whole visit
 */

import { amend, voidOrders } from "./amend.js";
import { showBill } from "./bill.js";
import { button, chip, element, money, when } from "./dom.js";
import { age, settle } from "./parts.js";
import { control, send } from "./requests.js";

/** @param {Ticket} ticket */
export function laneOf({ waiting, stage, cancelled }) {
  if (waiting.length > 0) return "waiting";
  if (stage === "collected") return "collected";
  if (cancelled) return "cancelled";
  return stage === "ready" ? "ready" : "cooking";
}

/** @param {Placed} placed */
const titleOf = ({ ticket, place }) => (ticket.number ? `order ${ticket.number}` : `the order for ${place}`);

/** @param {Placed} placed */
export function drawTicket(placed) {
  const { ticket, place } = placed;
  const lane = laneOf(ticket);
  const who = [element("strong", "place", place), ...when(ticket.name, () => element("span", "", `${ticket.name}`))];
  const number = element("span", "number", ticket.number ?? "–");
  const marks = [
    ...when(ticket.takeaway, () => chip("To go")),
    ...when(ticket.changed, () => chip("Changed", "warning")),
    ...when(ticket.is_amendment, () => chip("Changes an earlier order", "warning")),
    ...when(ticket.billed && !ticket.paid, () => chip("Has the bill", "warning")),
    ...when(lane !== "cancelled", () => total(placed)),
  ];
  return element(
    "li",
    `ticket card ${ticket.allergies.length > 0 ? "allergic" : ""}`,
    element("div", "head", number, element("p", "who", ...who), age(ticket.since)),
    ...when(ticket.allergies.length, () =>
      element("p", "allergy", element("span", "", "Allergy"), " ", ticket.allergies.join(", ")),
    ),
    element("ul", "rows", ...ticket.rows.map((row) => drawRow(row, lane === "cooking"))),
    ...ticket.notes.map((note) => element("p", "note", note)),
    element("div", "marks", ...marks),
    ...when(lane !== "cancelled", () => element("div", "actions", ...actions(placed))),
  );
}

/**
 * It opens the bill, so that no single tap beside Ready can take a payment.
 * @param {Placed} placed
 */
function total({ kiosk, ticket, bill }) {
  const own = money(ticket.total, ticket.currency);
  if (!bill) return element("span", "total", ticket.total === 0 ? "" : own);
  const whole = bill.total === ticket.total ? own : `${own} of ${money(bill.total, ticket.currency)}`;
  const isPaid = bill.isOpen ? ticket.paid && bill.due >= 0 : bill.paid > 0 || ticket.paid;
  return button(`${isPaid ? "Paid" : "Bill"} ${whole}`, `total ${isPaid ? "paid" : ""}`, () =>
    showBill(kiosk, ticket.visit),
  );
}

/**
 * @param {Row} row
 * @param {boolean} isCooking
 */
function drawRow({ item, quantity, options, removed, added, made }, isCooking) {
  const isGone = quantity === 0 && removed > 0;
  return element(
    "li",
    isGone ? "gone" : "",
    element("span", "quantity", `${isGone ? removed : quantity}×`),
    element("p", "", element("strong", "", item), ...options.map((option) => element("span", "option", option))),
    ...when(removed > 0, () => chip(isGone ? "off" : `${removed} off`, "bad")),
    ...when(isCooking && !isGone && (made || added), () => (made ? chip("made", "good") : chip("added", "warning"))),
  );
}

/** @param {Placed} placed */
function actions(placed) {
  const { kiosk, ticket } = placed;
  const lane = laneOf(ticket);
  const report = (/** @type {OrderState} */ state) => () => {
    settle("kitchen-view");
    send(`The report “${state}”`, { report: { kiosk, orders: ticket.orders, state } });
  };
  const subject = { kiosk, visit: ticket.visit, title: titleOf(placed), ticket: ticket.orders[0] };
  const cancel = button("Void", "plain", () => voidOrders(subject));
  if (lane === "waiting") {
    const go = () => {
      settle("kitchen-view");
      for (const order of ticket.waiting) control([kiosk], { command: "send", order }, `Send ${subject.title}`);
    };
    return [cancel, button("Send", "primary", go)];
  }
  const change = button("Amend", "plain", () => amend(subject));
  if (lane === "cooking") return [cancel, change, button("Ready", "primary", report("ready"))];
  const undo = () => {
    settle("kitchen-view");
    control([kiosk], { command: "undo", order: ticket.orders[0] }, `Undo for ${subject.title}`);
  };
  return [cancel, change, button("Undo", "plain", undo), button("Collected", "primary", report("collected"))];
}
