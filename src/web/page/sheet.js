// Which sheet covers the visit, if any. One is open at a time.

import { byId } from "./dom.js";

const SHEETS = ["menu", "dish", "keyboard", "comfort"];

/** @param {string | null} name */
export function openSheet(name) {
  for (const sheet of SHEETS) byId(sheet).hidden = sheet !== name;
  for (const sheet of ["menu", "comfort"]) byId(`open-${sheet}`).ariaExpanded = String(sheet === name);
  coverVisit();
}

/** @param {string} name */
export const toggleSheet = (name) => openSheet(byId(name).hidden ? name : null);

/** Keeps the keyboard and screen readers out of what a sheet hides. */
export function coverVisit() {
  const isHalted = document.querySelector(".halt:not([hidden])") !== null;
  byId("visit").inert = document.querySelector(".sheet:not([hidden])") !== null;
  for (const sheet of SHEETS) byId(sheet).inert = isHalted;
}
