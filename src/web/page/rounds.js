// What a robot that serves several tables shows between them, and in a simulated dining room.

/** @import { Screen, Send } from "./types.js" */

import { byId, setText } from "./dom.js";
import { showFloorMap, whereIs } from "./floormap.js";

/** The person has asked for the plan at a table, or has put it away to watch another. Moving on ends that. */
let wish = /** @type {{ place: string, showsPlan: boolean } | null} */ (null);

/**
 * @param {Screen} screen
 * @param {Send} send
 * @param {() => void} draw
 */
export function showRounds({ view, place, heading, dining_room: room }, send, draw) {
  if (wish?.place !== place) wish = null;
  const showsPlan = room !== undefined && (view.is_between_tables || (wish?.showsPlan ?? place !== room.played));
  byId("driving").hidden = !view.is_between_tables || showsPlan || view.held;
  setText("driving-title", heading ? "On my way" : "At your service");
  setText(
    "driving-text",
    heading ? "If I am in yours, say “stop” or tap Stop." : "Call me from your table, and I will come.",
  );
  byId("call-staff").hidden = view.is_between_tables;
  byId("dining").hidden = !showsPlan || view.held;
  byId("show-tables").hidden = !room || view.is_between_tables;
  if (!room) return;

  setText("show-tables", view.is_between_tables ? null : showsPlan ? `See ${place}` : "All tables");
  byId("show-tables").onclick = () => {
    wish = { place, showsPlan: !showsPlan };
    draw();
  };
  setText("dining-hint", `You play ${room.played}. Tap a table to play it and to call the robot.`);
  setText("dining-news", `${whereIs(room.floor)} ${view.is_between_tables ? room.floor.why : view.said.join(" ")}`);
  showFloorMap("dining-map", room.floor, room.played, (table) => {
    wish = null;
    send({ play: table });
  });
}
