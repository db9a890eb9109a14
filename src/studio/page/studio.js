// The studio's page: it opens the view that the address names.

import { refresh, showTrouble } from "./desk.js";
import { byId } from "./dom.js";
import { showInsights } from "./insights.js";
import { showMeanings } from "./meanings.js";
import { showRecord, showTake } from "./record.js";
import { connect } from "./socket.js";
import { showTag } from "./tag.js";
import { showVisits } from "./visits.js";

const VIEWS = { record: showRecord, tag: showTag, meanings: showMeanings, script: showInsights, visits: showVisits };

async function show() {
  const [wanted, file = ""] = location.hash.slice(1).split("/");
  const [open, showView] = Object.entries(VIEWS).find(([name]) => name === wanted) ?? ["record", showRecord];
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`).hidden = name !== open;
    document.querySelector(`nav [href="#${name}"]`)?.setAttribute("aria-current", String(name === open));
  }
  showTrouble(null);
  await refresh();
  await showView(decodeURIComponent(file));
}

connect(
  (/** @type {unknown} */ take) => {
    byId("lost").hidden = true;
    showTake(/** @type {import("./types.js").Cue[]} */ (take));
  },
  () => {
    byId("lost").hidden = false;
  },
);
byId("dismiss").onclick = () => showTrouble(null);
addEventListener("hashchange", show);
show();
