// The last hour: how long guests waited, and how often the first option was the one that they meant.

/** @import { Summary } from "./types.js" */

import { redraw, svg } from "./dom.js";
import { fleet } from "./fleet.js";
import { AREA, figure, HEIGHT, levels, roundUp, tile } from "./plots.js";

const RANKS = ["first", "second", "third", "later"];

/** @param {number | null} ms */
function duration(ms) {
  if (ms === null) return "–";
  return ms < 1000 ? `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}

const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;
const choices = (/** @type {Summary} */ { chosen }) => chosen.reduce((sum, count) => sum + count, 0);

export function showFigures() {
  if (!fleet.figures) return;
  const { hour, minutes } = fleet.figures;
  redraw("figures-view", fleet.figures, () => {
    const oldest = Math.max(0, ...minutes.map(([ago]) => ago));
    const span = [10, 30].find((length) => oldest < length) ?? 60;
    const share = (/** @type {number} */ rank) =>
      choices(hour) ? percent((hour.chosen[rank] ?? 0) / choices(hour)) : "–";
    return [
      tile(String(hour.turns), "spoken or typed turns in the last hour"),
      tile(duration(hour.median_ms), "median wait for an answer"),
      tile(duration(hour.p95_ms), "19 in 20 came within"),
      tile(share(0), "took the first option"),
      figure("Time to answer", ["median", "95th percentile"], latency(minutes, span)),
      figure(
        "Which option guests took",
        RANKS.map((name, rank) => `${name} ${share(rank)}`),
        options(minutes, span),
      ),
    ];
  });
}

/**
 * @param {number} span in minutes
 * @param {number} highest
 * @param {(value: number) => string} label
 */
function axes(span, highest, label) {
  const step = (AREA.right - AREA.left) / span;
  const x = (/** @type {number} */ ago) => AREA.right - (ago + 0.5) * step;
  const { y, grid } = levels(highest, label);
  const times = [0, span / 2, span - 1].map((ago) =>
    svg("text", { x: x(ago), y: HEIGHT - 8, "text-anchor": "middle" }, ago === 0 ? "now" : `${ago} min ago`),
  );
  return { x, y, step, frame: [...grid, ...times] };
}

/**
 * @param {[number, Summary][]} minutes
 * @param {number} span
 */
function latency(minutes, span) {
  const slowest = Math.max(4, ...minutes.map(([, summary]) => summary.p95_ms ?? 0));
  const { x, y, frame } = axes(span, roundUp(slowest), duration);
  const lines = /** @type {const} */ (["median_ms", "p95_ms"]).map((measure, series) => {
    const points = minutes.flatMap(([ago, { [measure]: ms }]) => (ms === null ? [] : [{ ago, ms }]));
    // A minute without guests breaks the line.
    const path = points.map(({ ago, ms }, at) => `${points[at - 1]?.ago === ago + 1 ? "L" : "M"}${x(ago)} ${y(ms)}`);
    const dots = points.map(({ ago, ms }) =>
      svg("circle", { cx: x(ago), cy: y(ms), r: 3 }, svg("title", {}, duration(ms))),
    );
    return svg("g", { class: `series-${series}` }, svg("path", { class: "line", d: path.join("") }), ...dots);
  });
  return [...frame, ...lines.reverse()];
}

/**
 * @param {[number, Summary][]} minutes
 * @param {number} span
 */
function options(minutes, span) {
  const { x, y, step, frame } = axes(span, 1, percent);
  const bars = minutes.flatMap(([ago, summary]) => {
    let below = 0;
    return summary.chosen.flatMap((count, rank) => {
      if (count === 0) return [];
      const [bottom, top] = [y(below / choices(summary)), y((below + count) / choices(summary))];
      below += count;
      const box = {
        class: `series-${rank}`,
        x: x(ago) - 0.36 * step,
        y: top,
        width: 0.72 * step,
        height: bottom - top,
      };
      return [svg("rect", box, svg("title", {}, `${RANKS[rank]}: ${count} of ${choices(summary)}`))];
    });
  });
  return [...frame, ...bars];
}
