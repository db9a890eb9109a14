// What the console and its page say to each other. The Rust side is socket.rs, and the file named beside each type.
// Times are milliseconds on the console's own steady clock.

/** device.rs */
export interface Device {
  kind: string;
  host: string;
  online: boolean;
  lost: number | null;
  silenced: boolean;
  kiosk: Kiosk | null;
  hold: { held: boolean; answered: boolean } | null;
}

/** kiosk.rs */
export interface Kiosk {
  title: string;
  place: string;
  health: [part: string, how: string][];
  robot: string | null;
  held: boolean;
  hold_confirmed: boolean;
  visit: string | null;
  turn: number | null;
  serving: boolean;
  heard: string | null;
  said: string;
  order: string[];
  allergies: string[];
  taken_over: boolean;
  proposals: { step: string; text: string; goal: string }[];
  tasks: Task[];
  alerts: { id: string; kind: string; text: string; since: number }[];
}

export interface Task {
  id: string;
  text: string;
  state: string | null;
  reason: string | null;
  unknown: boolean;
  cancelling: boolean;
}

/** tickets.rs */
export interface Ticket {
  orders: string[];
  unanswered: string[];
  waiting: string[];
  stage: "unanswered" | "received" | "ready" | "collected";
  billed: boolean;
  paid: boolean;
  changed: boolean;
  is_amendment: boolean;
  since: number;
  number: string | null;
  place: string;
  name: string | null;
  takeaway: boolean | null;
  rows: Row[];
  notes: string[];
  allergies: string[];
  total: number;
  currency: string;
}

export interface Row {
  id: string;
  order: string;
  item: string;
  quantity: number;
  options: string[];
  removed: number;
  added: boolean;
  made: boolean;
}

/** talk.rs */
export type Remark =
  | { kind: "visit" }
  | { kind: "heard" | "reply" | "alert"; text: string }
  | { kind: "chosen"; text: string; index: number | null }
  | { kind: "message"; to: string; text: string }
  | Decision;

export interface Decision {
  kind: "decision";
  step: string;
  goal: string;
  source: string | null;
  rejected: { step: string; critic: string; reason: string }[];
}

/** stock.rs */
export interface Stock {
  name: string;
  group: string;
  ask: string | null;
  kiosks: number;
  sold_out_at: number;
}

/** figures.rs */
export interface Figures {
  hour: Summary;
  minutes: [ago: number, Summary][];
}

export interface Summary {
  turns: number;
  median_ms: number | null;
  p95_ms: number | null;
  chosen: number[];
}

export type Change =
  | { kind: "broker"; value: { connected: boolean | null } }
  | { kind: "menu"; value: Stock[] }
  | { kind: "figures"; value: Figures }
  | { kind: "device"; id: string; value: Device | null }
  | { kind: "tickets"; id: string; value: Ticket[] | null }
  | { kind: "talk"; id: string; value: [number, Remark][] | null };

export interface Answer {
  kiosk: string;
  id: string;
  ok: boolean;
  error: string | null;
}

export interface Update {
  now: number;
  answer: Answer | null;
  changes: Change[];
}

/** A row of the Controls table in docs/mqtt.md. */
export interface Control {
  command: string;
  [field: string]: unknown;
}

export type Report = "received" | "ready" | "collected" | "paid" | "void";

/** hub.rs */
export type Request =
  | { control: { kiosks: string[]; request: Control } }
  | { hold: { robots: string[]; held: boolean } }
  | { report: { kiosk: string; orders: string[]; state: Report } }
  | { silence: string }
  | { follow: string };
