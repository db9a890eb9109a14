// What the kiosk and its page say to each other. The Rust side is src/web/screen.rs and src/visit/io.rs.

export interface NamedLine {
  item: string;
  quantity: number;
  options: { name: string; amount: "normal" | "none" | "light" | "extra" }[];
}

export interface Line extends NamedLine {
  price: number;
  stage: string | null;
  can_change: boolean;
  clashes: string[];
  unchecked: boolean;
  held_back: boolean;
}

export interface Option {
  text: string;
  places: boolean;
}

export interface View {
  visit: string;
  started: boolean;
  ended: boolean;
  parted: boolean;
  can_clear: boolean;
  ending_soon: boolean;
  said: string[];
  heard: string | null;
  turn: number;
  options: Option[];
  proceeds_in_ms: number | null;
  struggling: boolean;
  order: Line[];
  removals: NamedLine[];
  total: number | null;
  currency: string;
  number: number | null;
  name: string | null;
  takeaway: boolean | null;
  allergies: string[];
  notes: string[];
  robot: string | null;
  held: boolean;
  staff_called: boolean;
  staff_unreachable: boolean;
  help_coming: boolean;
}

export type Part = "starting" | "ok" | "simulated" | "absent" | "away";

export interface Screen {
  title: string;
  place: string;
  view: View;
  listening: "off" | "ready" | "hearing" | "speaking";
  press_to_talk: boolean;
  volume: number;
  robot_progress: "accepted" | "running" | "blocked" | null;
  hold_confirmed: boolean;
  health: Record<"microphone" | "speaker" | "broker" | "robot" | "kitchen" | "journal", Part>;
}

export interface Dish {
  slug: string;
  name: string;
  group: string;
  price: number | null;
  description: string;
  allergens: string[] | null;
  available: boolean;
}

export interface Choice extends Dish {
  pick: "any" | "one" | "required";
  /** The places in the menu's `items` of those that take it. */
  items: number[];
}

export interface Menu {
  items: Dish[];
  options: Choice[];
  allergens: string[];
}

export type Update = { menu: Menu } | { screen: Screen } | { level: number } | { notice: string };

export type Gesture =
  | { say: string }
  | { choose: number }
  | { pick: string }
  | { allergy: string }
  | { line: { old: NamedLine | null; new: NamedLine | null } }
  | { volume: number }
  | { talk: boolean }
  | { press: "screen" | "cancel" | "stop" | "call_staff" | "carry_on" | "next_guest" };

export type Send = (gesture: Gesture) => void;
