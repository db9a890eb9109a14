// A plan of the tables that one robot serves, and of where it is. The console draws it too.

/** @import { FloorView, TableView } from "./types.js" */

import { byId, element, redraw, svg, when } from "./dom.js";

/** @type {Record<NonNullable<TableView["need"]>, string>} */
const NEEDS = {
  greeting: "To greet",
  call: "Called",
  order: "To order",
  food: "Ready",
  delivery: "On tray",
  news: "To tell",
  check: "To check",
};
/** A wait of this many seconds is marked late. */
const LATE = 120;
/** The room that a table takes on the plan, in rem. */
const [WIDTH, HEIGHT] = [8, 6];

/**
 * @param {string} id
 * @param {FloorView} floor
 * @param {string | null} chosen
 * @param {(place: string) => void} choose
 */
export function showFloorMap(id, floor, chosen, choose) {
  const { tables, kitchen, at, heading } = floor;
  const positions = [kitchen, ...tables.map((table) => table.position)];
  // The tables stay under a finger while their words change.
  redraw(id, [positions, tables.map((table) => table.place)], () => {
    const robot = element(
      "span",
      "map-robot",
      svg("svg", { "aria-hidden": "true" }, svg("use", { href: "icons.svg#robot" })),
    );
    const spots = tables.map(({ place }) =>
      Object.assign(element("button", "map-table"), { onclick: () => choose(place) }),
    );
    return [element("span", "map-kitchen", "Kitchen"), ...spots, robot];
  });
  const map = byId(id);
  const spots = /** @type {HTMLElement[]} */ ([...map.children]);
  const goal = tables.findIndex(({ place }) => place === (at ?? heading)) + 1;
  const cells = inCells(positions);
  [...cells, cells[goal]].forEach((cell, index) => {
    spots[index]?.style.setProperty("--column", String(cell?.[0]));
    spots[index]?.style.setProperty("--row", String(cell?.[1]));
  });
  const [columns = 1, rows = 1] = [0, 1].map((axis) => 1 + Math.max(...cells.map((cell) => cell[axis] ?? 0)));
  map.style.cssText = `--columns: ${columns}; --rows: ${rows}; --least: ${columns * WIDTH}rem; --tall: ${rows * HEIGHT}rem`;
  const robot = spots.at(-1);
  robot?.classList.toggle("driving", heading !== null);
  robot?.setAttribute("role", "img");
  robot?.setAttribute("aria-label", whereIs(floor));
  tables.forEach((table, index) => {
    describe(/** @type {HTMLElement} */ (spots[index + 1]), table, table.place === chosen);
  });
}

/** @param {FloorView} floor */
export function whereIs({ at, heading }) {
  if (heading !== null) return `The robot is on its way to ${heading === "kitchen" ? "the kitchen" : heading}.`;
  return at === null ? "The robot is waiting." : `The robot is at ${at}.`;
}

/**
 * Keeps the order of places from left to right and from top to bottom, and gives each a cell to itself.
 * @param {[number, number][]} positions in metres, with y going up
 */
function inCells(positions) {
  const rounded = positions.map(([x, y]) => [Math.round(x), Math.round(-y * 2)]);
  const lines = [0, 1].map((axis) =>
    [...new Set(rounded.map((it) => it[axis] ?? 0))].sort((one, other) => one - other),
  );
  const taken = new Set();
  return rounded.map((position) => {
    let [column = 0, row = 0] = position.map((value, axis) => lines[axis]?.indexOf(value) ?? 0);
    while (taken.has(`${column} ${row}`)) row += 1;
    taken.add(`${column} ${row}`);
    return [column, row];
  });
}

/**
 * @param {HTMLElement} spot
 * @param {TableView} table
 * @param {boolean} isChosen
 */
function describe(spot, { place, stage, need, waited }, isChosen) {
  const wait = `${need && NEEDS[need]} ${Math.floor(waited / 60)}:${String(waited % 60).padStart(2, "0")}`;
  const isLate = waited >= LATE && need !== "check";
  spot.dataset.stage = stage;
  spot.ariaPressed = String(isChosen);
  if (spot.textContent === place + stage + (need ? wait : "")) return;
  spot.replaceChildren(
    element("strong", "", place),
    element("span", "", stage),
    ...when(need, () => element("span", isLate ? "map-wait late" : "map-wait", wait)),
  );
}
