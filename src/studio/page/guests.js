// What guests said in vain, and the three ways to teach from it.

/** @import { Edit, Unmet } from "./types.js" */

import { ask, edit, scenario, view } from "./desk.js";
import { button, byId, chip, element, when } from "./dom.js";
import { drafts, handle, labelled, restore, submitButton } from "./forms.js";

const MOST_GROUPS = 60;
const MOST_WORDINGS = 8;

export async function showGuests() {
  byId("unmet").replaceChildren(...((await ask("unmet", {})) ?? []).slice(0, MOST_GROUPS).map(card));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string[][]} choices each is its value and its words
 * @param {string | null | undefined} likely words that hold the choice to start with
 */
function choice(label, name, choices, likely) {
  const options = choices.map(([value, text = value ?? ""]) => new Option(text, value, false, likely?.includes(text)));
  return labelled(label, element("select", "", new Option("Choose…", ""), ...options), { name });
}

/** @param {Unmet[]} group */
function card(group) {
  const shown = group.slice(0, MOST_WORDINGS);
  const boxes = shown.map(({ words }) => {
    const box = Object.assign(element("input", ""), { type: "checkbox", checked: !drafts.get(`unticked ${words}`) });
    box.onchange = () => drafts.set(`unticked ${words}`, box.checked ? null : true);
    return box;
  });
  const ticked = () => shown.filter((_, at) => boxes[at]?.checked).map(({ words }) => words);
  const { words = "", meant, unknown } = shown[0] ?? {};
  const dishes = scenario.items.map((item) => [item]);
  /** @type {[string, HTMLElement[], (values: Record<string, string>) => Edit][]} */
  const ways = [
    [
      "Answer it",
      [labelled("The kiosk says", element("input", ""), { name: "answer" })],
      ({ answer = "" }) => ({ answer: { was: null, questions: ticked().join("\n"), answer } }),
    ],
    [
      "It names a dish",
      [
        labelled("Guests say", element("input", ""), { name: "alias", value: unknown ?? "" }),
        choice("For", "dish", dishes, meant),
      ],
      ({ alias = "", dish = "" }) => ({ alias: { alias, dish } }),
    ],
    [
      "It means a step",
      [choice("It means", "step", scenario.steps, meant)],
      ({ step = "" }) => ({ examples: { wordings: ticked(), set: step } }),
    ],
  ];
  const forms = ways.map(([label, fields, change]) => {
    const form = Object.assign(element("form", "form", ...fields, submitButton("Save")), { id: `${label} ${words}` });
    form.hidden = drafts.get(form.id) === null;
    restore(form);
    return handle(form, async (values, refuse) => {
      if (!(await edit(change(values), refuse))) return;
      drafts.set(form.id, null);
      await view.show();
    });
  });
  const open = (/** @type {number} */ way) => {
    forms.forEach((form, at) => {
      form.hidden = at !== way;
    });
    forms[way]?.querySelector("input")?.focus();
  };
  const count = group.reduce((sum, { count }) => sum + count, 0);
  return element(
    "li",
    "card form",
    element("h2", "", count === 1 ? "Said once" : `Said ${count} times`),
    ...shown.map((turn, at) => wording(turn, boxes[at])),
    element("div", "buttons", ...ways.map(([label], way) => button(label, "", () => open(way)))),
    ...forms,
  );
}

/**
 * @param {Unmet} turn
 * @param {HTMLElement | undefined} box
 */
function wording({ words, count, cancelled, meant }, box) {
  const notes = [
    ...when(count > 1, () => chip(`${count} times`)),
    ...when(cancelled, () => chip("cancelled", "warning")),
    ...when(meant, () => chip(`took “${meant}”`)),
  ];
  return element("label", "tick", box ?? "", element("span", "chips", element("q", "", words), ...notes));
}
