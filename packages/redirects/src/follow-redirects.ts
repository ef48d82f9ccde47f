import type { Middleware } from '@hopwise/core';
import { abortable, checkOptions, type Rules } from '@hopwise/core/internal';
import { acceptRequest, discardBody } from '@hopwise/core/internal/http';
import { nextInit, nextUrl, redirectError } from './next-request.ts';
import { noteSession, type SessionOrigins, withSession } from './session-origins.ts';

/** A redirect that is about to be followed. */
export interface Hop {
  from: URL;
  to: URL;
  /** The status of the response that asked for it. */
  status: number;
  /** The method that `to` will be sent. */
  method: string;
}

/** Options of {@link followRedirects}. */
export interface FollowRedirectsOptions {
  /** How many redirects one request may follow. Default: 20. */
  maxHops?: number;
  /** Headers to drop on leaving an origin, beside `Authorization`, `Cookie`, `Proxy-Authorization` and `Host`. */
  sensitiveHeaders?: readonly string[];
  /** Sees each redirect before it is followed. Throw to refuse it: the request fails with that error. */
  onHop?: (hop: Hop) => unknown;
}

const RULES: Rules<FollowRedirectsOptions> = {
  maxHops: ['a whole number, 0 or more', (value) => Number.isInteger(value) && (value as number) >= 0],
  sensitiveHeaders: ['a list of names', Array.isArray],
  onHop: 'function',
};

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const CREDENTIAL_HEADERS = ['authorization', 'cookie', 'proxy-authorization', 'host'];

/**
 * Follows redirects as fetch does, but calls `next` once a hop, so that later middleware decides what each hop gets.
 * Unlike fetch, it never drops from https to http, and it sends `Mcp-Session-Id` only to the origin that issued it.
 * A request that says `redirect: 'manual'` or `'error'` passes through untouched, so among nested followers the
 * outermost one follows.
 *
 * @throws `CONFIG_INVALID` for a bad option. A request fails with a `TypeError` whose code is `REDIRECT_REFUSED`.
 * @example
 * const send = followRedirects({ maxHops: 5, sensitiveHeaders: ['x-api-key'] })(fetch);
 */
export function followRedirects(options: FollowRedirectsOptions = {}): Middleware {
  checkOptions(options, RULES);
  const { maxHops = 20, sensitiveHeaders = [], onHop } = options;
  const originBound = [...CREDENTIAL_HEADERS, ...sensitiveHeaders];
  const sessionOrigins: SessionOrigins = new Map();

  return (next) => {
    async function follow(url: string | URL, init: RequestInit): Promise<Response> {
      const original = { url, init };
      for (let hops = 0; ; hops++) {
        const mayHaveMoved = hops > 0 || sessionOrigins.size > 0;
        const response = await next(url, mayHaveMoved ? withSession(sessionOrigins, original, { url, init }) : init);
        if (response.type === 'opaqueredirect') {
          throw redirectError(url, 'this runtime hides its target', 'Use the final URL.');
        }
        const { status } = response;
        const location = REDIRECT_STATUSES.includes(status) ? response.headers.get('location') : null;
        if (location === null) {
          if (mayHaveMoved) noteSession(sessionOrigins, original, url, response);
          return hops ? markRedirected(response, String(url).replace(/#.*/, '')) : response;
        }

        discardBody(response);
        if (hops === maxHops) throw redirectError(url, `more than ${maxHops} hops`, 'Check the server for a loop.');
        const from = new URL(url);
        const to = nextUrl(from, location);
        init = nextInit(from, init, status, to.origin === from.origin ? [] : originBound);
        url = to.href;
        await abortable(onHop?.({ from, to, status, method: init.method ?? 'GET' }), init.signal);
      }
    }

    return acceptRequest((url, init) =>
      (init?.redirect ?? 'follow') === 'follow' ? follow(url, { ...init, redirect: 'manual' }) : next(url, init),
    );
  };
}

function markRedirected(response: Response, url: string): Response {
  const clone = response.clone.bind(response);
  return Object.defineProperties(response, {
    url: { value: url, configurable: true },
    redirected: { value: true, configurable: true },
    clone: { value: () => markRedirected(clone(), url), configurable: true },
  });
}
