// Our layers are mixed with other people's, which may add a credential to any request that passes them. So each of ours
// calls `takeOver` where a hop comes in, and sends through `handOn`. What changed between the two is someone else's.
import type { Next } from '../../compose.ts';
import { type HopwiseInit, REQUEST_STATES, TRIP } from './init.ts';
import { sendOnce } from './resend.ts';

/** https://fetch.spec.whatwg.org/#redirect-status */
export const REDIRECT_STATUSES: readonly number[] = [301, 302, 303, 307, 308];

/** One request, across its hops. `@hopwise/redirects` has the rules. */
export interface Trip {
  /** Whether this hop is off the request's origin. */
  isAway: boolean;
  /** Tells whether a header of the request's own may go to another origin. */
  mayLeave(name: string): boolean;
  /** Adds the options of a follower that the request passes. */
  obey(options: object): void;
  /** Notes what one of our layers passes on, and whether nobody else can add to it any more. */
  noteSent(url: string | URL, init: RequestInit, isFinal: boolean): void;
  /** Undoes what has been added since. @throws `REDIRECT_REFUSED` for a changed URL. */
  undoAdditions(url: string | URL, init: RequestInit): RequestInit;
}

/** Returns the `init` that one of our layers may go on with. */
export function takeOver(url: string | URL, init: HopwiseInit | undefined): RequestInit | undefined {
  const trip = init?.[TRIP];
  return trip?.isAway ? trip.undoAdditions(url, init as RequestInit) : init;
}

/**
 * Wraps what one of our layers sends through.
 * @param isFinal Whether `next` adds nothing. The global fetch is compared now and later, since a mock may replace it.
 */
export function handOn(next: Next, isFinal: boolean = next === globalThis.fetch): Next {
  return (url, init?: HopwiseInit) => {
    init?.[TRIP]?.noteSent(url, init, isFinal || next === globalThis.fetch);
    // A connection has a layer under all middleware, which sees to this. Otherwise any layer of ours may be the last.
    return init?.[REQUEST_STATES] ? next(url, init) : sendOnce(next, url, init);
  };
}
