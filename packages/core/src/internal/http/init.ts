// What rides on a request's `init`, beside fetch's own fields. Middleware that spreads `init` passes it all on, and
// fetch ignores it. The first three keys are global symbols, since a program can end up with two copies of this package.
import type { HeaderRecord } from './headers.ts';
import type { Trip } from './trip.ts';

/**
 * A list to which middleware adds the headers that it sets. The sender cannot see those otherwise, and needs them to
 * redact a reply that echoes one.
 */
export const ADDED_HEADERS: unique symbol = Symbol.for('hopwise.addedHeaders');

/**
 * How to wait for the user, as for a login, with the sender's deadline paused. With `null`, no user is waiting for this
 * request (a background stream, for example), so none may be asked.
 */
export const USER_INTERACTION: unique symbol = Symbol.for('hopwise.userInteraction');

/** What the outermost redirect follower shares with our layers below it. */
export const TRIP: unique symbol = Symbol.for('hopwise.trip');

/**
 * A connection's notes on the request, by which its layer under all middleware knows whose call it is sending. Only
 * that connection reads them, so their type is its own.
 */
export const REQUEST_STATES: unique symbol = Symbol('hopwise.requestStates');

/** Not on an `init`, but on a middleware of ours: it sends a request only through its `next`. */
export const OWN_MIDDLEWARE: unique symbol = Symbol.for('hopwise.middleware');

export type WaitForUser = <T>(answer: Promise<T>) => Promise<T>;

export interface HopwiseInit<State = unknown> extends RequestInit {
  [ADDED_HEADERS]?: HeaderRecord[];
  [USER_INTERACTION]?: WaitForUser | null;
  [TRIP]?: Trip;
  [REQUEST_STATES]?: readonly State[];
}
