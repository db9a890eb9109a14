// The menu sheet, for guests who would rather point.

/** @import { Dish, Send, View } from "./types.js" */

import { byId, element, money, redraw, setText } from "./dom.js";

/** @type {View | undefined} */
let previous;

/** @param {boolean} open */
export function setMenuOpen(open) {
  byId("menu").hidden = !open;
  byId("open-menu").setAttribute("aria-expanded", String(open));
}

/**
 * @param {Dish[]} dishes
 * @param {View} view
 * @param {Send} send
 */
export function showMenu(dishes, view, send) {
  byId("open-menu").hidden = dishes.length === 0;
  const isNewGuest = previous?.started && view.visit !== previous.visit;
  const hasSpoken = view.heard !== null && view.turn !== previous?.turn;
  if (isNewGuest || hasSpoken) setMenuOpen(false);
  if (view.struggling && !previous?.struggling && dishes.length > 0) setMenuOpen(true);
  previous = view;

  setText(
    "menu-hint",
    view.struggling ? "Sorry, I keep missing that. Tap what you would like." : "Tap what you would like.",
  );
  const listsAllergens = dishes.some((dish) => dish.allergens !== null);
  redraw("menu-groups", [dishes, view.currency], () =>
    [...new Set(dishes.map((dish) => dish.group))].flatMap((group) => {
      const cards = dishes
        .filter((dish) => dish.group === group)
        .map((dish) => {
          const button = card(dish, view.currency, listsAllergens);
          button.addEventListener("click", () => {
            send({ pick: dish.name });
            setMenuOpen(false);
          });
          return element("li", "", button);
        });
      return [...(group ? [element("h3", "", group)] : []), element("ul", "", ...cards)];
    }),
  );
}

/**
 * @param {Dish} dish
 * @param {string} currency
 * @param {boolean} listsAllergens where some dishes list theirs, silence about another would read as "none"
 */
function card(dish, currency, listsAllergens) {
  const price = dish.price === null ? "" : money(dish.price, currency);
  const button = element("button", "dish", element("span", "name", dish.name));
  button.append(element("span", "price", dish.available ? price : "Sold out"));
  button.disabled = !dish.available;
  if (dish.description) button.append(element("small", "", dish.description));
  if (dish.allergens?.length) button.append(element("small", "allergens", `Contains ${dish.allergens.join(", ")}`));
  if (!dish.allergens && listsAllergens) button.append(element("small", "allergens", "Ask staff about allergens"));
  return button;
}
