// Starts the Chromium that is on PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Opens a touchscreen of this size. Any error in the page, or any request beyond the kiosk, ends the process. */
export async function openScreen(url, viewport) {
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("no chromium on PATH; `make test` installs it");
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  const page = await browser.newPage({ viewport, hasTouch: true });
  page.setDefaultTimeout(120_000);
  const fail = (what) => {
    console.error(`the page went wrong: ${what}`);
    process.exit(1);
  };
  page.on("pageerror", fail);
  // Tests end the server under an open page.
  const isServerAway = (text) => /WebSocket|ERR_CONNECTION_/.test(text);
  page.on("console", (message) => message.type() === "error" && !isServerAway(message.text()) && fail(message.text()));
  page.on(
    "request",
    (request) => request.url().startsWith(new URL(url).origin) || fail(`it asked for ${request.url()}`),
  );
  return { browser, page };
}
