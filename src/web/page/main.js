// Joins the kiosk's updates to the page, and the guest's gestures to the kiosk.

/** @import { Dish, Screen, Send, Update } from "./types.js" */

import { byId } from "./dom.js";
import { setMenuOpen, showMenu } from "./menu.js";
import { showOptions, turnPage } from "./options.js";
import { showOrder } from "./order.js";
import { connect } from "./socket.js";
import { showLevel, showNotice, showSpeech, showStatus } from "./status.js";

/** @type {Screen | undefined} */
let screen;
/** @type {Dish[]} */
let dishes = [];

const words = /** @type {HTMLInputElement} */ (byId("words"));
const transmit = connect(receive, () => {
  byId("offline").hidden = false;
  coverVisit();
});

/** @type {Send} */
function send(gesture) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  if (screen) transmit({ id, visit: screen.view.visit, turn: screen.view.turn, ...gesture });
}

/** @param {Update} update */
function receive(update) {
  if ("menu" in update) {
    dishes = update.menu;
    draw();
  }
  if ("level" in update) showLevel(update.level);
  if ("notice" in update) showNotice(update.notice);
  if ("screen" in update) {
    if (screen?.view.started && screen.view.visit !== update.screen.view.visit) words.value = "";
    screen = update.screen;
    byId("offline").hidden = true;
    draw();
  }
}

function draw() {
  if (!screen) return;
  // Text is fitted to the room that is left, so what takes room comes first.
  showStatus(screen);
  showOrder(screen);
  showMenu(dishes, screen.view, send);
  showOptions(screen.view, send);
  showSpeech(screen);
  coverVisit();
}

/** Keeps the keyboard and screen readers out of what a sheet hides. */
function coverVisit() {
  byId("visit").inert = document.querySelector(".sheet:not([hidden])") !== null;
  byId("menu").inert = document.querySelector(".halt:not([hidden])") !== null;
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
onTap("open-menu", () => setMenuOpen(Boolean(byId("menu").hidden)));
onTap("close-menu", () => setMenuOpen(false));

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  if (words.value.trim()) send({ say: words.value.trim() });
  words.value = "";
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

addEventListener("pointerdown", () => send({ press: "screen" }));
addEventListener("keydown", (event) => !event.repeat && send({ press: "screen" }));
addEventListener("resize", draw);
