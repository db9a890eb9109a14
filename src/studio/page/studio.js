// The studio's page: it opens the view that the address names.

/** @import { Cue } from "./types.js" */

import { showAnswers } from "./answers.js";
import { showChanges } from "./changes.js";
import { refresh, view } from "./desk.js";
import { byId } from "./dom.js";
import { restoreForms } from "./forms.js";
import { showGuests } from "./guests.js";
import { showInsights } from "./insights.js";
import { showMeanings } from "./meanings.js";
import { showRecord, showTake } from "./record.js";
import { connect } from "./socket.js";
import { showTag } from "./tag.js";
import { showVisits } from "./visits.js";

const VIEWS = {
  answers: showAnswers,
  guests: showGuests,
  record: showRecord,
  tag: showTag,
  meanings: showMeanings,
  script: showInsights,
  visits: showVisits,
  changes: showChanges,
};

view.show = async () => {
  const [wanted, file = ""] = location.hash.slice(1).split("/");
  const [open, showView] = Object.entries(VIEWS).find(([name]) => name === wanted) ?? ["answers", showAnswers];
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`).hidden = name !== open;
    document.querySelector(`nav [href="#${name}"]`)?.setAttribute("aria-current", String(name === open));
  }
  await refresh();
  restoreForms();
  await showView(decodeURIComponent(file));
};

connect(
  (/** @type {unknown} */ take) => {
    byId("lost").hidden = true;
    showTake(/** @type {Cue[]} */ (take));
  },
  () => {
    byId("lost").hidden = false;
  },
);
addEventListener("hashchange", view.show);
view.show();
