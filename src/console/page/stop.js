// Stop and release. A stop counts as unconfirmed until the robot itself has answered.

import { confirm } from "./dialog.js";
import { button, element, redraw } from "./dom.js";
import { fleet, kiosks, nameOf, robots } from "./fleet.js";
import { icon, listed } from "./parts.js";
import { complain, control, line, send } from "./requests.js";

/** @param {string} [only] a robot's id; without one, everything */
export function stop(only) {
  if (fleet.linked && robots().length === 0) complain("Nothing was stopped", "No robot has joined this broker.");
  else if (fleet.linked) hold(true, only);
  else complain("Nothing was stopped", "There is no connection. Use the stop button on the robot itself.");
}

/** @param {string} [only] */
export function release(only) {
  confirm(`Let ${only ?? "everything"} go on?`, ["Robots start moving at once. Check that their way is clear."], {
    label: "Release",
    act: () => hold(false, only),
  });
}

/**
 * @param {boolean} held
 * @param {string} [only]
 */
function hold(held, only) {
  const what = held ? "Stop" : "Release";
  if (!send(what, { hold: { robots: only ? [only] : robots().map(({ id }) => id), held } })) return;
  const request = { command: held ? "stop" : "release" };
  const users = kiosks().filter(({ kiosk }) => (only ? kiosk.robot === only : kiosk.robot !== null || !held));
  const [online = [], offline = []] = [true, false].map((is) =>
    users.flatMap(({ id, device }) => (device.online === is ? [id] : [])),
  );
  if (online.length > 0 && fleet.connected) control(online, request, what);
  // One that only seems to be offline should stop too, but nobody waits for its answer.
  if (held) line.send({ control: { kiosks: offline, request } });
}

export function showHold() {
  const held = robots().filter((robot) => robot.held);
  const unconfirmed = held.flatMap(({ id, device, confirmed }) =>
    confirmed ? [] : [device?.online ? id : `${id} (offline)`],
  );
  const alone = kiosks().filter(({ device, kiosk }) => device.online && kiosk.held && !kiosk.robot);
  const names = [...held.map(({ id }) => id), ...alone.map(({ id }) => nameOf(id))];
  redraw("held", [names, unconfirmed, fleet.linked], () => {
    if (names.length === 0) return [];
    const [tone, title, text] =
      unconfirmed.length > 0
        ? ["grave", "Stop unconfirmed.", `No answer yet from ${listed(unconfirmed)}, which may still be moving.`]
        : ["calm", "Stopped.", `Held until staff release them: ${listed(names)}.`];
    const words = element("p", "", element("strong", "", title), " ", text);
    const go = button("Release", "", () => release());
    return [element("div", `banner ${tone}`, icon("stop"), words, go)];
  });
}
