// Every kiosk at a glance, and the other devices on the broker.

/** @import { KioskSummary } from "./types.js" */

import { showConversation } from "./conversation.js";
import { byId, chip, element, setText, when } from "./dom.js";
import { byName, fleet, kiosks, presenceOf } from "./fleet.js";
import { forgetButton } from "./forget.js";
import { counted, presenceLabel, showList } from "./parts.js";

/** More than this many get a search box. */
const FEW = 12;
const MOST_CARDS = 120;

/** @type {string | undefined} */
let chosen;

export function showKiosks() {
  const all = kiosks();
  const find = /** @type {HTMLInputElement} */ (byId("find"));
  find.hidden = all.length <= FEW;
  find.oninput = showKiosks;
  const wanted = find.hidden ? "" : find.value.trim().toLowerCase();
  const current = all.find(({ id }) => id === chosen) ?? all.find(({ device }) => device.online) ?? all[0];
  chosen = current?.id;

  const found = all.filter(({ id, kiosk }) => `${id} ${kiosk.place}`.toLowerCase().includes(wanted));
  if (found.length > MOST_CARDS) {
    const isOdd = (/** @type {(typeof found)[number]} */ it) => !it.device.online || oddities(it.kiosk).length > 0;
    found.sort((one, other) => Number(isOdd(other)) - Number(isOdd(one)));
  }
  const unshown = found.splice(MOST_CARDS).length;
  setText("unshown", unshown > 0 ? `${counted(unshown, "more kiosk")}. Find one by its place or id.` : null);
  const cards = found.map(({ id, device, kiosk }) => {
    const presence = presenceOf(device);
    const words = kiosk.serving ? (kiosk.heard ? `“${kiosk.heard}”` : kiosk.said) : "No guest";
    return { id, presence, place: kiosk.place || id, serving: kiosk.serving, words, marks: oddities(kiosk) };
  });
  showList("cards", cards, card);
  byId("cards").hidden = all.length > 0 && found.length === 0;
  for (const shown of byId("cards").children) {
    shown.setAttribute("aria-pressed", String(shown.getAttribute("data-id") === chosen));
  }

  const others = [...fleet.devices].filter(([, device]) => !device.kiosk && (device.kind || device.online));
  const rows = others.map(([id, device]) => ({ id, kind: device.kind, presence: presenceOf(device) }));
  rows.sort((one, other) => byName(one.id, other.id));
  showList("others", rows, ({ id, kind, presence }) =>
    element(
      "li",
      "",
      element("strong", "", id),
      id.includes(kind) ? "" : kind,
      presenceLabel(presence),
      ...when(presence === "offline", () => forgetButton(id)),
    ),
  );

  byId("pane").hidden = !current;
  if (current) showConversation(current);
}

/**
 * Only what is out of the ordinary.
 * @param {KioskSummary} kiosk
 * @returns {[string, "warning" | "bad"][]}
 */
function oddities({ alerts, held, taken_over: takenOver, health }) {
  /** @type {[string, "warning" | "bad"][]} */
  const all = health.flatMap(([part, how]) => (how === "away" ? [[`${part} away`, "bad"]] : []));
  if (alerts.length > 0) all.unshift([counted(alerts.length, "alert"), "bad"]);
  if (held) all.push(["stopped", "warning"]);
  if (takenOver) all.push(["taken over", "warning"]);
  return all;
}

/**
 * @param {object} kiosk
 * @param {string} kiosk.id
 * @param {ReturnType<typeof presenceOf>} kiosk.presence
 * @param {string} kiosk.place
 * @param {boolean} kiosk.serving
 * @param {string} kiosk.words
 * @param {ReturnType<typeof oddities>} kiosk.marks
 */
function card({ id, presence, place, serving, words, marks }) {
  const isOnline = presence === "online";
  const made = element(
    "button",
    `kiosk card ${isOnline && serving ? "serving" : ""}`,
    element("span", "head", element("strong", "place", place), presenceLabel(presence)),
    element("span", "words", presence === "offline" ? "Not answering" : words),
    element("span", "marks", element("span", "id", id), ...when(isOnline, () => chips(marks))),
  );
  made.dataset.id = id;
  made.onclick = () => {
    chosen = id;
    showKiosks();
  };
  return made;
}

/** @param {ReturnType<typeof oddities>} all */
const chips = (all) => element("span", "chips", ...all.map(([text, tone]) => chip(text, tone)));
