// The menu, with a switch on each dish for sold out.

/** @import { Availability } from "./types.js" */

import { reload } from "./conversation.js";
import { button, byId, element, setText } from "./dom.js";
import { fleet, onlineKiosks } from "./fleet.js";
import { showList } from "./parts.js";
import { control, send } from "./requests.js";

export function showMenu() {
  const find = /** @type {HTMLInputElement} */ (byId("find-dish"));
  find.oninput = showMenu;
  const found = fleet.menu.filter(({ name }) => name.toLowerCase().includes(find.value.trim().toLowerCase()));
  /** @type {Map<string, Availability[]>} */
  const groups = new Map();
  for (const dish of found) {
    const name = dish.group || "other";
    groups
      .set(name, groups.get(name) ?? [])
      .get(name)
      ?.push(dish);
  }
  showList("groups", [...groups], ([name, dishes]) =>
    element("section", "group card", element("h2", "", name), ...dishes.map(drawDish)),
  );
  byId("reload-all").onclick = () => reload(onlineKiosks());
}

export function showMenuNews() {
  const soldOut = fleet.menu.filter((dish) => dish.sold_out_at > 0).length;
  setText("menu-count", soldOut > 0 ? String(soldOut) : null);
}

/** @param {Availability} dish */
function drawDish({ name, ask, kiosks, sold_out_at: soldOutAt }) {
  const isOut = soldOutAt === kiosks;
  const made = button("", "dish", () => mark(name, isOut, ask));
  const state = isOut ? "sold out" : soldOutAt > 0 ? `out at ${soldOutAt} of ${kiosks}` : "";
  made.append(element("span", "name", name), element("small", "", state), element("i", ""));
  made.role = "switch";
  made.ariaChecked = String(!isOut);
  return made;
}

/**
 * @param {string} item
 * @param {boolean} available
 * @param {string | null} kiosk one that has it, and can say why it cannot be had
 */
function mark(item, available, kiosk) {
  const what = `${available ? "Back in stock" : "Sold out"}: ${item}`;
  if (!send(what, { stock: { item, available } })) return;
  if (kiosk && fleet.connected)
    control([kiosk], { command: available ? "in-stock" : "sold-out", item }, what, `${what}.`);
}
