// The guests' board of pick-up numbers.

/** @import { PickupNumbers } from "./types.js" */

import { byId, element, fit, redraw, setText } from "./dom.js";

const ASK_EVERY_MS = 1000;
const PATIENCE_MS = 5000;

async function show() {
  /** @type {PickupNumbers | null} */
  const numbers = await fetch("numbers", { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => null);
  setText("stale", numbers?.live ? null : "This board may be out of date. Please ask our staff.");
  for (const side of /** @type {const} */ (["making", "ready"])) {
    if (numbers) redraw(side, numbers[side], () => numbers[side].map((number) => element("li", "", number)));
    fit(byId(side), 0.25);
  }
  setTimeout(show, ASK_EVERY_MS);
}

show();
