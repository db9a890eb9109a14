// One tab close up: its lines and payments, and the counter's till.

/** @import { ControlRequest, PaymentStatus, ShownTab, StatedLine, StatedPayment, StatedRequest } from "./types.js" */

import { amend, voidOrders } from "./amend.js";
import { closeDialog, confirm, showLive } from "./dialog.js";
import { button, chip, element, money, when } from "./dom.js";
import { summaryOf, tabOf } from "./fleet.js";
import { amountIn, settle, stepper } from "./parts.js";
import { control, send } from "./requests.js";

/** @typedef {{ kiosk: string, tab: ShownTab, ask: (what: string, request: ControlRequest) => void }} Bill */

const WAYS = { cash: "Cash", card: "Card" };

/** @param {StatedRequest} request */
export function terminalText({ state, withdrawn, amount }) {
  const waiting = withdrawn ? "Cancelling" : amount < 0 ? "Refund under way" : "On the terminal";
  return { waiting, unknown: "Outcome unknown", declined: "Declined", cancelled: "Cancelled", paid: "Paid" }[state];
}

/**
 * @param {string} kiosk
 * @param {string} visit
 */
export function showBill(kiosk, visit) {
  // News from the kitchen must not wipe out an amount that is being typed.
  const data = () => {
    const tab = tabOf(kiosk, visit);
    const orders = tab?.orders.map((it) =>
      it.state === "collected" || it.state === "void" ? it : { ...it, state: null },
    );
    return tab && orders && { ...tab, orders, revision: 0, next_payment: "" };
  };
  showLive(data, (tab) => {
    /** @type {Bill} */
    const bill = { kiosk, tab, ask: (what, request) => control([kiosk], request, `${what} for order ${tab.number}`) };
    return [`Order ${tab.number} · ${tab.place}`, [...account(bill), ...till(bill), more(bill)]];
  });
}

/**
 * @param {string} className
 * @param {string} label
 * @param {string} amount
 * @param {Node[]} between
 */
const row = (className, label, amount, ...between) =>
  element("p", `sum ${className}`, element("span", "", label), ...between, element("span", "", amount));

/** @param {Bill} bill */
function account(bill) {
  const { lines, payments, total, tax, paid, unheard, currency } = bill.tab;
  const due = bill.tab.due - unheard;
  const line = (/** @type {StatedLine} */ it) =>
    row(
      "",
      `${it.quantity}× ${it.item}${it.diner ? `, for ${it.diner}` : ""}`,
      money(it.price, currency),
      ...when(it.free, () => chip(`${it.free} free`)),
      ...when(it.paid && paid > 0 && due > 0, () => chip("Paid", "good")),
    );
  return [
    ...lines.map(line),
    row("whole", tax ? `Total, with ${money(tax, currency)} tax` : "Total", money(total, currency)),
    ...payments.filter((it) => it.amount !== 0 || payments.length === 1).map((it) => payment(bill, it)),
    ...when(unheard, () => row("", "Taken, and on its way to the kiosk", money(unheard, currency))),
    ...when(due !== total, () => row("whole", due < 0 ? "To give back" : "To pay", money(Math.abs(due), currency))),
  ];
}

/**
 * @param {Bill} bill
 * @param {StatedPayment} payment
 */
function payment({ tab, ask }, { id, amount, tip, way, refundable }) {
  const label = `${amount < 0 ? "Given back" : "Paid"}, ${way}${tip ? `, and a tip of ${money(tip, tab.currency)}` : ""}`;
  const undo = () => button("Undo", "plain", () => ask("Undo", { command: "undo-payment", payment: id }));
  const refund = () => button("Refund on the terminal", "", () => ask("Refund", { command: "refund", payment: id }));
  const canRefund = refundable && tab.due < 0 && !isAsking(tab);
  return row("", label, money(amount, tab.currency), ...when(refundable === null, undo), ...when(canRefund, refund));
}

export const isAsking = (/** @type {ShownTab} */ { request }) =>
  request?.state === "waiting" || request?.state === "unknown";

/**
 * @param {Bill} bill
 * @param {PaymentStatus} status
 */
function report({ kiosk }, status) {
  settle("dialog");
  return send("The payment", { payment: { kiosk, status } });
}

