// The kitchen board. Only an order that is really on a screen is answered `received`.

/** @import { Ticket } from "./types.js" */

import { confirm } from "./dialog.js";
import { byId, setText } from "./dom.js";
import { fleet, kiosks, nameOf, now, tabOf, tickets } from "./fleet.js";
import { counted, showList } from "./parts.js";
import { line, send } from "./requests.js";
import { chime } from "./sound.js";
import { drawTab, isOpen } from "./tab.js";
import { drawTicket, laneOf } from "./ticket.js";

/** How long the cooks are shown that an order has been cancelled. */
const CANCELLED_MS = 5 * 60_000;
const HOUR_MS = 60 * 60_000;
const MOST_DONE = 6;

/** The orders that this connection has answered, while the console still has them as unanswered. */
let answered = new Set();

/** @param {Ticket} ticket */
const isNew = (ticket) => ticket.waiting.length === 0 && ticket.unanswered.length > 0;

export function showBoard() {
  const all = tickets().map(({ kiosk, ticket }) => ({ kiosk, ticket, place: ticket.place || nameOf(kiosk) }));
  for (const lane of ["waiting", "cancelled", "cooking", "ready"]) {
    const isNews = (/** @type {Ticket} */ ticket) => isNew(ticket) || now() - ticket.changed_at < CANCELLED_MS;
    const here = all.filter(({ ticket }) => laneOf(ticket) === lane && (lane !== "cancelled" || isNews(ticket)));
    // Being answered changes nothing to see, and must not redraw a ticket under a finger.
    const shown = here.map(({ kiosk, place, ticket }) => {
      const tab = tabOf(kiosk, ticket.visit);
      const bill = tab
        ? { total: tab.total, due: tab.due - tab.unheard, isOpen: isOpen(tab), paid: tab.paid + tab.unheard }
        : null;
      return { kiosk, place, bill, ticket: { ...ticket, unanswered: [], stage: stageShown(ticket) } };
    });
    showLane(lane, shown, drawTicket);
  }
  showTabs(all.filter(({ ticket }) => ["waiting", "cooking", "ready"].includes(laneOf(ticket))));
  showBacklog(
    all.filter(({ ticket }) => ["cooking", "ready"].includes(laneOf(ticket)) && now() - ticket.since > HOUR_MS),
  );
  // A hidden tab or a sleeping tablet gets no frames.
  if (document.visibilityState === "visible") requestAnimationFrame(() => answer(all));
}

/**
 * @template T
 * @param {string} lane
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 */
function showLane(lane, items, draw) {
  showList(lane, items, draw);
  byId(`${lane}-lane`).hidden = items.length === 0 && !byId(lane).dataset.empty;
  setText(`${lane}-count`, items.length > 0 ? String(items.length) : null);
}

/** @param {{ ticket: Ticket }[]} inKitchen */
function showTabs(inKitchen) {
  const busy = new Set(inKitchen.map(({ ticket }) => ticket.visit));
  const all = [...fleet.tabs].flatMap(([kiosk, tabs]) => tabs.map((tab) => ({ kiosk, tab })));
  // What is still being made is paid for from its ticket, unless the guest is waiting to pay or to be paid.
  const unpaid = all.filter(
    ({ tab }) => isOpen(tab) && (!busy.has(tab.visit) || tab.bill || tab.request || tab.due < 0),
  );
  showLane(
    "unpaid",
    unpaid.sort((one, other) => one.tab.since - other.tab.since),
    drawTab,
  );
  const done = all.filter(({ tab }) => !isOpen(tab) && !busy.has(tab.visit));
  showLane("done", done.slice(-MOST_DONE).reverse(), drawTab);
}

/** @param {{ kiosk: string, ticket: Ticket }[]} old */
function showBacklog(old) {
  const unlisted = kiosks().reduce((sum, { kiosk }) => sum + kiosk.unlisted_tabs, 0);
  setText(
    "unlisted",
    unlisted > 0 ? `Older and still open: ${counted(unlisted, "order")}. They show as these are settled.` : null,
  );
  setText("clear-old", old.length > 1 ? `Mark the ${old.length} that are over an hour old collected` : null);
  byId("clear-old").onclick = () =>
    confirm(`Mark ${counted(old.length, "ticket")} collected?`, ["Any that is unpaid moves to To pay."], {
      label: "Mark them collected",
      act: () =>
        old.every(({ kiosk, ticket }) =>
          send("Collected", { report: { kiosk, orders: ticket.orders, state: "collected" } }),
        ),
    });
}

/** @param {Ticket} ticket */
const stageShown = ({ stage }) => (stage === "unanswered" ? "received" : stage);

/** @param {{ kiosk: string, ticket: Ticket }[]} drawn */
function answer(drawn) {
  const before = answered;
  answered = new Set();
  if (!fleet.linked || byId("kitchen-view").hidden) return;
  let hasNews = false;
  for (const { kiosk, ticket } of drawn.filter(({ ticket }) => isNew(ticket))) {
    const key = JSON.stringify([kiosk, ticket.unanswered]);
    answered.add(key);
    if (before.has(key)) continue;
    line.send({ report: { kiosk, orders: ticket.unanswered, state: "received" } });
    hasNews = true;
  }
  if (hasNews) chime();
}

/** What the other views show of the board. */
export function showBoardNews() {
  const all = tickets().map(({ ticket }) => ticket);
  const open = all.filter((ticket) => ["waiting", "cooking"].includes(laneOf(ticket))).length;
  setText("kitchen-count", open > 0 ? String(open) : null);
  // With a board open elsewhere, an order is unanswered for a blink, which is no news.
  const unseen = all.filter((ticket) => isNew(ticket) && now() - ticket.since > 3000).length;
  byId("unseen").hidden = unseen === 0 || !byId("kitchen-view").hidden;
  setText("unseen-text", `No kitchen has seen ${counted(unseen, "order")} yet.`);
}
