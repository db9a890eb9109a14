// The tiles and the framed plots that the Figures and Sales views share.

import { element, svg } from "./dom.js";

export const [WIDTH, HEIGHT] = [600, 270];
export const AREA = { left: 58, right: WIDTH - 16, top: 12, bottom: HEIGHT - 30 };

/**
 * @param {string} value
 * @param {string} label
 */
export const tile = (value, label) => element("p", "tile card", element("strong", "", value), label);

/**
 * @param {string} title
 * @param {string[]} series
 * @param {Element[]} shapes
 */
export function figure(title, series, shapes) {
  const legend = element("ul", "legend", ...series.map((name, at) => element("li", `series-${at}`, name)));
  const plot = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title }, ...shapes);
  return element("figure", "card", element("h2", "", title), legend, plot);
}

/** The least round number that an axis can end at. @param {number} value */
export function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return magnitude * ([1, 2, 4, 8].find((round) => round * magnitude >= value) ?? 10);
}

/**
 * The upright axis, with its grid.
 * @param {number} highest
 * @param {(value: number) => string} label
 */
export function levels(highest, label) {
  const y = (/** @type {number} */ value) => AREA.bottom - (value / highest) * (AREA.bottom - AREA.top);
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    svg("path", { class: "grid", d: `M${AREA.left} ${y(share * highest)}H${AREA.right}` }),
    svg("text", { x: AREA.left - 8, y: y(share * highest) + 4, "text-anchor": "end" }, label(share * highest)),
  ]);
  return { y, grid };
}
