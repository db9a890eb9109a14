// A guest's or an operator's eyes, ears and fingers for the Rust tests. Usage: node guest.js URL
// Each line in is [one of the steps below, a selector or words], and each line out is "done".

import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { openScreen } from "./chromium.js";

const url = process.argv[2];
const { browser, page } = await openScreen(new URL(url).origin, { width: 800, height: 480 });
await page.addInitScript(() => {
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (time) {
    window.hasSounded = true;
    start.call(this, time);
  };
});
await page.goto(url);

const steps = {
  see: (selector) => page.locator(selector).first().waitFor(),
  gone: (selector) => page.locator(selector).first().waitFor({ state: "hidden" }),
  "see whole": async (selector) => {
    const isWhole = (it) => {
      const { x, y, width, height } = it.getBoundingClientRect();
      return [y + 2, y + height - 2].every((level) => it.contains(document.elementFromPoint(x + width / 2, level)));
    };
    for (const start = Date.now(); !(await page.locator(selector).first().evaluate(isWhole)); ) {
      if (Date.now() - start > 60_000) throw new Error(`${selector} is cut off or covered`);
      await page.waitForTimeout(50);
    }
  },
  download: async ([selector, words]) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator(selector).tap()]);
    const text = await readFile(await download.path(), "utf8");
    if (!text.includes(words)) throw new Error(`${words} is not in ${text}`);
  },
  tap: (selector) => page.locator(selector).first().tap(),
  "tap twice": async ([selector, apart]) => {
    await page.locator(selector).first().tap({ trial: true });
    const { x, y, width, height } = await page.locator(selector).first().boundingBox();
    // The page's clock is set by hand, so that a slow machine cannot part the taps further.
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.touchscreen.tap(x + width / 2, y + height / 2);
    await page.locator("#shield").waitFor();
    await page.locator(".option:has-text('Sends the order')").first().waitFor();
    await page.clock.runFor(apart);
    await page.touchscreen.tap(x + width / 2, y + height / 2);
    await page.clock.resume();
  },
  hold: async (selector) => {
    await page.locator(selector).hover();
    await page.mouse.down();
  },
  "let go": () => page.mouse.up(),
  reload: () => page.reload(),
  resize: ([width, height]) => page.setViewportSize({ width, height }),
  hear: () => page.waitForFunction(() => window.hasSounded),
  fill: async ([selector, words]) => {
    await page.locator(selector).fill(words);
    await page.keyboard.press("Enter");
  },
  press: async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  },
  type: async (words) => {
    await page.getByRole("textbox").fill(words);
    await page.keyboard.press("Enter");
  },
};

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [step, argument] = JSON.parse(line);
    await steps[step](argument);
    console.log("done");
  }
} catch (error) {
  console.error(`${error}\nThe screen showed:\n${await page.locator("body").innerText()}`);
  process.exitCode = 1;
}
await browser.close();
// After a failure the input is still open, and would keep the test waiting.
process.exit();
