// Generated from the Rust types by `make schemas`. Do not edit.

/**
 * Oldest first. It has no name or dish.
 */
export type PickupNumbers = { making: Array<string>, ready: Array<string>,
/**
 * The broker can be reached, so these are current.
 */
live: boolean, };
