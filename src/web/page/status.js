// What the kiosk said and heard, and how its parts are doing.

/** @import { PartHealth, Screen } from "./types.js" */

import { byId, element, fit, redraw, setText } from "./dom.js";

/** @type {[keyof Screen["health"], PartHealth, string][]} */
const LABELS = [
  ["robot", "simulated", "Simulated robot"],
  ["kitchen", "simulated", "Simulated kitchen"],
  ["microphone", "absent", "No microphone"],
  ["speaker", "absent", "No speaker"],
  ["microphone", "away", "Microphone not working"],
  ["speaker", "away", "Speaker not working"],
  ["broker", "away", "No connection"],
  ["robot", "away", "Robot offline"],
  ["kitchen", "away", "Waiting for the kitchen"],
  ["journal", "away", "Please order with staff"],
];

const LISTENING = {
  off: "Tap a choice, or type below",
  ready: "Listening. Speak, or tap a choice",
  hearing: "I can hear you…",
  speaking: "Speaking",
};

/** @param {Screen} screen */
export function showStatus({ title, place, view, health, press_to_talk: pressToTalk, hold_confirmed: hasStopped }) {
  document.title = title;
  document.body.classList.toggle("inviting", !view.started && view.heard === null);
  setText("title", title);
  setText("place", place.toLowerCase() === title.toLowerCase() ? null : place);
  const labels = LABELS.filter(([part, state]) => health[part] === state && !(part === "kitchen" && view.has_no_menu));
  const named = (/** @type {string} */ text) =>
    view.is_service ? text.replace("robot", "service").replace("Robot", "Service") : text;
  redraw("labels", [labels, view.staff_called, view.staff_unreachable, view.help_coming], () => [
    ...labels.map(([, state, text]) => element("li", state === "away" ? "warning" : "", named(text))),
    ...(view.staff_called ? [element("li", "warning", "Staff called")] : []),
    ...(view.staff_unreachable ? [element("li", "warning", "Cannot reach staff")] : []),
    ...(view.help_coming && !view.staff_called ? [element("li", "", "Staff are coming")] : []),
  ]);
  byId("press-to-talk").hidden = !pressToTalk || health.microphone !== "ok";

  const isSimulated = health.robot === "simulated" || health.robot === "absent";
  byId("leaving").hidden = !view.ending_soon;
  byId("held").hidden = !view.held;
  byId("carry-on").hidden = !isSimulated;
  const next = isSimulated
    ? "No real robot is connected, so you may carry on."
    : "A member of staff will let it go on.";
  setText("held-title", hasStopped ? "Stopped" : "Stop not confirmed");
  setText(
    "held-text",
    hasStopped
      ? `${health.robot === "absent" ? "" : "The robot has stopped. "}${next}`
      : "The robot has been told to stop, and has not answered yet. Please keep clear of it.",
  );
}

/** @param {Screen} screen */
export function showSpeech({ view, listening, press_to_talk: pressToTalk }) {
  redraw("said", view.said, () => [element("p", "", view.said.join(" "))]);
  fit(byId("said"), 0.64);
  // The question comes last, so that is what stays in view.
  byId("said").scrollTop = byId("said").scrollHeight;
  setText("asked", view.said.findLast((line) => line.endsWith("?")) ?? null);
  setText("caption", listening === "speaking" && !view.ending_soon ? view.said.join(" ") : null);

  const heard = listening === "hearing" ? null : view.heard;
  let state = LISTENING[listening];
  if (listening === "ready" && pressToTalk) state = "Hold the button to talk, or tap a choice";
  if (heard) state = listening === "ready" && !pressToTalk ? "Still listening. You said" : "You said";
  if (heard === "") state = "I didn’t catch that. Is it one of these?";
  byId("meter").dataset.state = listening;
  setText("listening", state);
  setText("heard", heard);
  fit(byId("hearing-text"), 0.72);
}

/** @param {number} level from 0 to 1 */
export function showLevel(level) {
  byId("meter").style.setProperty("--level", String(level));
}

let noticeTimer = 0;

/** @param {string} text */
export function showNotice(text) {
  setText("notice", text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText("notice", null), 4000);
}
