import { compose, type Middleware, type Next } from '@hopwise/core';
import { InFlight } from '@hopwise/core/internal';
import {
  acceptRequest,
  displayUrl,
  type HeaderRecord,
  handOn,
  OWN_MIDDLEWARE,
  parseHttpUrl,
  REQUEST_STATES,
  TRIP,
  type Trip,
  USER_INTERACTION,
  withHeaders,
} from '@hopwise/core/internal/http';
import { originHeaders } from '@hopwise/origin-headers';
import { followRedirects } from '@hopwise/redirects';
import type { Attempt } from '../call/attempt.ts';
import type { UrlOptions } from '../options.ts';
import { withoutTraceMeta } from '../session/tracing.ts';
import type { CookieJar } from './cookie-jar.ts';
import { classifyNetworkFailure } from './network-failure.ts';
import { recordingFetch, verdictOn } from './recording-fetch.ts';
import {
  type HttpRequest,
  type HttpRequestState,
  type Route,
  restoreInit,
  type StatefulInit,
} from './request-state.ts';

/** A response, and how it was reached. */
export interface Reply extends Route {
  response: Response;
  /** The media type, in lower case. */
  type: string | undefined;
}

/** {@link Endpoint.send}, with the cookies of one session. */
export type SendHttp = (attempt: Attempt, request: HttpRequest) => Promise<Reply>;

/** The server's URL, and the way to it: follower, per-hop headers, `middleware`, `headers`, the caller's `fetch`. */
export class Endpoint {
  readonly #url: string;
  readonly #origin: string;
  readonly #fetch: Next;
  readonly #inFlight = new InFlight<HttpRequestState>();

  constructor({ url, headers, middleware = [], fetch }: UrlOptions) {
    ({ href: this.#url, origin: this.#origin } = parseHttpUrl(url));
    /** Stands before each middleware, and after the last. */
    const before = (wrap?: object) => (next: Next) =>
      acceptRequest((target, given?: StatefulInit) => {
        const init = given?.[REQUEST_STATES] ? given : restoreInit(this.#inFlight.values(), target, given);
        const isForeign = wrap !== undefined && !(OWN_MIDDLEWARE in wrap);
        for (const { attempt } of init[REQUEST_STATES] ?? []) attempt.isOutOfSight = isForeign;
        return next(target, init);
      });
    this.#fetch = compose(
      followRedirects(),
      (inner) => {
        const next = handOn(inner);
        return (target, init) => this.#sendHop(next, String(target), init as StatefulInit);
      },
      ...middleware.flatMap((wrap) => [before(wrap), wrap]),
      before(),
      ...(headers === undefined ? [] : [this.#addHeaders(originHeaders({ url, headers }))]),
    )(recordingFetch(fetch));
  }

  /** @throws an `AttemptError` when the network fails, and whatever middleware or a header function throws. */
  async send(attempt: Attempt, request: HttpRequest, cookies: CookieJar): Promise<Reply> {
    const { call } = attempt;
    const { url = this.#url, method, headers, body, signal = call.signal } = request;
    const state: HttpRequestState = {
      attempt,
      request,
      cookies,
      signal,
      url,
      hops: [],
      isOriginal: true,
      wasMoved: false,
      awayTrip: undefined,
      lastStatus: undefined,
      fetchedStatus: undefined,
      networkError: undefined,
    };
    // With every field that is set later already here, V8 copies it several times faster.
    const init: StatefulInit = {
      method,
      headers,
      body,
      signal,
      redirect: 'follow',
      [USER_INTERACTION]: call.waitForUser,
      [REQUEST_STATES]: [state],
    };
    this.#inFlight.set(state, state);
    try {
      const response = await this.#fetch(url, init);
      const { url: from, hops, isOriginal, wasMoved } = state;
      return { response, type: mediaType(response), url: from, hops, isOriginal, wasMoved };
    } catch (error) {
      signal.throwIfAborted();
      throw error && error === state.networkError ? classifyNetworkFailure(error, state.url, call) : error;
    } finally {
      this.#inFlight.delete(state);
      if (!signal.aborted) attempt.isOutOfSight = false;
    }
  }

  /** The header function has run once already, to tell who calls. That answer serves the call's first request. */
  #addHeaders(configured: Middleware): (next: Next) => Next {
    return (next) => {
      const ask = configured(next);
      return (target, init: StatefulInit = {}) => {
        const states = init[REQUEST_STATES];
        const identity = states?.length === 1 ? states[0]?.attempt.call.identity : undefined;
        const known = identity?.unusedHeaders;
        if (identity) identity.unusedHeaders = undefined;
        if (!known || target !== this.#url || init.method !== 'POST') return ask(target, init);
        return next(target, withHeaders(init, known));
      };
    };
  }

  async #sendHop(next: Next, url: string, init: StatefulInit): Promise<Response> {
    const state = init[REQUEST_STATES]?.[0] as HttpRequestState;
    const { attempt, lastStatus } = state;
    if (lastStatus) {
      const { emit } = attempt.call.settings;
      emit({ type: 'redirect', from: displayUrl(state.url), to: displayUrl(url), status: lastStatus });
      if (state.isOriginal && init.method !== state.request.method) {
        state.isOriginal = false;
        state.wasMoved = lastStatus !== 303;
      }
    }
    state.url = url;
    state.hops.push(url);
    state.fetchedStatus = undefined;

    const trip = init[TRIP] as Trip;
    const origin = url === this.#url ? this.#origin : new URL(url).origin;
    // A request can also start on another origin: an HTTP+SSE server that has moved gets its POSTs directly.
    trip.isAway = origin !== this.#origin;
    state.awayTrip = trip.isAway ? trip : undefined;
    const hop = { ...init, headers: headersFor(origin, trip, state) };
    if (trip.isAway && typeof hop.body === 'string') hop.body = withoutTraceMeta(hop.body, attempt);
    const response = await next(url, hop);
    state.lastStatus = response.status;
    // Middleware has answered by itself, perhaps from a request that we did not see.
    if (response.status !== state.fetchedStatus) {
      const send = attempt.recordSend();
      send.verdict = await verdictOn(response, { send: next, url, init: hop }, [state]);
    }
    return response;
  }
}

/** Returns only those of a request's headers that `origin` may see. */
function headersFor(origin: string, trip: Trip, { attempt, request, isOriginal }: HttpRequestState): HeaderRecord {
  const { session, lastEventId } = request;
  const headers: HeaderRecord = trip.isAway
    ? Object.fromEntries(Object.entries(request.headers).filter(([name]) => trip.mayLeave(name)))
    : Object.assign({}, attempt.traceContext, attempt.call.headers, request.headers);
  if (!isOriginal) delete headers['content-type'];
  if (session?.origin === origin) headers['mcp-session-id'] = session.id;
  // An event id often has the session id in it.
  if (lastEventId && (session?.origin ?? origin) === origin) headers['last-event-id'] = lastEventId;
  return headers;
}

/** A comma ends it too, since a proxy can repeat the header. */
function mediaType({ headers }: Response): string | undefined {
  const type = headers.get('content-type');
  if (type === 'application/json' || type === 'text/event-stream') return type;
  return type?.split(/[;,]/, 1)[0]?.trim().toLowerCase() || undefined;
}

export function isEventStream({ response, type }: Reply): boolean {
  return response.ok && type === 'text/event-stream';
}
