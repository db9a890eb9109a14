// Which sheet covers the visit, if any. One is open at a time.

import { byId } from "./dom.js";
import { settleCards } from "./options.js";
import { shield } from "./shield.js";

const SHEETS = ["menu", "dish", "keyboard", "comfort", "allergy", "clearing"];

/** The ids of the sheets that were last showing. */
let showing = "";

/** @param {string | null} name */
export function openSheet(name) {
  for (const sheet of SHEETS) byId(sheet).hidden = sheet !== name;
  for (const sheet of ["menu", "comfort"]) byId(`open-${sheet}`).ariaExpanded = String(sheet === name);
  coverVisit();
}

/** @param {string} name */
export const toggleSheet = (name) => openSheet(byId(name).hidden ? name : null);

/** Keeps fingers, the keyboard and screen readers out of what a sheet hides, or has only just stopped hiding. */
export function coverVisit() {
  const isHalted = document.querySelector(".halt:not([hidden])") !== null;
  const before = showing;
  showing = [...document.querySelectorAll(".sheet:not([hidden])")].map(({ id }) => id).join();
  byId("visit").inert = showing !== "";
  for (const id of [...SHEETS, "typing", "open-menu"]) byId(id).inert = isHalted;
  if (showing !== before) shield();
  if (showing === "" && before !== "") settleCards();
}
