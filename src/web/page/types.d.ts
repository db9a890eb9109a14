// Generated from the Rust types by `make schemas`. Do not edit.

/**
 * How much of an option the guest wants.
 */
export type Amount = "normal" | "none" | "light" | "extra";

export type Button = "screen" | "cancel" | "stop" | "call_staff" | "carry_on" | "next_guest";

export type CommandState = "accepted" | "running" | "blocked" | "finished" | "failed" | "cancelled" | "expired";

/**
 * An ISO 4217 code. The default stands for a payload that names none.
 */
export type Currency = string;

/**
 * One of a party, and what they are allergic to.
 */
export type Diner = {
/**
 * As in a line's `diner`.
 */
name: string, allergies: Array<string>, };

/**
 * A floor of simulated guests, for a person to try.
 */
export type DiningRoom = { floor: FloorView,
/**
 * The table that the person plays.
 */
played: string | null, };

/**
 * A field and its value, in words.
 */
export type FieldView = { label: string, value: string, };

export type FloorView = {
/**
 * The table at which the robot stands.
 */
at: string | null,
/**
 * Where it is driving to.
 */
heading: string | null,
/**
 * Why it went there.
 */
why: string,
/**
 * In metres, as each table's position is.
 */
kitchen: [number, number], tables: Array<TableView>, };

export type Gesture = { "say": string } | { "choose": number } | { "pick": string } | { "allergy": string } | { "line": { old: NamedLine | null, new: NamedLine | null, } } | { "volume": number } | { "play": string } | { "talk": boolean } | { "press": Button };

export type Health = { microphone: PartHealth, speaker: PartHealth, broker: PartHealth, robot: PartHealth, kitchen: PartHealth, journal: PartHealth, };

export type LineView = { price: Money,
/**
 * `None` until the line is sent; then the scenario's word, such as "ordered" or "served".
 */
stage: string | null, paid: boolean,
/**
 * How many of them staff have made free.
 */
free: number, can_change: boolean,
/**
 * Each clash with a stated allergy, such as "milk in the latte".
 */
clashes: Array<string>,
/**
 * An allergy was stated, and the menu does not give this line's allergens.
 */
unchecked: boolean,
/**
 * It is ready, and the robot leaves it until staff let it be served.
 */
held_back: boolean, item: string, quantity: number,
/**
 * Only what differs from what the dish comes with.
 */
options: Array<NamedOption>,
/**
 * Every dish of one set meal, fixed or chosen.
 */
parts?: Array<NamedLine>,
/**
 * For whoever makes it, in the guest's words.
 */
notes?: Array<string>,
/**
 * Whose it is, where the guest has said: "guest" for the speaker, or a word such as "daughter".
 */
diner?: string, };

export type Listening = "off" | "ready" | "hearing" | "speaking";

/**
 * Its allergens are those of all that it comes with.
 */
export type MenuItemView = { comes_with: Array<string>, parts: Array<PartView>, upcharge: Money, name: string,
/**
 * What its picture is called.
 */
slug: string, group: string, price: Money | null, description: string, allergens: Array<string> | null, diets: Array<string>,
/**
 * When it is served, if that is not now.
 */
served: string | null, available: boolean, };

export type MenuOptionView = { pick: Pick,
/**
 * Whether a set meal's part must choose it too, where `pick` calls for a choice.
 */
is_asked_of_part: boolean,
/**
 * The items that take it, as indices into the menu's `items`, and the groups whose items all do.
 */
items: Array<number>, groups: Array<string>, name: string,
/**
 * What its picture is called.
 */
slug: string, group: string, price: Money | null, description: string, allergens: Array<string> | null, diets: Array<string>,
/**
 * When it is served, if that is not now.
 */
served: string | null, available: boolean, };

export type MenuView = { items: Array<MenuItemView>, options: Array<MenuOptionView>,
/**
 * What a guest can tap as an allergy: the usual ones, and any other that the menu lists.
 */
allergens: Array<string>, };

/**
 * An amount in hundredths of a currency's main unit.
 */
export type Money = number;

/**
 * A line as other programs see it, spelled as the menu spells it.
 */
export type NamedLine = { item: string, quantity: number,
/**
 * Only what differs from what the dish comes with.
 */
options: Array<NamedOption>,
/**
 * Every dish of one set meal, fixed or chosen.
 */
parts?: Array<NamedLine>,
/**
 * For whoever makes it, in the guest's words.
 */
notes?: Array<string>,
/**
 * Whose it is, where the guest has said: "guest" for the speaker, or a word such as "daughter".
 */
diner?: string, };

export type NamedOption = { name: string, amount: Amount,
/**
 * How many portions are added, where that is more than one.
 */
count?: number, };

/**
 * Why a table wants the robot.
 */
export type Need = "greeting" | "call" | "order" | "food" | "delivery" | "news" | "check";

