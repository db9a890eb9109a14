// Shows awkward screens on the kiosk's page at each size, and prints every fault. Usage: node layout.js URL

import { openScreen } from "./chromium.js";
import { menu, screens } from "./screens.js";

const SIZES = [
  [800, 480],
  [1280, 720],
  [480, 800],
  [720, 1280],
];

/** Runs in the page. */
function findFaults() {
  const faults = [];
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const name = (element) => element.id || element.textContent.trim().slice(0, 30);

  for (const box of shown("html, body, #visit, footer")) {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight)
      faults.push(`${box.tagName} overflows`);
  }
  for (const target of shown("button, input")) {
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < 43.9) faults.push(`${name(target)} is only ${width} by ${height}`);
  }
  for (const button of [...document.querySelectorAll("#stop, #call-staff"), ...shown("#visit:not([inert]) .option")]) {
    const { x, y, width, height } = button.getBoundingClientRect();
    if (!button.contains(document.elementFromPoint(x + width / 2, y + height / 2))) {
      faults.push(`${name(button)} is out of reach`);
    }
  }
  for (const text of shown(".option .text, #said")) {
    if (text.scrollHeight > text.clientHeight + 1) faults.push(`${name(text)} is cut`);
  }
  if (document.querySelector("#heard *, .name *")) faults.push("words became markup");

  const luminance = (colour) =>
    colour
      .match(/[\d.]+/g)
      .slice(0, 3)
      .map((value) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4))
      .reduce((sum, value, at) => sum + value * [0.2126, 0.7152, 0.0722][at], 0.05);
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
  };
  for (const element of shown("body *")) {
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const ratio = luminance(getComputedStyle(element).color) / luminance(background(element));
    if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`${name(element)} is below WCAG AA contrast`);
  }
  return faults;
}

const url = process.argv[2];
const { browser, page } = await openScreen(url, { width: 800, height: 480 });
let socket;
await page.routeWebSocket(/socket/, (opened) => {
  socket = opened;
  socket.send(JSON.stringify({ menu }));
  socket.send(JSON.stringify({ screen: screens.held }));
});
await page.goto(url);
await page.locator("#held").waitFor();
const heartbeat = setInterval(() => socket.send('{"level": 0.5}'), 500);

let checked = 0;
for (const [width, height] of SIZES) {
  await page.setViewportSize({ width, height });
  for (const [name, screen] of Object.entries(screens)) {
    const title = `${name} at ${width} by ${height}`;
    socket.send(JSON.stringify({ screen: { ...screen, place: name, view: { ...screen.view, visit: title } } }));
    await page.locator("#place", { hasText: name }).waitFor();
    for (const fault of await page.evaluate(findFaults)) console.log(`${title}: ${fault}`);
    checked += 1;
  }
}
console.log(`checked ${checked} screens`);
clearInterval(heartbeat);
await browser.close();
