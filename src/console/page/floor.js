// The floor of a robot that serves several tables, and what staff can do at each.

/** @import { ControlRequest, TableView } from "./types.js" */

import { confirm } from "./dialog.js";
import { button, byId, element, redraw, setText } from "./dom.js";
import { kiosks } from "./fleet.js";
import { showFloorMap, whereIs } from "./floormap.js";
import { control } from "./requests.js";

const SENT = "The robot will go there next.";

/** @type {string | undefined} */
let chosenKiosk;
/** @type {string | undefined} */
let chosenTable;

const floors = () => kiosks().flatMap(({ id, device, kiosk: { floor } }) => (floor ? [{ id, device, floor }] : []));

/** The tab is there only with such a robot. */
export function showFloorNews() {
  byId("floor-tab").hidden = floors().length === 0;
}

export function showFloor() {
  const all = floors();
  const current = all.find(({ id }) => id === chosenKiosk) ?? all.find(({ device }) => device.online) ?? all[0];
  byId("floor-plan").hidden = byId("table-actions").hidden = !current;
  if (!current) return setText("floor-news", "No robot serves several tables here.");
  const { id, device, floor } = current;
  setText(
    "floor-news",
    device.online ? `${whereIs(floor)} ${floor.why}` : "The kiosk is offline, so this is out of date.",
  );

  const others = all.map((it) => it.id).filter((other) => other !== id);
  redraw("floor-actions", [id, others], () => [
    ...others.map((other) => button(`Show ${other}`, "plain", () => choose(other, undefined))),
    button("Send it to the kitchen", "", () =>
      control([id], { command: "go", place: "kitchen" }, "Send the robot", SENT),
    ),
  ]);
  const table = floor.tables.find(({ place }) => place === chosenTable);
  showFloorMap("floor-map", floor, table?.place ?? null, (place) => choose(id, place));
  const free = floor.tables.filter(({ stage }) => stage === "free").map(({ place }) => place);
  redraw("table-actions", [id, table?.place, table?.visit, table?.stage, free], () =>
    table ? actionsAt(id, table, free) : [element("p", "", "Tap a table to seat a party, move it or clear it.")],
  );
}

/**
 * @param {string} kiosk
 * @param {string | undefined} place
 */
function choose(kiosk, place) {
  [chosenKiosk, chosenTable] = [kiosk, place];
  showFloor();
}

/**
 * @param {string} kiosk
 * @param {TableView} table
 * @param {string[]} free
 */
function actionsAt(kiosk, { place, visit, stage }, free) {
  const ask = (/** @type {string} */ what, /** @type {ControlRequest} */ request) => () =>
    control([kiosk], { place, ...request }, what, request.command === "go" ? SENT : null);
  const isOver = stage === "free" || stage === "leaving";
  const move = () => {
    const to = element("select", "", ...free.map((other) => new Option(other, other)));
    const act = () => ask("Move", { command: "move", visit, to: to.value })();
    confirm(`Move the party at ${place}?`, [element("label", "", "To ", to)], { label: "Move", act });
  };
  const clear = () =>
    confirm(`Clear ${place}?`, ["Its visit ends. Anything unserved or unpaid stays on the kitchen board."], {
      label: "Clear the table",
      grave: !isOver,
      act: ask("Clear", { command: "clear", visit }),
    });
  return [
    element("h2", "place", place),
    ...(isOver ? [button("Seat a party", "primary", ask("Seat", { command: "seat" }))] : []),
    button("Send the robot", "", ask("Send the robot", { command: "go" })),
    ...(!isOver && free.length > 0 ? [button("Move", "", move)] : []),
    ...(stage === "free" ? [] : [button("Clear", "", clear)]),
  ];
}
