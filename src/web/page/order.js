// The receipt, the pick-up number and the robot's progress.

/** @import { CommandState, LineView, NamedLine, Screen, View } from "./types.js" */

import { byId, element, money, redraw, setText } from "./dom.js";
import { optionText } from "./picks.js";

/** @type {Partial<Record<CommandState, string>>} */
const PROGRESS = {
  accepted: "The robot is about to start",
  running: "Robot at work",
  blocked: "The robot is blocked",
};

/**
 * @param {Screen} screen
 * @param {(line: LineView) => void} change
 */
export function showOrder({ view, robot_progress: progress }, change) {
  const hasReceipt =
    view.order.length + view.allergies.length + view.fields.length > 0 || (view.started && view.total !== null);
  byId("side").hidden = !hasReceipt && !view.robot;
  byId("receipt").hidden = !hasReceipt;

  byId("ticket").hidden = view.number === null;
  setText("number", String(view.number ?? ""));
  const where = view.takeaway === null ? null : view.takeaway ? "to go" : "to stay";
  setText("order-title", view.total === null ? "So far" : "Your order");
  setText("order-for", [view.name, where].filter(Boolean).join(" · "));
  const withDiners = (/** @type {string} */ allergy) => {
    const names = view.diners.filter(({ allergies }) => allergies.includes(allergy)).map(({ name }) => dinerText(name));
    return names.length > 0 ? `${allergy} (${names.join(", ")})` : allergy;
  };
  setText("allergies", view.allergies.length > 0 ? `Allergy: ${view.allergies.map(withDiners).join(", ")}` : null);
  setText("notes", view.notes.join(" · "));

  byId("order-empty").hidden = view.order.length + view.removals.length + view.fields.length > 0;
  redraw("fields", view.fields, () =>
    view.fields.flatMap(({ label, value }) => [element("dt", "", label), element("dd", "", value)]),
  );
  const rows = () => [...view.order.map((line) => row(line, view, change)), ...view.removals.map(removalRow)];
  const hasNewLines = redraw("lines", [view.order, view.removals], rows);
  setText("tax", view.tax && view.paid === 0 ? `with ${money(view.tax, view.currency)} tax` : null);
  byId("total-row").hidden = view.total === null;
  setText("total-name", view.paid === 0 ? "Total" : view.due < 0 ? "We owe you" : "To pay");
  setText("total", money(Math.abs(view.due), view.currency));
  const cash = (/** @type {number} */ amount) => money(amount, view.currency);
  const shares = view.shares.map(
    ({ diner, amount, paid }) => `${diner ? `${dinerText(diner)} ` : ""}${cash(amount)}${paid ? " (paid)" : ""}`,
  );
  setText("shares", shares.length > 0 ? `Split: ${shares.join(" · ")}` : null);
  setText("paid", view.paid === 0 ? null : `Total ${cash(view.total ?? 0)}, paid ${cash(view.paid)}`);

  byId("robot").hidden = !view.robot;
  byId("robot").dataset.state = progress ?? "waiting";
  byId("robot").classList.toggle("service", view.is_service);
  const state = (progress && PROGRESS[progress]) ?? "Waiting for the robot";
  setText("robot-state", view.is_service ? "Waiting for an answer" : state);
  setText("robot-task", view.robot);

  const scroller = byId("order-scroll");
  const size = [scroller.clientHeight, scroller.scrollHeight].join();
  if (hasNewLines || size !== scroller.dataset.size) scroller.scrollTop = scroller.scrollHeight;
  scroller.dataset.size = size;
  scroller.onscroll = countHiddenLines;
  countHiddenLines();
}

function countHiddenLines() {
  const { top, bottom } = byId("order-scroll").getBoundingClientRect();
  const boxes = [...byId("lines").children].map((line) => line.getBoundingClientRect());
  const above = boxes.filter((box) => box.top + box.height / 3 < top).length;
  const below = boxes.filter((box) => box.top + box.height / 3 > bottom).length;
  setText("order-more", [above && `↑ ${above} more`, below && `↓ ${below} more`].filter(Boolean).join("  "));
}

/** @param {string} diner */
const dinerText = (diner) => (diner === "guest" ? "you" : diner);

/**
 * @param {NamedLine} line
 * @returns {string}
 */
function particulars({ options, parts = [], notes = [], diner }) {
  const partText = (/** @type {NamedLine} */ part) =>
    particulars(part) ? `${part.item} (${particulars(part)})` : part.item;
  const whom = diner ? [`for ${dinerText(diner)}`] : [];
  return [...options.map(optionText), ...parts.map(partText), ...notes.map((note) => `“${note}”`), ...whom].join(", ");
}

/**
 * @param {LineView} line
 * @param {View} view
 * @param {(line: LineView) => void} change
 */
function row(line, view, change) {
  const free = line.free === line.quantity ? "free" : `${line.free} free`;
  const marks = [...(line.free > 0 ? [free] : []), ...(line.paid ? ["paid"] : [])];
  const stage = element(
    "span",
    line.stage ? "stage" : "stage unsent",
    [line.stage ?? "not sent yet", ...marks].join(" · "),
  );
  const made = element(
    "button",
    "line",
    element("span", "quantity", `${line.quantity}×`),
    element("span", "name", line.item),
    element("span", "price", view.total === null ? "" : money(line.price, view.currency)),
    element("span", "details", element("span", "", particulars(line)), stage),
  );
  if (line.clashes.length > 0) {
    const waits = line.held_back ? " It waits for staff." : "";
    made.append(element("span", "clash", `Allergy: ${line.clashes.join(", ")}.${waits}`));
  } else if (line.unchecked) made.append(element("span", "clash", "Allergens not known. Please ask staff."));
  Object.assign(made, { onclick: () => change(line), disabled: !line.can_change });
  return element("li", "", made);
}

/** @param {NamedLine} line a sent line that stays ordered until its removal is confirmed */
function removalRow({ quantity, item }) {
  const stage = element("span", "stage unsent", "still ordered");
  const parts = [element("span", "quantity", `${quantity}×`), element("span", "name", item)];
  return element("li", "line removal", ...parts, element("span", "details", stage));
}