/** @param {Bill} bill */
function till(bill) {
  const { kiosk, tab, ask } = bill;
  const due = tab.due - tab.unheard;
  if (tab.request && isAsking(tab)) return terminal(bill, tab.request);
  const nextId = () => tabOf(kiosk, tab.visit)?.next_payment ?? "";
  const take = (/** @type {Partial<PaymentStatus>} */ details) =>
    report(bill, { ...details, id: nextId(), state: "paid" }) && details.amount === due && closeDialog();
  if (due < 0) {
    const ways = Object.entries(WAYS).map(([way, label]) =>
      button(`Gave it back: ${label}`, "", () => take({ amount: due, way })),
    );
    return [element("div", "buttons till", ...ways)];
  }
  if (!tab.unpaid || (due === 0 && tab.unheard !== 0)) return [];

  const shares = tab.unheard === 0 ? tab.shares : [];
  const first = shares.findIndex((it) => !it.paid && it.amount > 0);
  const [amount, tip] = [amountIn("Amount", shares[first]?.amount ?? due), amountIn("Tip", 0)];
  const choices = shares.map((it, at) => {
    const box = Object.assign(element("input", ""), {
      type: "radio",
      name: "share",
      checked: at === first,
      disabled: it.paid,
    });
    box.onchange = () => amount.set(it.amount);
    const whose = it.diner ?? (it.items.join(", ") || `Share ${at + 1}`);
    return {
      box,
      label: element(
        "label",
        "choice",
        box,
        element("span", "", whose),
        it.paid ? chip("Paid", "good") : "",
        money(it.amount, tab.currency),
      ),
    };
  });
  /** Runs `use` if what has been typed makes sense. @param {(amount: number, share?: number) => void} use */
  const withAmount = (use) => () => {
    const [typed, share] = [amount.value(due > 0 ? 1 : 0, due), choices.findIndex(({ box }) => box.checked)];
    if (typed !== null) use(typed, shares[share]?.amount === typed ? share : undefined);
  };
  const ways = Object.entries(WAYS).map(([way, label]) => {
    const pay = withAmount((typed, share) => {
      const extra = tip.value(0, Number.MAX_SAFE_INTEGER);
      if (extra !== null) take({ amount: typed, tip: extra, way, ...(share === undefined ? {} : { share }) });
    });
    return button(label, "primary", pay);
  });
  const charge = withAmount((typed, share) =>
    ask("Terminal", { command: "charge", tab: tab.visit, amount: typed, share }),
  );
  return [
    ...(tab.request
      ? [element("p", "note", `${terminalText(tab.request)}${tab.request.reason ? `: ${tab.request.reason}` : ""}.`)]
      : []),
    ...choices.map(({ label }) => label),
    element("div", "amounts", amount.element, tip.element),
    element(
      "div",
      "buttons till",
      ...ways,
      ...when(summaryOf(kiosk)?.has_terminal && due > 0, () => button("Terminal", "primary", charge)),
    ),
    ...when(due > 0, () => splits(bill)),
  ];
}

/**
 * No other payment can be taken meanwhile, or the guest might pay twice.
 * @param {Bill} bill
 * @param {StatedRequest} request
 */
function terminal(bill, request) {
  const { id, amount, state, reason, withdrawn } = request;
  const text = `${terminalText(request)}: ${money(Math.abs(amount), bill.tab.currency)}${reason ? `, since ${reason}` : ""}.`;
  const cancel = () => bill.ask("Cancel", { command: "cancel-payment", payment: id });
  if (state === "waiting") {
    return [
      element("p", "note", text),
      ...when(!withdrawn && amount > 0, () => button("Cancel it on the terminal", "", cancel)),
    ];
  }
  return [
    element("p", "note", `${text} Look at the terminal’s own list of payments before you answer.`),
    element(
      "div",
      "buttons till",
      button("It went through", "", () => report(bill, { id, state: "paid", amount, way: "terminal" })),
      button("It did not", "", () => report(bill, { id, state: "cancelled" })),
    ),
  ];
}

/** @param {Bill} bill */
function splits({ kiosk, tab, ask }) {
  const split = (/** @type {object} */ how) => {
    ask("Split", { command: "split", tab: tab.visit, ...how });
    showBill(kiosk, tab.visit);
  };
  const evenly = () => {
    const ways = stepper("How many ways", 2, 30, 1);
    confirm("Split it evenly", [ways.element], {
      label: "Split",
      act: () => split({ by: "even", ways: ways.value() }),
    });
  };
  const byDish = () => {
    const rows = tab.lines
      .filter((it) => !it.paid)
      .map((line) => ({ line, count: stepper(`How many ${line.item}`, 0, line.quantity - line.free) }));
    const body = rows.map(({ line, count }) =>
      element("div", "amending", element("span", "", `${line.quantity}× ${line.item}`), count.element),
    );
    const share = () => Object.fromEntries(rows.map(({ line, count }) => [line.id, count.value()]));
    confirm("What does the next guest pay for?", body, {
      label: "Split",
      act: () => split({ by: "dish", shares: [share()] }),
    });
  };
  const byDiner = when(
    tab.lines.some((it) => it.diner),
    () => button("By diner", "", () => split({ by: "diner" })),
  );
  return element("div", "buttons", "Split:", button("Evenly", "", evenly), button("By dish", "", byDish), ...byDiner);
}

/** @param {Bill} bill */
function more({ kiosk, tab, ask }) {
  const subject = { kiosk, visit: tab.visit, title: `order ${tab.number}` };
  const held = tab.orders.filter((it) => it.waits_for_payment && it.state !== "void");
  const collected = tab.orders.findLast((it) => it.state === "collected");
  const print = () => control([kiosk], { command: "receipt", tab: tab.visit }, "Print", "It is being printed.");
  const unpaid = () =>
    ask("Send", { command: "send", order: tab.lines.find((line) => held.some(({ id }) => id === line.order))?.order });
  return element(
    "div",
    "buttons more",
    ...when(tab.lines.length, () => button("Void", "plain", () => voidOrders(subject))),
    ...when(tab.lines.length, () => button("Amend", "plain", () => amend(subject))),
    ...when(held.length && tab.lines.length, () => button("Cook before payment", "plain", unpaid)),
    ...when(collected, () =>
      button("Not collected", "plain", () => ask("Undo", { command: "undo", order: collected?.id })),
    ),
    ...when(summaryOf(kiosk)?.prints_receipts, () => button("Print", "plain", print)),
  );
}
