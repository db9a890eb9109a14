// One kiosk close up: its health, its conversation with the reasons for each step, and its controls.

/** @import { Device, Explanation, KioskSummary, Remark } from "./types.js" */

import { confirm } from "./dialog.js";
import { button, byId, chip, element, redraw, when } from "./dom.js";
import { fleet, nameOf, presenceOf } from "./fleet.js";
import { forgetButton } from "./forget.js";
import { onEntry, presenceLabel, settle, showList } from "./parts.js";
import { control, line } from "./requests.js";

/** @type {Map<string, "good" | "warning" | "bad">} */
const TONES = new Map([
  ["ok", "good"],
  ["starting", "warning"],
  ["away", "bad"],
]);

/** @type {string | null} */
let followed = null;

const talk = byId("talk");

/** Only scrolling up ends this. A banner that makes the list shorter does not. */
let isAtEnd = true;
let scrolledTo = 0;

function keepAtEnd() {
  if (isAtEnd) talk.scrollTop = talk.scrollHeight;
  scrolledTo = talk.scrollTop;
}

talk.onscroll = () => {
  const isNearEnd = talk.scrollHeight - talk.scrollTop - talk.clientHeight < 40;
  isAtEnd = isNearEnd || (isAtEnd && talk.scrollTop >= scrolledTo);
};
new ResizeObserver(keepAtEnd).observe(talk);

/** A new connection follows nothing. */
export function forgetFollowed() {
  followed = null;
}

/** @param {{ id: string, device: Device, kiosk: KioskSummary }} shown */
export function showConversation({ id, device, kiosk }) {
  isAtEnd ||= followed !== id;
  if (followed !== id && fleet.linked) {
    line.send({ follow: id });
    followed = id;
  }
  showHead(id, device, kiosk);
  const { order, allergies, visit } = kiosk;
  redraw("basket", [order, allergies], () => [
    ...when(allergies.length, () => chip(`Allergy: ${allergies.join(", ")}`, "bad")),
    ...order.map((text) => chip(text)),
  ]);
  showProposals(id, kiosk);
  onEntry("say", (text) => control([id], { command: "say", text, visit }, `Say at ${nameOf(id)}`, "Said."));
  showList("talk", fleet.talks.get(id) ?? [], ([, remark]) => drawRemark(remark));
  keepAtEnd();
}

/**
 * @param {string} id
 * @param {Device} device
 * @param {KioskSummary} kiosk
 */
function showHead(id, device, { place, health, visit, taken_over: takenOver }) {
  const [presence, name] = /** @type {const} */ ([presenceOf(device), nameOf(id)]);
  redraw("pane-head", [id, name, presence, device.host, health, visit, takenOver], () => {
    const [command, label] = takenOver ? ["hand-back", "Hand back"] : ["take-over", "Take over"];
    const end = () =>
      confirm(`End the visit at ${name}?`, ["Whatever the guest has not confirmed is dropped."], {
        label: "End the visit",
        grave: true,
        act: () => control([id], { command: "reset", visit }, `End the visit at ${name}`, "The visit has ended."),
      });
    const buttons = [
      button(label, takenOver ? "primary" : "", () => control([id], { command, visit }, `${label} ${name}`)),
      button("End visit", "", end),
      presence === "offline" ? forgetButton(id) : button("Reload", "", () => reload([id])),
    ];
    const where = element("p", "where", presenceLabel(presence), device.host ? `${id} on ${device.host}` : id);
    const parts = health.map(([part, how]) =>
      chip(how === "ok" ? `✓ ${part}` : `${part} ${how}`, presence === "online" ? TONES.get(how) : ""),
    );
    return [
      element("div", "name", element("h2", "place", place || id), where),
      element("div", "buttons", ...buttons),
      element("div", "chips", ...parts),
    ];
  });
}

/** @param {string[]} kiosks */
export function reload(kiosks) {
  control(kiosks, { command: "reload" }, "Reload", "Reloaded. The next visit gets the new menu and scenario.");
}

/**
 * @param {string} id
 * @param {KioskSummary} kiosk
 */
function showProposals(id, { taken_over: takenOver, proposals, visit, turn }) {
  byId("proposals").hidden = !takenOver;
  redraw("proposals", [id, proposals, visit, turn], () => [
    element(
      "h3",
      "",
      proposals.length > 0 ? "Choose the kiosk’s next step" : "You have taken over. It is the guest’s turn.",
    ),
    ...proposals.map(({ step, text, goal }, proposal) => {
      const choice = button("", "proposal", () => {
        settle("proposals");
        control([id], { command: "direct", proposal, visit, turn }, `The step “${step}”`);
      });
      choice.append(element("span", "", text || step), element("small", "", `${step} · ${goal}`));
      return choice;
    }),
  ]);
}

/** @param {Remark} remark */
function drawRemark(remark) {
  switch (remark.kind) {
    case "visit":
      return element("li", "visit", remark.place ? `Visit at ${remark.place}` : "Visit");
    case "chosen": {
      const rank = remark.index === null ? "chose" : `chose option ${remark.index + 1}`;
      return element("li", "chosen", element("small", "", rank), remark.text);
    }
    case "message":
      return element("li", "message", `To ${remark.to}: ${remark.text}`);
    case "decision":
      return element("li", "decision", drawDecision(remark));
    default:
      return element("li", `said-${remark.kind}`, remark.text);
  }
}

/** @param {Explanation} decision */
function drawDecision({ step, goal, source, rejected }) {
  const reason = (/** @type {string} */ term, /** @type {(Node | string)[]} */ ...text) => [
    element("dt", "", term),
    element("dd", "", ...text),
  ];
  const reasons = [
    ...reason("Goal", goal),
    ...(source ? reason("Learned from", source) : []),
    ...rejected.flatMap((rival) =>
      reason("Turned down", element("strong", "", rival.step), `: ${rival.reason} `, chip(rival.critic)),
    ),
  ];
  return element("details", "", element("summary", "", `Why ${step}?`), element("dl", "", ...reasons));
}
