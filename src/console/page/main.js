// The console's page: it joins the socket to the views, and draws only the one that is open.

/** @import { Update } from "./types.js" */

import { showAlerts } from "./alerts.js";
import { showBoard, showBoardNews } from "./board.js";
import { forgetFollowed } from "./conversation.js";
import { closeDialog, refreshDialog } from "./dialog.js";
import { byId, setText } from "./dom.js";
import { showFigures } from "./figures.js";
import { apply, fleet, isLive, kiosks } from "./fleet.js";
import { showFloor, showFloorNews } from "./floor.js";
import { showKiosks } from "./kiosks.js";
import { counted, showAges } from "./parts.js";
import { hearAnswer, line } from "./requests.js";
import { showRobotNews, showRobots } from "./robots.js";
import { forgetSales, showSales } from "./sales.js";
import { connect } from "./socket.js";
import { startSound } from "./sound.js";
import { showMenu, showMenuNews } from "./stock.js";
import { showHold, stop } from "./stop.js";

const VIEWS = {
  kiosks: showKiosks,
  floor: showFloor,
  kitchen: showBoard,
  robots: showRobots,
  menu: showMenu,
  sales: showSales,
  figures: showFigures,
};

function show() {
  const open = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "kiosks";
  for (const [name, showView] of Object.entries(VIEWS)) {
    byId(`${name}-view`).hidden = name !== open;
    document.querySelector(`nav [href="#${name}"]`)?.setAttribute("aria-current", String(name === open));
    if (name === open) showView();
  }
  for (const showPart of [
    showHeader,
    showAlerts,
    showHold,
    showFloorNews,
    showBoardNews,
    showRobotNews,
    showMenuNews,
    showAges,
    refreshDialog,
  ]) {
    showPart();
  }
}

function showHeader() {
  const all = kiosks();
  const titles = new Set(all.map(({ kiosk }) => kiosk.title));
  setText("title", (titles.size === 1 && [...titles][0]) || "Understudy");
  const online = all.filter(({ device }) => device.online).length;
  setText("presence", isLive() ? `${online} of ${counted(all.length, "kiosk")} online` : "Not connected");
  byId("presence").className = `chip ${isLive() && online > 0 && online === all.length ? "good" : "warning"}`;
}

/** @param {unknown} message */
function hear(message) {
  const update = /** @type {Update} */ (message);
  apply(update);
  if (update.answer) hearAnswer(update.answer);
  if (!update.answer || update.changes.length > 0) show();
}

line.send = connect(hear, () => {
  fleet.linked = false;
  forgetFollowed();
  show();
});

byId("stop").onclick = () => {
  stop();
  closeDialog();
};
byId("open-board").onclick = () => location.assign("#kitchen");
addEventListener("keydown", (event) => event.key === "Escape" && closeDialog());
addEventListener("hashchange", () => {
  closeDialog();
  forgetSales();
  show();
});
document.addEventListener("visibilitychange", show);
startSound();
show();
