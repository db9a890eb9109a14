// Real visits from the journal, those in which the kiosk stumbled first.

/** @import { Visit } from "./types.js" */

import { action, ask } from "./desk.js";
import { byId, chip, element, when } from "./dom.js";
import { openUnsaved } from "./tag.js";

export async function showVisits() {
  byId("visits").replaceChildren(...((await ask("visits", {})) ?? []).map(card));
}

/** @param {Visit} visit */
function card({ id, began, taken_over: takenOver, stumbles }) {
  const pull = action("Read it", async () => openUnsaved(await ask("pull", { visit: id })));
  const turns = stumbles.map(({ heard, offered, chosen }) =>
    element(
      "p",
      "stumble",
      element("q", "", heard),
      ` was offered “${offered}” first, and `,
      chosen ? `took “${chosen}”` : "cancelled.",
    ),
  );
  const head = element(
    "div",
    "buttons",
    element("h2", "", began),
    ...when(takenOver, () => chip("staff took over", "warning")),
    pull,
  );
  return element("li", "card", head, ...turns);
}
