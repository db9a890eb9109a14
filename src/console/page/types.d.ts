// Generated from the Rust types by `make schemas`. Do not edit.

/**
 * How much of an option the guest wants.
 */
export type Amount = "normal" | "none" | "light" | "extra";

/**
 * How an item or an option stands across the shop.
 */
export type Availability = { name: string, group: string,
/**
 * A kiosk that is online and has it on its menu. The page asks that one too, which says if it cannot be had.
 */
ask: DeviceId | null, kiosks: number, sold_out_at: number, };

export type BrokerLink = { connected: boolean | null, };

/**
 * A section that has changed, as `Fleet::render` wrote it. Its value is null if it is gone.
 */
export type Change = { "kind": "broker", id: null, value: BrokerLink, } | { "kind": "menu", id: null, value: Array<Availability>, } | { "kind": "figures", id: null, value: Figures, } | { "kind": "device", id: DeviceId, value: Device | null, } | { "kind": "tickets", id: DeviceId, value: Array<Ticket> | null, } | { "kind": "tabs", id: DeviceId, value: Array<ShownTab> | null, } | { "kind": "talk", id: DeviceId, value: Talk | null, };

export type CommandId = string;

export type CommandState = "accepted" | "running" | "blocked" | "finished" | "failed" | "cancelled" | "expired";

/**
 * A kiosk's answer to a control.
 */
export type ControlAnswer = { kiosk: DeviceId, id: string, ok: boolean, error: string | null, };

/**
 * A row of the Controls table in `docs/mqtt.md`.
 */
export type ControlRequest = { command: string, [field: string]: unknown };

/**
 * An ISO 4217 code. The default stands for a payload that names none.
 */
export type Currency = string;

/**
 * The fields that are not skipped go to the page.
 */
export type Device = { kind: string, host: string, online: boolean,
/**
 * When it went offline, if that was while we watched.
 */
lost: number | null,
/**
 * It is offline, so its alerts cannot be acknowledged, and staff have muted them.
 */
silenced: boolean, kiosk: KioskSummary | null, hold: LatestHold | null, };

/**
 * Names a kiosk or a robot. It is always safe as one segment of a topic or a path.
 */
export type DeviceId = string;

/**
 * Why the kiosk took a step.
 */
export type Explanation = { step: string, goal: string,
/**
 * The performance and its line.
 */
source: string | null, rejected: Array<Rival>, };

export type Figures = { hour: Summary,
/**
 * Each with how many minutes ago it was.
 */
minutes: Array<[number, Summary]>, };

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

export type FromPage = { follow: DeviceId, } | StaffRequest;

export type KioskSummary = { title: string, place: string,
/**
 * Each part's name and how it is.
 */
health: Array<[string, PartHealth]>, robot: DeviceId | null, has_terminal: boolean, prints_tickets: boolean, prints_receipts: boolean, unlisted_tabs: number, held: boolean, hold_confirmed: boolean,
/**
 * The page sends `visit` and `turn` back with a control, so that the kiosk can refuse a stale one.
 */
visit: string | null, turn: TurnId | null, serving: boolean, heard: string | null, said: string,
/**
 * The lines of the order, and the fields that the guest has given.
 */
order: Array<string>, allergies: Array<string>, taken_over: boolean, proposals: Array<ProposalView>, tasks: Array<Task>, alerts: Array<ShownAlert>, floor: FloorView | null, };

export type LatestHold = { held: boolean,
/**
 * We heard the robot answer this very hold.
 */
answered: boolean, };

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

export type OrderId = string;

export type OrderStage = "unanswered" | "received" | "ready" | "collected";

export type OrderState = "received" | "ready" | "collected" | "paid" | "void";

export type PartHealth = "starting" | "ok" | "simulated" | "away" | "absent";

export type PaymentId = string;

export type PaymentState = "waiting" | "unknown" | "paid" | "declined" | "cancelled";

/**
 * A till's word on a payment.
 */
export type PaymentStatus = { id: PaymentId, state: PaymentState,
/**
 * With `paid`: what was taken, without the tip. It is negative for a refund.
 */
amount?: Money, tip?: Money,
/**
 * Such as "cash" or "card".
 */
way?: string,
/**
 * The till's own name for the payment, by which it can refund it. Never a card's details.
 */
reference?: string,
/**
 * Which share of a split bill it pays, counted from 0.
 */
share?: number, reason?: string, };

/**
 * A step that the kiosk could take now.
 */
export type ProposalView = {
/**
 * Its utterance set or its call.
 */
act: string, step: string, text: string, goal: string, };

export type Remark = { "kind": "visit", place: string | null, } | { "kind": "heard", text: string, } | { "kind": "chosen", text: string, index: number, } | { "kind": "reply", text: string, } | { "kind": "decision" } & Explanation | { "kind": "message", to: string, text: string, } | { "kind": "alert", text: string, };

export type Rival = { step: string, critic: string, reason: string, };

export type Row = { order: OrderId, removed: number, added: boolean, made: boolean, id: string, item: string, quantity: number,
/**
 * Its options, parts and notes in words, such as "no onions".
 */
options: Array<string>, };

export type Sale = { visit: VisitId,
/**
 * The local time, such as "09:15".
 */
time: string, number: number, place: string, total: Money, due: Money, };

