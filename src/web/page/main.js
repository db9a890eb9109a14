// Joins the kiosk's updates to the page, and the guest's gestures to the kiosk.

/** @import { MenuView, NamedLine, Screen, Send, Update } from "./types.js" */

import { showAllergies } from "./allergies.js";
import { resetComfort, showComfort } from "./comfort.js";
import { openDish } from "./dish.js";
import { byId, money, setText } from "./dom.js";
import { setWords, startKeyboard } from "./keyboard.js";
import { showMenu } from "./menu.js";
import { showOptions, turnPage } from "./options.js";
import { showOrder } from "./order.js";
import { showRounds } from "./rounds.js";
import { coverVisit, openSheet, toggleSheet } from "./sheet.js";
import { watchTaps } from "./shield.js";
import { connect } from "./socket.js";
import { showLevel, showNotice, showSpeech, showStatus } from "./status.js";

/** Someone who only looked, and began no visit, has gone after this long. */
const LOOKING_MS = 60_000;

/** @type {Screen | undefined} */
let screen;
/** @type {MenuView} */
let menu = { items: [], options: [], allergens: [] };
/** @type {string[]} */
let pictures = [];
let looking = 0;
/** The visit that a touch after its goodbye has ended. The page is already the next guest's. */
let forgotten = "";

const words = /** @type {HTMLInputElement} */ (byId("words"));
const transmit = connect(receive, () => {
  byId("offline").hidden = false;
  coverVisit();
});

/** @type {Send} */
function send(gesture) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  if (!screen) return;
  const { visit, turn } = screen.view;
  if (visit !== forgotten) transmit({ id, visit, turn, ...gesture });
  else if (!("choose" in gesture)) transmit({ id, ...gesture });
}

/** @param {Update} update */
function receive(update) {
  if ("menu" in update) {
    menu = update.menu;
    draw();
    fetchLook();
  }
  if ("level" in update) showLevel(update.level);
  if ("price" in update && screen) setText("dish-price", money(update.price, screen.view.currency));
  if ("notice" in update) showNotice(update.notice);
  if ("screen" in update) {
    const hasEnded = screen?.view.started && ![update.screen.view.visit, forgotten].includes(screen.view.visit);
    const isNewGuest = hasEnded || (screen && screen.place !== update.screen.place);
    screen = update.screen;
    if (isNewGuest) forgetGuest();
    byId("offline").hidden = true;
    draw();
  }
}

async function fetchLook() {
  const look = await (await fetch("look.json")).json();
  pictures = look.pictures;
  if (look.logo) Object.assign(byId("logo"), { src: "logo", hidden: false });
  draw();
}

function forgetGuest() {
  setWords("");
  // A sheet keeps its place only while it is shown.
  openSheet("menu");
  byId("menu-groups").scrollTop = 0;
  openSheet(null);
  showNotice("");
  if (screen) resetComfort(screen, send);
  draw();
}

function notePresence() {
  send({ press: "screen" });
  if (screen?.view.parted && screen.view.visit !== forgotten) {
    forgotten = screen.view.visit;
    forgetGuest();
  }
  clearTimeout(looking);
  looking = setTimeout(() => screen?.view.started || forgetGuest(), LOOKING_MS);
}

function draw() {
  if (!screen) return;
  // Text is fitted to the room that is left, so what takes room comes first.
  showStatus(screen);
  const shop = { menu, view: screen.view, send, askPrice: (/** @type {NamedLine} */ price) => transmit({ price }) };
  showComfort(screen, send, draw);
  showOrder(screen, (line) => openDish(shop, line.item, line));
  showMenu(shop, pictures);
  showAllergies(menu, screen.view, send);
  showOptions(screen.view, send, () => openSheet("keyboard"));
  showSpeech(screen);
  showRounds(screen, send, draw);
  coverVisit();
}

/**
 * @param {string} id
 * @param {() => void} action
 */
function onTap(id, action) {
  byId(id).addEventListener("click", () => {
    action();
    draw();
  });
}

onTap("more", turnPage);
onTap("cancel", () => send({ press: "cancel" }));
onTap("stop", () => send({ press: "stop" }));
onTap("call-staff", () => send({ press: "call_staff" }));
onTap("carry-on", () => send({ press: "carry_on" }));
for (const sheet of ["menu", "comfort"]) {
  onTap(`open-${sheet}`, () => toggleSheet(sheet));
  onTap(`close-${sheet}`, () => openSheet(null));
}
for (const sheet of ["allergy", "clearing"]) onTap(`close-${sheet}`, () => openSheet(null));
onTap("open-allergies", () => openSheet("allergy"));
onTap("next-guest", () => openSheet("clearing"));
onTap("clear-visit", () => {
  send({ press: "next_guest" });
  openSheet(null);
});
startKeyboard();
watchTaps();

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  if (words.value.trim()) send({ say: words.value.trim() });
  setWords("");
  openSheet(null);
});

const talk = byId("press-to-talk");
talk.addEventListener("pointerdown", (event) => {
  talk.setPointerCapture(event.pointerId);
  send({ talk: true });
});
talk.addEventListener("lostpointercapture", () => send({ talk: false }));
talk.addEventListener("keydown", (event) => event.key === " " && !event.repeat && send({ talk: true }));
talk.addEventListener("keyup", (event) => event.key === " " && send({ talk: false }));
talk.addEventListener("contextmenu", (event) => event.preventDefault());

// The warning stays until the finger lifts, or the tap would land on whatever was under it.
addEventListener("pointerdown", () => byId("leaving").hidden && notePresence());
byId("leaving").addEventListener("click", notePresence);
addEventListener("keydown", (event) => !event.repeat && notePresence());
addEventListener("resize", draw);