/**
 * One thing that the guest may have meant.
 */
export type OptionView = { text: string, act: string,
/**
 * Choosing it sends the order.
 */
places: boolean,
/**
 * The order after choosing it.
 */
order: Array<NamedLine>, };

export type PartHealth = "starting" | "ok" | "simulated" | "away" | "absent";

export type PartView = {
/**
 * The group to choose from. A fixed part has none.
 */
group: string | null, usual: string | null, };

export type Pick = { least: number, most: number | null, };

/**
 * A step that the kiosk could take now.
 */
export type ProposalView = {
/**
 * Its utterance set or its call.
 */
act: string, step: string, text: string, goal: string, };

/**
 * Everything that the page shows, but for the menu and the microphone's level.
 */
export type Screen = { title: string, place: string, view: View, listening: Listening, press_to_talk: boolean,
/**
 * From 0, the quietest, to 3.
 */
volume: number,
/**
 * The robot's latest result for what it is doing for this kiosk.
 */
robot_progress: CommandState | null,
/**
 * The robot has answered the latest stop or release.
 */
hold_confirmed: boolean, health: Health,
/**
 * Where a robot that serves several tables is driving to.
 */
heading?: string, dining_room?: DiningRoom, };

/**
 * One person's part of a split bill.
 */
export type Share = {
/**
 * Whose it is, where it was split by diner.
 */
diner: string | null,
/**
 * The dishes that it pays for. An even share names none.
 */
items: Array<string>, amount: Money, paid: boolean, };

export type TableStage = "free" | "seated" | "ordering" | "waiting" | "eating" | "paying" | "leaving";

export type TableView = { place: string, position: [number, number], visit: VisitId, stage: TableStage,
/**
 * What it has waited longest for, and how many seconds, in steps of 5.
 */
need: Need | null, waited: number, };

/**
 * Numbers one list of options. It never repeats in the life of a kiosk.
 */
export type TurnId = number;

/**
 * From the kiosk to the page.
 */
export type Update = { "menu": MenuView } | { "screen": Screen } | { "level": number } | { "notice": string } | { "price": Money };

/**
 * Everything that a screen shows of a visit.
 */
export type View = { visit: VisitId,
/**
 * False until someone has said or done something.
 */
started: boolean, ended: boolean,
/**
 * The goodbye has been said, so the next touch or word begins a new visit.
 */
parted: boolean,
/**
 * A visit has begun and nothing is still to be served, so a guest may clear it.
 */
can_clear: boolean,
/**
 * Nobody seems to be there, and the visit ends in a few seconds unless someone is.
 */
ending_soon: boolean,
/**
 * What the kiosk has said since the guest's last step; before the visit starts, its invitation.
 */
said: Array<string>,
/**
 * The words that the options answer.
 */
heard: string | null, turn: TurnId,
/**
 * Best first. Without words, they are what could be said now.
 */
options: Array<OptionView>, sure: boolean,
/**
 * When the first option goes ahead by itself: milliseconds from the last input.
 */
proceeds_in_ms: number | null,
/**
 * The guest has been misunderstood twice running, so the menu should open.
 */
struggling: boolean, order: Array<LineView>,
/**
 * Sent lines that the guest wants taken off, and has yet to confirm.
 */
removals: Array<NamedLine>,
/**
 * `None` when the menu has no prices.
 */
total: Money | null,
/**
 * The tax within `total`.
 */
tax: Money,
/**
 * What has been paid of `total`, and what is left. That is negative when a refund is owed.
 */
paid: Money, due: Money,
/**
 * How the bill has been split.
 */
shares: Array<Share>, currency: Currency,
/**
 * The pick-up number, in a scenario that tells guests theirs.
 */
number: number | null, name: string | null, takeaway: boolean | null, allergies: Array<string>,
/**
 * Whose those are, where one is a companion's.
 */
diners: Array<Diner>,
/**
 * The kiosk has asked for a name.
 */
wants_name: boolean,
/**
 * The most of one dish that a line may have.
 */
most_of_one: number, notes: Array<string>,
/**
 * The values that the guest has given.
 */
fields: Array<FieldView>,
/**
 * The scenario has nothing to order.
 */
has_no_menu: boolean,
/**
 * Its commands go to a service, and none to a robot.
 */
is_service: boolean,
/**
 * What the robot is doing, in the scenario's words.
 */
robot: string | null, held: boolean,
/**
 * The robot that carries the kiosk stands at no table, so it takes nothing but a stop.
 */
is_between_tables: boolean, staff_called: boolean,
/**
 * Staff are needed, and no call can get through.
 */
staff_unreachable: boolean, help_coming: boolean,
/**
 * Staff play the kiosk's role, by choosing among `proposals`.
 */
taken_over: boolean, proposals: Array<ProposalView>, };

export type VisitId = string;

export type Send = (gesture: Gesture) => void;