export type Sales = { currency: Currency,
/**
 * One sale for each visit, however often its order was changed.
 */
sold: Tally,
/**
 * At the menu's prices, so without any tax that is added. Free dishes are counted, and add no money.
 */
by_item: { [key in string]: Tally },
/**
 * By names such as "20%".
 */
by_rate: { [key in string]: Tally },
/**
 * By the local hour, from "00" to "23".
 */
by_hour: { [key in string]: Tally },
/**
 * By way of payment. These go by the day on which the money moved.
 */
payments: { [key in string]: Tally }, refunds: { [key in string]: Tally }, tips: { [key in string]: Tally },
/**
 * What the dishes that were made free, or were taken off, would have cost.
 */
free: Tally, voided: Tally,
/**
 * What is still to be paid, and to be given back, on these sales.
 */
unpaid: Tally, owed_back: Tally,
/**
 * The sales one by one, for a single day.
 */
bills: Array<Sale>, };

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

export type ShopSales = {
/**
 * One for each currency.
 */
reports: Array<Sales>,
/**
 * The kiosk that has each of their bills.
 */
kiosks: { [key in VisitId]: DeviceId },
/**
 * The kiosks whose sales are not in it, each with the reason.
 */
missing: { [key in DeviceId]: string }, };

export type ShownAlert = { id: string, kind: string, text: string, since: number,
/**
 * Where it is and whose, if the kiosk serves several tables.
 */
table: [string, VisitId | null] | null, };

export type ShownTab = { since: number,
/**
 * What staff have taken that the statement does not show yet.
 */
unheard: Money, visit: VisitId,
/**
 * How many entries the tab has. A control that names another revision is out of date.
 */
revision: number, place: string, number: number, name: string | null, opened_at: string, orders: Array<StatedOrder>,
/**
 * What is still wanted.
 */
lines: Array<StatedLine>, currency: Currency, total: Money,
/**
 * The tax within `total`.
 */
tax: Money,
/**
 * Payments less refunds, without tips.
 */
paid: Money,
/**
 * `total` less `paid`. It is negative when a refund is owed.
 */
due: Money,
/**
 * Something is due, or a line that has no price is unpaid.
 */
unpaid: boolean,
/**
 * The bill that the guest has been given, until it is paid.
 */
bill: null | null,
/**
 * What is due, as it has been split.
 */
shares: Array<Share>,
/**
 * The revision at which it was split.
 */
split_at: number | null, payments: Array<StatedPayment>,
/**
 * The latest request to a terminal, unless it was paid.
 */
request: StatedRequest | null,
/**
 * The id for the next payment at the counter.
 */
next_payment: PaymentId,
/**
 * Nothing is left to make, collect, pay or give back.
 */
settled: boolean, };

/**
 * What a page may ask for.
 */
export type StaffRequest = { "control": { kiosks: Array<DeviceId>, request: ControlRequest, } } | { "hold": { robots: Array<DeviceId>, held: boolean, } } | { "report": { kiosk: DeviceId, orders: Array<OrderId>, state: OrderState, } } | { "payment": { kiosk: DeviceId, status: PaymentStatus, } } | { "stock": { item: string, available: boolean, } } | { "silence": DeviceId } | { "forget": DeviceId };

export type StatedLine = { id: string, order: OrderId,
/**
 * The price of one.
 */
each: Money,
/**
 * How many of them staff have made free.
 */
free: number,
/**
 * For those that are not free.
 */
price: Money, takeaway: boolean, paid: boolean, item: string, quantity: number,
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

export type StatedOrder = { id: OrderId, state: OrderState | null,
/**
 * No kitchen hears of it until it is paid for.
 */
waits_for_payment: boolean, };

export type StatedPayment = { id: PaymentId,
/**
 * It is negative for a refund.
 */
amount: Money, tip: Money, way: string,
/**
 * What its terminal can still give back. Only a payment with no terminal has `None`, and can be undone.
 */
refundable: Money | null, };

export type StatedRequest = { id: PaymentId, amount: Money, state: PaymentState,
/**
 * The till has been asked to cancel it.
 */
withdrawn: boolean, reason: string | null, };

export type Summary = { turns: number, median_ms: number | null, p95_ms: number | null,
/**
 * How often the first, second, third and any later option was chosen.
 */
chosen: Array<number>, };

export type TableStage = "free" | "seated" | "ordering" | "waiting" | "eating" | "paying" | "leaving";

export type TableView = { place: string, position: [number, number], visit: VisitId, stage: TableStage,
/**
 * What it has waited longest for, and how many seconds, in steps of 5.
 */
need: Need | null, waited: number, };

/**
 * Remarks are numbered, so that a page keeps those that it has drawn.
 */
export type Talk = Array<[number, Remark]>;

export type Tally = { count: number, total: Money,
/**
 * The tax within `total`, where it is known.
 */
tax: Money, };

export type Task = { id: CommandId, text: string, state: CommandState | null, reason: string | null, unknown: boolean, cancelling: boolean, };

export type Ticket = {
/**
 * The order and its amendments. A report by staff covers each of these that their page showed.
 */
orders: Array<OrderId>,
/**
 * Those of `orders` that nobody has answered.
 */
unanswered: Array<OrderId>,
/**
 * Those of `orders` that wait for staff.
 */
waiting: Array<OrderId>, visit: VisitId, stage: OrderStage,
/**
 * All of it has been taken off.
 */
cancelled: boolean, billed: boolean, paid: boolean, changed: boolean,
/**
 * It amends an order that is not on this ticket.
 */
is_amendment: boolean, since: number,
/**
 * When its latest change came.
 */
changed_at: number, number: string | null, place: string, name: string | null, takeaway: boolean | null, rows: Array<Row>, notes: Array<string>, allergies: Array<string>, total: Money, currency: Currency, };

/**
 * Numbers one list of options. It never repeats in the life of a kiosk.
 */
export type TurnId = number;

/**
 * From the console to the page. Times are milliseconds on the console's own steady clock.
 */
export type Update = { now: number, answer: ControlAnswer | null, changes: Array<Change>, };

export type VisitId = string;
