// Changing or voiding a ticket or a whole tab. Each dialog is withdrawn if the order changes while it is open.

/**
 * @typedef {object} Subject
 * @property {string} kiosk
 * @property {string} visit
 * @property {string} title
 * @property {string} [ticket] the id of one of the ticket's orders; without it, the whole tab
 */

import { confirm } from "./dialog.js";
import { button, element, when } from "./dom.js";
import { fleet, summaryOf, tabOf } from "./fleet.js";
import { settle, stepper } from "./parts.js";
import { control, send } from "./requests.js";

/**
 * Its orders and the lines that are still wanted, as they are now.
 * @param {Subject} subject
 */
function contents({ kiosk, visit, ticket }) {
  const tab = tabOf(kiosk, visit);
  const free = (/** @type {string} */ id) => tab?.lines.find((line) => line.id === id)?.free ?? 0;
  const tickets = (fleet.tickets.get(kiosk) ?? []).filter((it) =>
    ticket ? it.orders.includes(ticket) : it.visit === visit,
  );
  const rows = tickets.flatMap((it) => it.rows).filter((row) => row.id && row.quantity > 0);
  const words = (/** @type {string} */ id) => rows.find((row) => row.id === id)?.options ?? [];
  const lines = (ticket ? rows : (tab?.lines ?? [])).map(({ id, order, item, quantity }) => ({
    id,
    order,
    quantity,
    text: [item, ...words(id)].join(", "),
    free: free(id),
  }));
  const ofTab = tab?.orders.flatMap(({ id, state }) => (state === "void" ? [] : [id])) ?? [];
  return { orders: ticket ? tickets.flatMap((it) => it.orders) : ofTab, lines, isPaid: (tab?.paid ?? 0) > 0 };
}

/** @param {Subject} subject */
export function voidOrders(subject) {
  const { orders, lines, isPaid } = contents(subject);
  const cure = isPaid ? "What has been paid for it will be owed back." : "It comes off the guest’s bill.";
  const dishes = element("p", "", lines.map(({ quantity, text }) => `${quantity}× ${text}`).join("; "));
  confirm(`Void ${subject.title}?`, [dishes, `${cure} This cannot be undone.`], {
    label: "Void the order",
    grave: true,
    about: () => contents(subject),
    act: () => {
      settle("kitchen-view");
      send("Void", { report: { kiosk: subject.kiosk, orders, state: "void" } });
    },
  });
}

/** @param {Subject} subject */
export function amend(subject) {
  const { kiosk, visit, title, ticket } = subject;
  const { orders, lines } = contents(subject);
  const rows = lines.map((line) => ({
    line,
    quantity: stepper(`How many ${line.text}`, line.quantity, 99),
    free: stepper(`How many ${line.text} are free`, line.free, line.quantity),
  }));
  const note = Object.assign(element("input", ""), { id: "note", maxLength: 500, autocomplete: "off" });
  const reprint = () =>
    control([kiosk], { command: "reprint", order: orders[0] }, `Reprint ${title}`, "It is being printed.");
  const body = [
    ...when(rows.length, () =>
      element(
        "p",
        "amending heading",
        element("span", ""),
        element("span", "", "How many"),
        element("span", "", "Free"),
      ),
    ),
    ...rows.map(({ line, quantity, free }) =>
      element("div", "amending", element("span", "", line.text), quantity.element, free.element),
    ),
    element("label", "", "Add a note for the kitchen:", note),
    ...when(ticket && summaryOf(kiosk)?.prints_tickets, () => button("Print the ticket again", "", reprint)),
  ];
  const act = () => {
    let revision = tabOf(kiosk, visit)?.revision;
    for (const order of orders) {
      const changed = (/** @type {"quantity" | "free"} */ what) =>
        rows.flatMap((row) =>
          row.line.order === order && row[what].value() !== row.line[what] ? [[row.line.id, row[what].value()]] : [],
        );
      const [quantities, free] = [changed("quantity"), changed("free")];
      const text = order === orders[0] ? note.value.trim() : "";
      if (quantities.length + free.length === 0 && !text) continue;
      const changes = { quantities: Object.fromEntries(quantities), free: Object.fromEntries(free), note: text };
      control([kiosk], { command: "amend", order, revision, ...changes }, `Amend ${title}`);
      // The first change moves the revision on.
      revision = undefined;
    }
  };
  confirm(`Amend ${title}`, body, { label: "Send the change", about: () => contents(subject), act });
}
