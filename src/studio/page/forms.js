// Forms that keep what was typed through a reload, and show a refusal beside its field.

/** @import { Refusal } from "./types.js" */

import { once, scenario, showRefusal } from "./desk.js";
import { byId, element } from "./dom.js";

/** What has been typed and not saved, kept by this browser for each scenario folder. */
export const drafts = {
  /** @param {string} key */
  get: (key) => JSON.parse(localStorage.getItem(`${scenario.folder}/${key}`) ?? "null"),
  /**
   * @param {string} key
   * @param {unknown} value `null` forgets it
   */
  set(key, value) {
    if (value === null) localStorage.removeItem(`${scenario.folder}/${key}`);
    else localStorage.setItem(`${scenario.folder}/${key}`, JSON.stringify(value));
  },
};

/** @param {HTMLElement} form */
const fieldsOf = (form) => /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

/** @param {HTMLElement} form */
export const valuesOf = (form) => Object.fromEntries(fieldsOf(form).map(({ name, value }) => [name, value]));

/**
 * Fills in a form as if by hand. A field that is not named is emptied.
 * @param {HTMLElement} form
 * @param {Record<string, string>} values
 */
export function fill(form, values) {
  for (const field of fieldsOf(form)) field.value = values[field.name] ?? "";
  drafts.set(form.id, Object.keys(values).length > 0 ? values : null);
}

/** @param {HTMLElement} form */
export function restore(form) {
  const typed = drafts.get(form.id) ?? {};
  for (const field of fieldsOf(form)) field.value = typed[field.name] ?? field.value;
}

/** @type {HTMLElement[]} */
const waitingForDrafts = [];

/** The drafts can be found only once the folder is known. What has been typed by then counts first. */
export function restoreForms() {
  for (const form of scenario.folder ? waitingForDrafts.splice(0) : []) {
    if (fieldsOf(form).some(({ value }) => value)) drafts.set(form.id, valuesOf(form));
    else restore(form);
  }
}

/**
 * Shows a refusal under its field, or else in the banner.
 * @param {HTMLElement} form
 * @param {Refusal} refusal
 */
export function showBeside(form, refusal) {
  clearMistakes(form);
  const field = fieldsOf(form).find(({ name }) => name === refusal.field);
  if (!field) return showRefusal(refusal);
  const mistake = Object.assign(element("p", "mistake", refusal.text), { role: "alert" });
  field.ariaInvalid = "true";
  field.after(mistake);
  mistake.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} form */
export function clearMistakes(form) {
  for (const mistake of form.querySelectorAll(".mistake")) mistake.remove();
  for (const field of fieldsOf(form)) field.ariaInvalid = null;
}

/** @typedef {(values: Record<string, string>, refuse: (refusal: Refusal) => void) => unknown} Submit */

/**
 * @param {HTMLElement} form its id names its draft
 * @param {Submit} submit
 * @param {(act: () => unknown) => () => unknown} guard
 */
export function handle(form, submit, guard = once) {
  form.oninput = () => drafts.set(form.id, valuesOf(form));
  form.onsubmit = (event) => {
    event.preventDefault();
    clearMistakes(form);
    guard(() => submit(valuesOf(form), (refusal) => showBeside(form, refusal)))();
  };
  return form;
}

/**
 * For a form that is in the page from the start. One that `saves` waits for no other change, and is sent once.
 * @param {string} id
 * @param {Submit} submit
 */
export function onSubmit(id, submit, saves = true) {
  waitingForDrafts.push(handle(byId(id), submit, saves ? once : (act) => act));
}

/**
 * @param {string} label
 * @param {HTMLElement} field
 * @param {Record<string, unknown>} properties
 */
export const labelled = (label, field, properties) =>
  element("label", "", element("span", "", label), Object.assign(field, { autocomplete: "off" }, properties));

/** @param {string} label */
export const submitButton = (label) => element("div", "buttons", element("button", "primary", label));
