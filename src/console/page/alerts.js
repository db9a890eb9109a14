// What needs a person now: kiosks' alerts, kiosks that have gone offline, and a broken link.

import { confirm } from "./dialog.js";
import { button, byId, element, setText } from "./dom.js";
import { fleet, isLive, kiosks, nameOf } from "./fleet.js";
import { age, icon, settle, showList } from "./parts.js";
import { control, send } from "./requests.js";
import { setAlarm } from "./sound.js";

const NO_CONSOLE =
  "The console cannot be reached. This page is out of date and its buttons, Stop included, do nothing until it is back.";
const NO_BROKER =
  "The broker is away. No order or alert arrives, and a Stop gets through only when it is back. Kiosks keep their orders until then.";

let isLinkSilenced = false;

export function showAlerts() {
  const alerts = kiosks().flatMap(({ id, device, kiosk }) => {
    const lost =
      device.lost === null
        ? []
        : [{ id: "", kind: "", text: "This kiosk has gone offline.", since: device.lost, table: null }];
    const all = device.silenced ? [] : [...lost, ...kiosk.alerts];
    return all.map((alert) => {
      const [name, visit] = alert.table ?? [nameOf(id), null];
      return { ...alert, kiosk: id, name, visit, online: device.online };
    });
  });
  // The newest comes first, where it cannot be cut off.
  alerts.reverse().sort((one, other) => other.since - one.since);
  showList("alerts", alerts, row);

  const isBroken = fleet.linked === false || fleet.connected === false;
  isLinkSilenced &&= !isLive();
  byId("link").hidden = !isBroken;
  setText("link-text", fleet.linked ? NO_BROKER : NO_CONSOLE);
  byId("silence-link").hidden = isLinkSilenced;
  byId("silence-link").onclick = () => {
    isLinkSilenced = true;
    showAlerts();
  };
  // Without a link no alert can be acknowledged, so the one button silences them all.
  setAlarm(isBroken ? !isLinkSilenced : alerts.length > 0);
  document.title = `${alerts.length > 0 ? `(${alerts.length}) ` : ""}Understudy console`;
}

/** @param {{ id: string, kind: string, text: string, since: number, kiosk: string, name: string, visit: string | null, online: boolean }} alert */
function row({ id, kind, text, since, kiosk, name, visit, online }) {
  const holdsDish = online && kind === "allergy-hold";
  const answer = button(holdsDish ? "Serve it" : online ? "Acknowledge" : "Silence", "", () => {
    settle("alerts");
    if (holdsDish) {
      const act = () => control([kiosk], { command: "serve", visit }, "Serve");
      confirm("Let the robot serve it?", [text], { label: "Serve it", act });
    } else if (online) control([kiosk], { command: "acknowledge", alert: id }, "Acknowledge");
    else send("Silence", { silence: kiosk });
  });
  const words = element("p", "", element("strong", "place", name), " ", text);
  return element("li", "banner alert", icon("bell"), words, age(since), answer);
}
