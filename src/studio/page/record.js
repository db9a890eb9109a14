// Playing a scene. Each browser takes a role, and all see the same steps.

/** @import { Cue } from "./types.js" */

import { ask, field, linkTo, onSubmit, scenario, withSlots } from "./desk.js";
import { button, byId, element, redraw } from "./dom.js";

let role = "";

export function showRecord() {
  const choices = scenario.roles.map(({ name }) => {
    const choice = button(name, name === role ? "primary" : "", () => {
      role = name;
      showRecord();
      field("line").focus();
    });
    choice.ariaPressed = String(name === role);
    return choice;
  });
  byId("cast").replaceChildren(element("h2", "", "You play"), ...choices);
  const actions = scenario.roles.find(({ name }) => name === role)?.actions ?? [];
  const act = (/** @type {string} */ action) => ask("play", { do: { role, action, thing: field("thing").value } });
  byId("actions").replaceChildren(...actions.map((action) => button(action, "", () => act(action))));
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

onSubmit("speak", async () => {
  const words = field("line").value;
  field("line").value = "";
  if ((await ask("play", { say: { role, words } })) === undefined) field("line").value ||= words;
});
onSubmit("keep", async () => {
  const file = await ask("play", { keep: { title: field("take-title").value, cast: field("take-cast").value } });
  if (!file) return;
  field("take-title").value = "";
  location.assign(linkTo(file));
});
byId("take-back").onclick = () => ask("play", "undo");
byId("discard").onclick = () => confirm("Throw this scene away, for every player?") && ask("play", "discard");
