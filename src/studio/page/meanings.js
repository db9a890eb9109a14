// A role's lines, grouped by what they mean.

/** @import { Line } from "./types.js" */

import { ask, edit, field, linkTo, offer, scenario, slug, view, withSlots } from "./desk.js";
import { button, byId, chip, element, when } from "./dom.js";
import { fill, onSubmit } from "./forms.js";

const MOST_SHOWN = 300;

/** @type {{ line: Line, box: HTMLInputElement }[]} */
let shown = [];
let open = "";

export async function showMeanings() {
  const roles = scenario.roles
    .filter(({ sets, actions }) => sets.length > 0 || actions.length === 0)
    .map((it) => it.name);
  const role = field("speaker").value || (roles[0] ?? "");
  offer("speaker", roles);
  field("speaker").value = role;
  const sets = (await ask("meanings", { role })) ?? [];
  offer(
    "sort-names",
    sets.map(({ name }) => name),
  );
  const draw = () => {
    const rows = sets.map(({ name, suggested, lines }) => {
      const choice = button("", "", () => {
        open = name;
        draw();
      });
      choice.append(
        element("span", "", name),
        chip(suggested ? "machine-made" : String(lines.length), suggested ? "warning" : ""),
      );
      return element("li", "", Object.assign(choice, { ariaCurrent: String(name === open) }));
    });
    byId("sets").replaceChildren(...rows);
    showLines(sets.find(({ name }) => name === open)?.lines ?? []);
  };
  draw();
}

/** @param {Line[]} lines */
function showLines(lines) {
  const tick = () => Object.assign(element("input", ""), { type: "checkbox" });
  shown = lines.slice(0, MOST_SHOWN).map((line) => ({ line, box: tick() }));
  const rows = shown.map(({ line, box }) =>
    element(
      "li",
      "",
      element("label", "tick", box, element("span", "", ...withSlots(line.text))),
      ...when(line.suggested, () => chip("machine-made", "warning")),
      Object.assign(element("a", "", "Open"), { href: linkTo(line.file) }),
    ),
  );
  const rest = when(lines.length > MOST_SHOWN, () => element("li", "", `and ${lines.length - MOST_SHOWN} more`));
  byId("lines").replaceChildren(...rows, ...rest);
}

byId("speaker").onchange = showMeanings;
onSubmit("sort", async ({ set = "" }, refuse) => {
  const lines = shown.flatMap(({ line, box }) => (box.checked ? [line] : []));
  if (!(await edit({ sort: { lines, set } }, refuse))) return;
  open = slug(set);
  fill(byId("sort"), {});
  await view.show();
});
