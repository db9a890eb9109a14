// What the console has told this page, and what follows from it.

/** @import { Availability, Device, Figures, KioskSummary, Remark, ShownTab, Ticket, Update } from "./types.js" */

export const fleet = {
  /** Whether the page reaches the console, and whether that reaches the broker; null before the first attempt. */
  linked: /** @type {boolean | null} */ (null),
  connected: /** @type {boolean | null} */ (null),
  devices: /** @type {Map<string, Device>} */ (new Map()),
  tickets: /** @type {Map<string, Ticket[]>} */ (new Map()),
  tabs: /** @type {Map<string, ShownTab[]>} */ (new Map()),
  talks: /** @type {Map<string, [number, Remark][]>} */ (new Map()),
  menu: /** @type {Availability[]} */ ([]),
  figures: /** @type {Figures | null} */ (null),
};

let clockOffset = 0;

/** Worked out once for each update, since a large fleet has many kiosks and every view asks for them. */
let sortedKiosks = /** @type {{ id: string, device: Device, kiosk: KioskSummary }[]} */ ([]);
let kiosksAtPlace = /** @type {Map<string, number>} */ (new Map());

/** The console's clock. */
export const now = () => performance.now() + clockOffset;

/** @param {Update} update */
export function apply(update) {
  clockOffset = update.now - performance.now();
  // A new connection begins with everything, so whatever it leaves out is gone.
  if (!fleet.linked) for (const map of [fleet.devices, fleet.tickets, fleet.tabs, fleet.talks]) map.clear();
  fleet.linked = true;
  for (const change of update.changes) {
    if (change.kind === "broker") fleet.connected = change.value.connected;
    if (change.kind === "menu") fleet.menu = change.value;
    if (change.kind === "figures") fleet.figures = change.value;
    if (change.kind === "device") put(fleet.devices, change.id, change.value);
    if (change.kind === "tickets") put(fleet.tickets, change.id, change.value);
    if (change.kind === "tabs") put(fleet.tabs, change.id, change.value);
    if (change.kind === "talk") put(fleet.talks, change.id, change.value);
  }
  const all = [...fleet.devices].flatMap(([id, device]) => (device.kiosk ? [{ id, device, kiosk: device.kiosk }] : []));
  sortedKiosks = all.sort((one, other) => byName(one.id, other.id));
  kiosksAtPlace = new Map();
  for (const { kiosk } of all) kiosksAtPlace.set(kiosk.place, (kiosksAtPlace.get(kiosk.place) ?? 0) + 1);
}

/**
 * @template T
 * @param {Map<string, T>} map
 * @param {string} id
 * @param {T | null} value
 */
function put(map, id, value) {
  if (value === null) map.delete(id);
  else map.set(id, value);
}

/** Whether what the page shows is current. */
export const isLive = () => fleet.linked === true && fleet.connected === true;

/** Puts "table 2" before "table 10". */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

export const kiosks = () => sortedKiosks;

export const onlineKiosks = () => kiosks().flatMap(({ id, device }) => (device.online ? [id] : []));

/**
 * What staff call a kiosk: its place, with its id if another kiosk has that place too.
 * @param {string} id
 */
export function nameOf(id) {
  const place = fleet.devices.get(id)?.kiosk?.place;
  if (!place) return id;
  return kiosksAtPlace.get(place) === 1 ? place : `${place} (${id})`;
}

/**
 * @param {Device | undefined} device
 * @returns {"online" | "offline" | "unknown"}
 */
export function presenceOf(device) {
  if (!isLive()) return "unknown";
  return device?.online ? "online" : "offline";
}

/** Every robot that says it is one, that a kiosk names, or that has ever been held. */
export function robots() {
  const all = kiosks();
  const named = all.flatMap(({ kiosk }) => kiosk.robot ?? []);
  const present = [...fleet.devices].flatMap(([id, device]) => (device.kind === "robot" || device.hold ? [id] : []));
  return [...new Set([...named, ...present])].sort(byName).map((id) => {
    const device = fleet.devices.get(id);
    const users = all.filter(({ kiosk }) => kiosk.robot === id);
    // An offline kiosk's state is old, and vouches for nothing.
    const holders = users.filter((user) => user.device.online && user.kiosk.held);
    const held = device?.hold?.held === true || holders.length > 0;
    const confirmed = (device?.hold?.held && device.hold.answered) || holders.some(({ kiosk }) => kiosk.hold_confirmed);
    return { id, device, users, held, confirmed };
  });
}

/** Oldest first. */
export function tickets() {
  const all = [...fleet.tickets].flatMap(([kiosk, list]) => list.map((ticket) => ({ kiosk, ticket })));
  return all.sort((one, other) => one.ticket.since - other.ticket.since);
}

/**
 * @param {string} kiosk
 * @param {string} visit
 */
export const tabOf = (kiosk, visit) => fleet.tabs.get(kiosk)?.find((tab) => tab.visit === visit);

/** What a kiosk has said of itself. @param {string} id */
export const summaryOf = (id) => fleet.devices.get(id)?.kiosk;
