// Generated from the Rust types by `make schemas`. Do not edit.

export type AnswerRow = { questions: Array<string>, answer: string,
/**
 * The performance that it comes from, if it is not in the sheet.
 */
scene: string | null, };

/**
 * One step.
 */
export type Cue = { role: string, to: string | null, is_action: boolean,
/**
 * The action, or the utterance set; empty for speech that has none.
 */
name: string,
/**
 * The words with their slots, or what an action was done to.
 */
text: string, attitude: string | null,
/**
 * An index into [`Script::events`].
 */
event: number | null, because: Array<number>, about: number | null,
/**
 * Seconds of quiet before it.
 */
after: number | null, failed: boolean, junk: boolean,
/**
 * Its tags are machine-made, and nobody has accepted them.
 */
suggested: boolean, notes: Array<string>, };

export type Doubt = { file: string, line: number, text: string, tagged: string, likelier: string, };

/**
 * The changes that need nothing back but the checks' report.
 */
export type Edit = { "answer": { was: string | null, questions: string, answer: string, } } | { "remove_answer": { question: string, } } | { "check": { turns: Array<string>, leads_to: string, } } | { "remove_check": OwnCheck } | { "alias": { dish: string, alias: string, } } | { "examples": { wordings: Array<string>, set: string, } } | { "sort": { lines: Array<Line>, set: string, } } | { "delete": { file: string, } } | { "mend": { file: string, version: string, text: string, } };

export type EventSummary = { name: string, phase: string | null, };

export type Insights = { nodes: Array<Node>,
/**
 * From one node to the next, and how often.
 */
edges: Array<[number, number, number]>,
/**
 * Runs of steps that are in no event, and in how many performances.
 */
sequences: Array<[Array<string>, number]>,
/**
 * Items that the same steps are about.
 */
objects: Array<Array<string>>,
/**
 * A word that the menu lacks, the item that the next step was about, and how often.
 */
words: Array<[string, string, number]>, doubts: Array<Doubt>,
/**
 * The performances that are least like the others, each with its typicality.
 */
atypical: Array<[string, number]>, };

/**
 * A spoken step. The page sends it back to put it into a set.
 */
export type Line = { file: string,
/**
 * Among the steps that are no junk.
 */
step: number, text: string, suggested: boolean, };

export type Mistake = { file: string, line: number, text: string, };

/**
 * A kind of event.
 */
export type Node = { name: string, phase: string | null, count: number,
/**
 * Where it usually begins, from 0 to 1.
 */
place: number, };

export type Overview = {
/**
 * Tells one folder's drafts from another's.
 */
folder: string, title: string, roles: Array<RoleSummary>, events: Array<EventSummary>, attitudes: Array<string>, items: Array<string>, performances: Array<PerformanceSummary>, answers: Array<AnswerRow>, checks: Array<OwnCheck>,
/**
 * The name and the wording of each step that a guest can say.
 */
steps: Array<[string, string]>,
/**
 * The latest first.
 */
changes: Array<SavedChange>,
/**
 * Their files were left out.
 */
mistakes: Array<Mistake>, };

/**
 * A row of the owner's `checks.csv`.
 */
export type OwnCheck = { line: number, words: string,
/**
 * A step's name, or words of the first option or of the reply.
 */
leads_to: string, never: string,
/**
 * What the guest says first.
 */
after: Array<string>, };

export type PerformanceSummary = { file: string, title: string,
/**
 * How many steps lack a set.
 */
untagged: number,
/**
 * How many steps have tags that nobody has accepted.
 */
suggested: number,
/**
 * It did not come with the program.
 */
is_own: boolean, };

export type Play = { "say": { role: string, words: string, } } | { "do": { role: string, action: string, thing: string, } } | { "undo": { role: string, } } | "discard";

/**
 * What one step is about.
 */
export type Referents = {
/**
 * Its slots.
 */
content: Array<string>,
/**
 * The items that it names, or else those last named in its event.
 */
referent: Array<string>, };

export type Refusal = { text: string, details: Array<string>,
/**
 * The name of the field that is wrong.
 */
field: string | null,
/**
 * The step that is wrong.
 */
step: number | null,
/**
 * The file has been changed by somebody else.
 */
is_conflict: boolean, };

/**
 * What a change does to the checks, in an owner's words.
 */
export type Report = { count: number,
/**
 * With any of these, the change must not go live.
 */
failures: Array<string>, changes: Array<string>,
/**
 * Checks that came with the change, and do not pass yet.
 */
not_yet: Array<string>, };

/**
 * `Replies` in `page/types.d.ts` has what comes back for each.
 */
export type Request = { "overview": Record<symbol, never> } | { "edit": Edit } | { "take_back": { number: number, } } | { "try": { turns: Array<string>, } } | { "unmet": Record<symbol, never> } | { "play": Play } | { "keep": { title: string, cast: string, } } | { "played": { title: string, cast: string, } } | { "open": { file: string, } } | { "open_text": { file: string, } } | { "save": { opened: [string, string] | null, script: Script, } } | { "suggest": { script: Script, } } | { "referents": { script: Script, } } | { "meanings": { role: string, } } | { "insights": Record<symbol, never> } | { "visits": Record<symbol, never> } | { "pull": { visit: string, } };

export type RoleSummary = { name: string, sets: Array<string>, actions: Array<string>, };

/**
 * A change that has gone live.
 */
export type Saved = { title: string,
/**
 * For taking it back. There is none if nothing had to be changed.
 */
number: number | null, report: Report, };

export type SavedChange = { number: number, title: string, time: string, };

export type Script = { title: string,
/**
 * Who wrote or played it.
 */
source: string,
/**
 * The name of each event. A name comes again for each event of its kind.
 */
events: Array<string>, cues: Array<Cue>,
/**
 * The comments after the last step.
 */
notes: Array<string>, };

/**
 * Words that the first option did not fit.
 */
export type Stumble = { heard: string, offered: string,
/**
 * `None` when the guest cancelled.
 */
chosen: string | null, };

/**
 * What came of the last of a guest's turns, with the first option taken each time.
 */
export type Trial = {
/**
 * The first option's words and act.
 */
option: string, act: string, sure: boolean,
/**
 * The next few options.
 */
others: Array<string>, replies: Array<string>,
/**
 * The dishes that are then on the order.
 */
order: Array<string>, placed: boolean,
/**
 * The owner's answer, if one was given.
 */
answer: string | null,
/**
 * The kiosk did not follow.
 */
is_miss: boolean,
/**
 * It did not follow, or could only call staff or make small talk.
 */
is_in_vain: boolean, why: Array<string>, };

/**
 * One turn of a real guest's, without their name.
 */
export type Unmet = { words: string, count: number,
/**
 * How often the options were cancelled.
 */
cancelled: number,
/**
 * The option that was taken instead of the first.
 */
meant: string | null,
/**
 * Words that may be a name for a dish.
 */
unknown: string | null, };

export type UtteranceSet = { name: string,
/**
 * The lines are in no set yet, and the name is machine-made.
 */
suggested: boolean, lines: Array<Line>, };

/**
 * A real visit, from the journal.
 */
export type Visit = { id: VisitId, began: string, stumbles: Array<Stumble>, taken_over: boolean, };

export type VisitId = string;
