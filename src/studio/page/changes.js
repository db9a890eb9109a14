// Files that have a mistake, the changes that can be taken back, and the owner's own checks.

/** @import { Mistake, OwnCheck } from "./types.js" */

import { action, ask, edit, scenario, takeBackButton, view } from "./desk.js";
import { byId, element, when } from "./dom.js";
import { drafts, handle, labelled, restore, submitButton } from "./forms.js";

export async function showChanges() {
  const changes = scenario.changes.map(({ number, title, time }) =>
    element(
      "li",
      "card",
      element("div", "", element("p", "", title), element("small", "", time)),
      takeBackButton(number),
    ),
  );
  byId("changes").replaceChildren(...changes);
  byId("checks").replaceChildren(...scenario.checks.map(checkRow));
  const files = [...new Set(scenario.mistakes.map(({ file }) => file))];
  const mistakesOf = (/** @type {string} */ file) => scenario.mistakes.filter((it) => it.file === file);
  byId("mistakes").replaceChildren(...(await Promise.all(files.map((file) => mender(file, mistakesOf(file))))));
}

/** @param {OwnCheck} check */
function checkRow(check) {
  const text = element(
    "div",
    "",
    element("strong", "", [...check.after, check.words].join(" → ")),
    ...when(check.leads_to, () => element("p", "", `leads to “${check.leads_to}”`)),
    ...when(check.never, () => element("p", "", `never “${check.never}”`)),
  );
  const remove = async () => (await edit({ remove_check: check })) && view.show();
  return element("li", "card", text, action("Remove", remove));
}

/**
 * @param {string} file
 * @param {Mistake[]} mistakes
 */
async function mender(file, mistakes) {
  const [text, version = ""] = (await ask("open_text", { file })) ?? [];
  const buttons = submitButton("Save");
  const remove = async () => (await edit({ delete: { file } })) && view.show();
  buttons.append(...when(file.endsWith(".txt"), () => action("Delete the file", remove)));
  const form = element(
    "form",
    "form",
    element("h2", "", `${file} has a mistake`),
    element("p", "", "A kiosk cannot start or take a change until it is mended."),
    element("ul", "", ...mistakes.map(({ line, text }) => element("li", "", `Line ${line}: ${text}`))),
    labelled("The file", element("textarea", "file"), { name: "text", value: text ?? "", rows: 10 }),
    buttons,
  );
  form.id = `mend ${version}`;
  restore(form);
  handle(form, async ({ text = "" }, refuse) => {
    if (!(await edit({ mend: { file, version, text } }, refuse))) return;
    drafts.set(form.id, null);
    await view.show();
  });
  return element("li", "card form", form);
}
