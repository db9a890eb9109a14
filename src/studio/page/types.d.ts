// Pairs the studio's requests with their replies. The Rust side is `Request` in src/studio/desk.rs.

import type {
  Insights,
  Overview,
  Referents,
  Request,
  Saved,
  Script,
  Trial,
  Unmet,
  UtteranceSet,
  Visit,
} from "./generated.js";

export type * from "./generated.js";

export type Details<Name extends keyof Replies> = Extract<Request, Record<Name, unknown>>[Name];

export interface Replies {
  overview: Overview;
  edit: Saved;
  take_back: Saved;
  try: Trial;
  unmet: Unmet[][];
  play: null;
  keep: [Saved, file: string | null];
  played: Script;
  open: [Script, version: string];
  open_text: [text: string, version: string];
  save: [Saved, file: string, version: string];
  suggest: Script;
  referents: Referents[];
  meanings: UtteranceSet[];
  insights: Insights;
  visits: Visit[];
  pull: Script;
}
