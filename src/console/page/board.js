// The kitchen board. Only an order that is really on a screen is answered `received`.

/** @import { Ticket } from "./types.js" */

import { byId, setText } from "./dom.js";
import { fleet, nameOf, now, tickets } from "./fleet.js";
import { counted, showList } from "./parts.js";
import { line } from "./requests.js";
import { chime } from "./sound.js";
import { drawTicket, laneOf } from "./ticket.js";

/** The orders that this connection has answered, while the console still has them as unanswered. */
let answered = new Set();

/** @param {Ticket} ticket */
const isNew = (ticket) => ticket.waiting.length === 0 && ticket.unanswered.length > 0;

export function showBoard() {
  const all = tickets().map(({ kiosk, ticket }) => ({ kiosk, ticket, place: ticket.place || nameOf(kiosk) }));
  for (const lane of ["waiting", "cooking", "ready", "unpaid"]) {
    const here = all.filter(({ ticket }) => laneOf(ticket) === lane);
    // Being answered changes nothing to see, and must not redraw a ticket under a finger.
    const shown = here.map((it) => ({ ...it, ticket: { ...it.ticket, unanswered: [], stage: stageShown(it.ticket) } }));
    showList(lane, shown, drawTicket);
    if (lane === "waiting" || lane === "unpaid") byId(`${lane}-lane`).hidden = here.length === 0;
    if (lane !== "waiting") setText(`${lane}-count`, here.length > 0 ? String(here.length) : null);
  }
  // A hidden tab or a sleeping tablet gets no frames.
  if (document.visibilityState === "visible") requestAnimationFrame(() => answer(all));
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
