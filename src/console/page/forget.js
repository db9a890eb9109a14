// Forgetting a device that has been retired.

import { confirm } from "./dialog.js";
import { button, when } from "./dom.js";
import { fleet, nameOf } from "./fleet.js";
import { send } from "./requests.js";

/** @param {string} id one that is offline */
export function forgetButton(id) {
  const ask = () => {
    const open = fleet.tabs.get(id)?.filter((tab) => !tab.settled).length;
    const body = [
      "Do this only if it is gone for good. If it starts again it comes back, and no stop holds it.",
      ...when(open, () => new Text(` Its open orders leave the board, and stay in its own journal.`)),
    ];
    confirm(`Forget ${nameOf(id)}?`, body, {
      label: "Forget it",
      grave: true,
      act: () => send("Forget", { forget: id }),
    });
  };
  return button("Forget", "plain", ask);
}
