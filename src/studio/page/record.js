// Playing a scene. Each browser takes a role, and all see the same steps.

/** @import { Cue } from "./types.js" */

import { action, ask, field, linkTo, once, scenario, showSaved, withSlots } from "./desk.js";
import { button, byId, element, redraw } from "./dom.js";
import { drafts, fill, onSubmit } from "./forms.js";
import { showNews } from "./news.js";
import { openUnsaved } from "./tag.js";

let role = "";

export function showRecord() {
  role ||= drafts.get("role") ?? "";
  const choices = scenario.roles.map(({ name }) => {
    const choice = button(name, name === role ? "primary" : "", () => {
      role = name;
      drafts.set("role", name);
      showRecord();
      field("line").focus();
    });
    choice.ariaPressed = String(name === role);
    return choice;
  });
  byId("cast").replaceChildren(element("h2", "", "You play"), ...choices);
  const actions = scenario.roles.find(({ name }) => name === role)?.actions ?? [];
  const act = (/** @type {string} */ action) => ask("play", { do: { role, action, thing: field("thing").value } });
  byId("actions").replaceChildren(...actions.map((name) => action(name, () => act(name))));
  byId("acting").hidden = actions.length === 0;
}

/** @param {Cue[]} take */
export function showTake(take) {
  const row = (/** @type {Cue} */ cue) =>
    element(
      "li",
      `${cue.role === role ? "own" : ""} ${cue.is_action ? "action" : ""}`,
      element("small", "", cue.role),
      cue.is_action ? `${cue.name} ` : "",
      ...withSlots(cue.text),
    );
  if (redraw("take", [take, role], () => take.map(row))) byId("take").scrollTop = byId("take").scrollHeight;
}

onSubmit(
  "speak",
  async ({ line = "" }, refuse) => {
    fill(byId("speak"), {});
    const isSaid = (await ask("play", { say: { role, words: line } }, refuse)) !== undefined;
    if (!isSaid && !field("line").value) fill(byId("speak"), { line });
  },
  false,
);
onSubmit("keep", async ({ title = "", cast = "" }, refuse) => {
  const correct = action("Correct its tags", async () => openUnsaved(await ask("played", { title, cast })));
  const kept = await ask("keep", { title, cast }, (refusal) =>
    refusal.field === "title" ? refuse(refusal) : showNews("quiet", refusal.text, refusal.details, [correct]),
  );
  if (!kept) return;
  const [saved, file] = kept;
  fill(byId("keep"), { cast });
  showSaved(saved);
  if (file) location.assign(linkTo(file));
});
byId("take-back").onclick = once(() => ask("play", { undo: { role } }));
byId("discard").onclick = once(() => ask("play", "discard"));
