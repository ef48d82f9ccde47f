import { compose, isHopwiseError, type Next } from '@hopwise/core';
import { displayUrl, type InteractiveInit, parseHttpUrl, USER_INTERACTION } from '@hopwise/core/internal';
import { originHeaders } from '@hopwise/origin-headers';
import { followRedirects } from '@hopwise/redirects';
import type { Attempt } from '../call/attempt.ts';
import type { UrlOptions } from '../options.ts';
import type { Settings } from '../settings.ts';
import { classifyNetworkFailure, wasNeverSent } from './network-failure.ts';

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

/** A response, and how it was reached. */
export interface Reply {
  response: Response;
  /** The media type, if the status is 2xx. */
  type: string | undefined;
  /** Where it came from. */
  url: string;
  /** Every URL on the way, the last included. */
  hops: string[];
  /** Whether it answers the request as we sent it, and not a GET that a redirect made of it. */
  isOriginal: boolean;
  /** Whether a 301 or 302 turned the POST into a GET. */
  wasMoved: boolean;
}

/** One request on its way down through the middleware, which keeps it by spreading `init`. */
interface HttpRequestState extends Pick<Reply, 'url' | 'hops' | 'isOriginal' | 'wasMoved'> {
  attempt: Attempt;
  request: HttpRequest;
  lastStatus?: number;
  /** What `fetch` threw, to tell it from what middleware throws. */
  networkError?: unknown;
}

/** Like a 5xx, these can come after the work: a timeout, a conflict, a failed backend, and three that proxies invent. */
const CAN_FOLLOW_THE_WORK = [408, 409, 424, 444, 460, 499];

const STATE = Symbol('hopwise.requestState');
type StatefulInit = InteractiveInit & { [STATE]?: HttpRequestState };

/** The server's URL, and the way to it: follower, per-hop headers, `middleware`, `headers`, the caller's `fetch`. */
export class Endpoint {
  readonly #url: string;
  readonly #origin: string;
  readonly #settings: Settings;
  readonly #fetch: Next;

  constructor({ url, headers, middleware = [], fetch: send }: UrlOptions, settings: Settings) {
    ({ href: this.#url, origin: this.#origin } = parseHttpUrl(url));
    this.#settings = settings;
    this.#fetch = compose(
      followRedirects(),
      (next) => (target, init) => this.#sendHop(next, String(target), init as Required<StatefulInit>),
      ...middleware,
      ...(headers === undefined ? [] : [originHeaders({ url, headers })]),
    )((target, init) => recordSend(send ?? fetch, target, init));
  }

  /** @throws an `AttemptError` when the network fails, and whatever middleware or a header function throws. */
  async send(attempt: Attempt, request: HttpRequest): Promise<Reply> {
    const { call } = attempt;
    const { url = this.#url, method, headers, body, signal = call.signal } = request;
    const state: HttpRequestState = { attempt, request, url, hops: [], isOriginal: true, wasMoved: false };
    // With every field that is set later already here, V8 copies it several times faster.
    const init: StatefulInit = {
      method,
      headers,
      body,
      signal,
      redirect: 'follow',
      [USER_INTERACTION]: call.waitForUser,
      [STATE]: state,
    };
    try {
      const response = await this.#fetch(url, init);
      const { url: from, hops, isOriginal, wasMoved } = state;
      return { response, type: response.ok ? mediaType(response) : undefined, url: from, hops, isOriginal, wasMoved };
    } catch (error) {
      signal.throwIfAborted();
      throw error === state.networkError ? classifyNetworkFailure(error, state.url, call) : error;
    }
  }

  /** Gives each hop the headers that its origin may see. */
  async #sendHop(next: Next, url: string, init: Required<StatefulInit>): Promise<Response> {
    const state = init[STATE];
    const { attempt, request, hops, lastStatus } = state;
    const from = state.url;
    state.url = url;
    hops.push(url);
    if (lastStatus) {
      this.#settings.emit({ type: 'redirect', from: displayUrl(from), to: displayUrl(url), status: lastStatus });
      if (state.isOriginal && init.method !== request.method) {
        state.isOriginal = false;
        state.wasMoved = lastStatus !== 303;
      }
    }

    const origin = url === this.#url ? this.#origin : new URL(url).origin;
    const { session, lastEventId } = request;
    const headers: Record<string, string> = {};
    if (origin === this.#origin) Object.assign(headers, attempt.traceContext, attempt.call.headers);
    Object.assign(headers, request.headers);
    if (!state.isOriginal) delete headers['content-type'];
    if (session?.origin === origin) headers['mcp-session-id'] = session.id;
    // An event id often has the session id in it.
    if (lastEventId && (session?.origin ?? origin) === origin) headers['last-event-id'] = lastEventId;

    const response = await next(url, { ...init, headers });
    state.lastStatus = response.status;
    // Middleware can answer by itself, or send a request with an `init` of its own.
    if (!attempt.mayHaveRun && !provesNotExecuted(response)) attempt.recordSend();
    return response;
  }
}

/** Sits under all middleware, and so sees each real request: what it carried, and whether it can have had an effect. */
async function recordSend(send: Next, url: string | URL, init: StatefulInit = {}): Promise<Response> {
  const state = init[STATE];
  if (!state) return send(url, init);
  const { attempt } = state;
  init.signal?.throwIfAborted();
  attempt.call.sent.push({ url, headers: init.headers });

  attempt.recordSend();
  try {
    const response = await send(url, init);
    if (provesNotExecuted(response)) attempt.recordNotExecuted();
    return response;
  } catch (error) {
    // A `fetch` that is made of our own middleware throws a Hopwise error only for a request that did not run.
    if (!isHopwiseError(error)) state.networkError = error;
    if (isHopwiseError(error) || wasNeverSent(error)) attempt.recordNotExecuted();
    throw error;
  }
}

/** Tells whether a response proves that the request did not run. If `fetch` followed redirects itself, none does. */
function provesNotExecuted({ status, redirected }: Response): boolean {
  if (redirected || CAN_FOLLOW_THE_WORK.includes(status)) return false;
  return status === 307 || status === 308 || (status >= 400 && status < 500);
}

export function mediaType({ headers }: Response): string | undefined {
  return headers.get('content-type')?.split(';')[0]?.trim().toLowerCase();
}
