// The learned script as a graph, and what the performances suggest as a whole.

/** @import { Insights } from "./types.js" */

import { ask, linkTo } from "./desk.js";
import { byId, chip, element, svg } from "./dom.js";

const [STEP, BOX, AXIS] = [132, 104, 130];
/** An edge with less than this share of its node's is left out. */
const LEAST_SHARE = 0.08;

export async function showInsights() {
  const found = await ask("insights", {});
  if (!found) return;
  const link = (/** @type {string} */ file, text = file) =>
    Object.assign(element("a", "", text), { href: linkTo(file) });
  const asides = found.nodes.filter(({ phase, count }) => phase === null && count > 0);
  byId("script-view").replaceChildren(
    element(
      "figure",
      "card",
      element("h2", "", "The script that the performances teach"),
      graph(found),
      element("p", "chips", "At any time:", ...asides.map(({ name, count }) => chip(`${name} · ${count}`))),
    ),
    list(
      "Tags that may be wrong",
      found.doubts.map(({ file, line, text, tagged, likelier }) => [
        `“${text}” is tagged ${tagged}, and looks like ${likelier}. `,
        link(file, `${file}:${line}`),
      ]),
    ),
    list(
      "Least typical performances",
      found.atypical.map(([file, score]) => [link(file), ` ${score.toFixed(2)}`]),
    ),
    list(
      "Untagged steps that recur, and may be an event",
      found.sequences.map(([steps, count]) => [`${steps.join(" → ")} (${count} performances)`]),
    ),
    list(
      "Items that are used alike",
      found.objects.map((items) => [items.join(", ")]),
    ),
    list(
      "Words to add to the menu’s aliases",
      found.words.map(([word, item, count]) => [`“${word}” led to ${item} ${count} times`]),
    ),
  );
}

/**
 * @param {string} title
 * @param {(Node | string)[][]} rows
 */
function list(title, rows) {
  const items = element("ul", "", ...rows.map((row) => element("li", "", ...row)));
  items.dataset.empty = "None found.";
  return element("section", "card", element("h2", "", title, " ", chip("machine-made", "warning")), items);
}

/**
 * Events stand in their usual order. Arcs above go forward, and arcs below go back.
 * @param {Insights} insights
 */
function graph({ nodes, edges }) {
  const story = nodes
    .filter(({ phase, count }) => phase !== null && count > 0)
    .sort((one, other) => one.place - other.place);
  const x = (/** @type {number} */ node) => STEP * (story.findIndex(({ name }) => name === nodes[node]?.name) + 0.5);
  const arcs = edges.flatMap(([from, to, count]) => {
    const share = count / (nodes[from]?.count ?? 1);
    if (share < LEAST_SHARE) return [];
    const side = x(to) > x(from) ? -1 : 1;
    const [start, end, y] = [x(from) - 14 * side, x(to) + 14 * side, AXIS + 24 * side];
    const peak = y + side * Math.min(130, 36 + Math.abs(end - start) / 6);
    const d = `M${start} ${y}C${start} ${peak} ${end} ${peak} ${end} ${y}m-5 ${8 * side}l5 ${-8 * side}l5 ${8 * side}`;
    return [svg("path", { d, "stroke-width": 1 + 3 * share }, svg("title", {}, `${count} times`))];
  });
  const boxes = story.map(({ name, phase, count }, at) =>
    svg(
      "g",
      { transform: `translate(${STEP * (at + 0.5)} ${AXIS})` },
      svg("rect", { x: -BOX / 2, y: -23, width: BOX, height: 46, rx: 10 }),
      svg("text", { y: -2 }, name),
      svg("text", { y: 14, class: "small" }, `${phase} · ${count}`),
    ),
  );
  const label = `Events in order: ${story.map(({ name }) => name).join(", ")}`;
  return svg(
    "svg",
    { id: "graph", viewBox: `0 0 ${STEP * story.length} ${2 * AXIS}`, role: "img", "aria-label": label },
    ...arcs,
    ...boxes,
  );
}
