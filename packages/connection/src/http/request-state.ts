import { type HopwiseInit, REQUEST_STATES, TRIP, type Trip, USER_INTERACTION } from '@hopwise/core/internal/http';
import type { Attempt } from '../call/attempt.ts';
import type { CookieJar } from './cookie-jar.ts';

/** A session id, and the one origin that may see it. */
export interface SessionId {
  id: string;
  origin: string;
}

export interface HttpRequest {
  /** Default: the configured `url`. */
  url?: string;
  method: string;
  /** The protocol's own, with lower-case names. */
  headers: Record<string, string>;
  body?: string;
  session?: SessionId;
  lastEventId?: string;
  /** Default: the call's. */
  signal?: AbortSignal;
}

/** How a response was reached. */
export interface Route {
  /** Where it came from. */
  url: string;
  /** Every URL on the way, the last included. */
  hops: string[];
  /** Whether it answers the request as we sent it, and not a GET that a redirect made of it. */
  isOriginal: boolean;
  /** Whether a 301 or 302 turned the POST into a GET. */
  wasMoved: boolean;
}

/** One request on its way down through the middleware. */
export interface HttpRequestState extends Route {
  attempt: Attempt;
  request: HttpRequest;
  cookies: CookieJar;
  signal: AbortSignal;
  /** Set while a hop is off the origin. */
  awayTrip: Trip | undefined;
  /** The status of the last hop, as the middleware returned it. */
  lastStatus: number | undefined;
  /** The status that `fetch` last returned during this hop. */
  fetchedStatus: number | undefined;
  /** What `fetch` threw, to tell it from what middleware throws. */
  networkError: unknown;
}

/** Middleware keeps the states by spreading `init`. There is one, unless `restoreInit` could not tell which. */
export type StatefulInit = HopwiseInit<HttpRequestState>;

/**
 * Restores our fields on an `init` that middleware has built anew, by finding the request that it was made from.
 * If it could be any of several, it counts as each of them. One that matches none is the middleware's own request.
 */
export function restoreInit(inFlight: HttpRequestState[], url: string | URL, init: RequestInit = {}): StatefulInit {
  const method = init.method?.toUpperCase() ?? 'GET';
  const candidates = inFlight.filter(({ request, isOriginal }) => method === (isOriginal ? request.method : 'GET'));
  const states = [
    candidates.filter(({ request }) => request.body !== undefined && request.body === init.body),
    candidates.filter(({ signal }) => signal === init.signal),
    candidates.filter((state) => state.url === String(url)),
  ].find((matches) => matches.length > 0);
  if (!states) return init;

  const only = states.length === 1 ? states[0] : undefined;
  return {
    ...init,
    // Middleware that rebuilds only some requests, such as its retries, has passed the follower's check.
    ...(only ? { [TRIP]: only.awayTrip } : headersThatMayLeave(states, init)),
    signal: init.signal ?? only?.signal,
    // Otherwise a later layer would follow a redirect, and take this origin's headers along.
    redirect: 'manual',
    [USER_INTERACTION]: only?.attempt.call.waitForUser ?? null,
    [REQUEST_STATES]: states,
  };
}

/** With no one trip to take off what middleware has added, only the protocol's own headers go to another origin. */
function headersThatMayLeave(states: readonly HttpRequestState[], init: RequestInit): RequestInit | undefined {
  const trip = states.find(({ awayTrip }) => awayTrip)?.awayTrip;
  const mayLeave = ([name]: [string, string]): boolean => name === 'mcp-session-id' || Boolean(trip?.mayLeave(name));
  return trip && { headers: [...new Headers(init.headers)].filter(mayLeave) };
}
