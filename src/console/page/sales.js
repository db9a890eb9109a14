// The shop's sales for a day or several, by hour, item, tax rate and way of payment.

/** @import { Sale, Sales, ShopSales, Tally } from "./types.js" */

import { showBill } from "./bill.js";
import { button, byId, element, money, redraw, setText, svg, when } from "./dom.js";
import { kiosks, nameOf, tabOf } from "./fleet.js";
import { counted } from "./parts.js";
import { AREA, figure, HEIGHT, levels, roundUp, tile } from "./plots.js";
import { control } from "./requests.js";

const ASK_EVERY_MS = 10_000;

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

let asked = { query: "", at: 0 };

/** The bill to open as soon as its kiosk lists it. @type {[kiosk: string, visit: string] | null} */
let recalled = null;

export function showSales() {
  const [day, to] = [field("sales-day"), field("sales-to")];
  day.value ||= new Date().toLocaleDateString("sv");
  if (to.value < day.value) to.value = day.value;
  day.onchange = () => {
    to.value = day.value;
    showSales();
  };
  to.onchange = showSales;
  const query = `${new URLSearchParams([["day", day.value], ["to", to.value], ...kiosks().map(({ id }) => ["kiosk", id])])}`;
  byId("sales-csv").setAttribute("href", `sales.csv?${query}`);
  if (query !== asked.query || performance.now() - asked.at > ASK_EVERY_MS) ask(query);
  if (recalled && tabOf(...recalled)) {
    showBill(...recalled);
    recalled = null;
  }
}

/** The next look at the view asks afresh. */
export function forgetSales() {
  asked = { query: "", at: 0 };
}

/** @param {string} query */
async function ask(query) {
  asked = { query, at: performance.now() };
  /** @type {ShopSales | null} */
  const sales = await fetch(`sales?${query}`)
    .then((response) => response.json())
    .catch(() => null);
  if (query !== asked.query) return;
  const missing = Object.entries(sales?.missing ?? {}).map(([id, why]) => `${nameOf(id)}: ${why}`);
  const lack = missing.length > 0 ? `These figures are not whole. Left out: ${missing.join("; ")}.` : null;
  setText("sales-missing", sales ? lack : "The console cannot be reached.");
  redraw("sales", sales, () => sales?.reports.flatMap((report) => draw(report, sales)) ?? []);
}

/** @param {Partial<Record<string, Tally>>} tallies */
const rowsOf = (tallies) => /** @type {[string, Tally][]} */ (Object.entries(tallies));

/**
 * @param {Sales} report
 * @param {ShopSales} shop
 */
function draw(report, shop) {
  const cash = (/** @type {number} */ amount) => money(amount, report.currency);
  const sum = (/** @type {Partial<Record<string, Tally>>} */ tallies) =>
    rowsOf(tallies).reduce((all, [, it]) => all + it.total, 0);
  const ways = [...new Set([report.payments, report.refunds, report.tips].flatMap(Object.keys))];
  const items = rowsOf(report.by_item).sort(([, one], [, other]) => other.total - one.total);
  const { sold, free, voided, unpaid, owed_back: owedBack } = report;
  const others = rowsOf({
    "Made free": free,
    "Taken off or void": voided,
    "Unpaid sales": unpaid,
    "Refunds owed": owedBack,
  });
  return [
    tile(cash(sold.total), `from ${counted(sold.count, "sale")}`),
    tile(cash(sold.tax), "tax within that"),
    tile(cash(sum(report.payments) + sum(report.refunds)), `taken, and ${cash(sum(report.tips))} in tips`),
    tile(cash(unpaid.total), "still to pay"),
    figure("Sales by hour", [], hours(rowsOf(report.by_hour))),
    table(
      "By item",
      ["", "Sold", "", "At menu prices"],
      items.map(([name, it]) => [name, String(it.count), bar(it.total, items[0]?.[1].total), cash(it.total)]),
    ),
    table(
      "By tax rate",
      ["", "Net", "Tax", "Total"],
      rowsOf(report.by_rate).map(([rate, it]) => [rate, ...[it.total - it.tax, it.tax, it.total].map(cash)]),
    ),
    table(
      "By way of payment",
      ["", "Taken", "Given back", "Tips"],
      ways.map((way) => [
        way,
        ...[report.payments, report.refunds, report.tips].map((it) => cash(Math.abs(it[way]?.total ?? 0))),
      ]),
    ),
    table(
      "Not taken",
      ["", "How many", "Worth"],
      others.map(([name, it]) => [name, String(it.count), cash(it.total)]),
    ),
    ...when(report.bills.length, () =>
      table(
        "Bills",
        ["", "Order", "Total", ""],
        latestFirst(report.bills).map((sale) => [
          sale.time,
          `${sale.number} · ${sale.place}`,
          cash(sale.total),
          opener(sale, shop),
        ]),
      ),
    ),
  ];
}

const latestFirst = (/** @type {Sale[]} */ bills) =>
  bills.toReversed().sort((one, other) => other.time.localeCompare(one.time));

/**
 * @param {Sale} sale
 * @param {ShopSales} shop
 */
function opener({ visit, due }, shop) {
  return button(due === 0 ? "Open" : due > 0 ? "Unpaid" : "Owed back", "plain", () => {
    recalled = [shop.kiosks[visit] ?? "", visit];
    control([recalled[0]], { command: "recall", tab: visit }, "Open the bill");
    showSales();
  });
}

/**
 * @param {string} title
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
function table(title, headings, rows) {
  const head = element("tr", "", ...headings.map((text) => element(text ? "th" : "td", "", text)));
  const body = rows.map((cells) =>
    element("tr", "", ...cells.map((cell, at) => element(at === 0 ? "th" : "td", "", cell))),
  );
  const box = Object.assign(
    element("div", "scrolls", element("table", "", element("thead", "", head), element("tbody", "", ...body))),
    { tabIndex: 0 },
  );
  return element("figure", "card", element("h2", "", title), box);
}

/** @param {number} value */
function bar(value, most = 0) {
  const made = element("span", "bar");
  made.style.setProperty("--share", String(most > 0 ? Math.max(0, value) / most : 0));
  return made;
}

/** @param {[string, Tally][]} rows */
function hours(rows) {
  const busy = rows.map(([hour]) => Number(hour));
  const [first, last] = [Math.min(9, ...busy), Math.max(17, ...busy)];
  const step = (AREA.right - AREA.left) / (last - first + 1);
  const x = (/** @type {number} */ hour) => AREA.left + (hour - first + 0.5) * step;
  const short = new Intl.NumberFormat("en", { notation: "compact" });
  const { y, grid } = levels(roundUp(Math.max(400, ...rows.map(([, it]) => it.total))), (value) =>
    short.format(value / 100),
  );
  const labels = Array.from({ length: last - first + 1 }, (_, at) =>
    svg("text", { x: x(first + at), y: HEIGHT - 8, "text-anchor": "middle" }, String(first + at)),
  );
  const bars = rows.map(([hour, { count, total }]) => {
    const top = y(Math.max(0, total));
    const box = { class: "series-0", x: x(Number(hour)) - 0.36 * step, y: top, width: 0.72 * step, height: y(0) - top };
    return svg("rect", box, svg("title", {}, `${hour}:00, ${counted(count, "sale")}`));
  });
  return [...grid, ...labels, ...bars];
}
