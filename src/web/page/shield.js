// A tap counts only for what the guest could have seen under the finger.

import { byId } from "./dom.js";

/** Slow double taps are up to this far apart. */
const DOUBLE_TAP_MS = 800;

/** @type {{ x: number, y: number, at: number } | undefined} */
let lastTap;
let timer = 0;

export function watchTaps() {
  const main = /** @type {HTMLElement} */ (byId("shield").parentElement);
  main.addEventListener("pointerup", ({ clientX, clientY, target }) => {
    const { left, top } = main.getBoundingClientRect();
    if (target !== byId("shield")) lastTap = { x: clientX - left, y: clientY - top, at: performance.now() };
  });
}

/** To be called when other things come into view. It covers the place of a tap that may yet get a second half. */
export function shield() {
  const left = lastTap ? lastTap.at + DOUBLE_TAP_MS - performance.now() : 0;
  if (!lastTap || left <= 0) return;
  const cover = byId("shield");
  Object.assign(cover.style, { left: `${lastTap.x}px`, top: `${lastTap.y}px` });
  cover.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => cover.toggleAttribute("hidden", true), left);
}
