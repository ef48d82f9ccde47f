import type { Middleware } from '@hopwise/core';
import { abortable, checkOptions } from '@hopwise/core/internal';
import type { HopwiseInit } from '@hopwise/core/internal/http';
import { acceptRequest, discardBody, handOn, REDIRECT_STATUSES, TRIP, takeOver } from '@hopwise/core/internal/http';
import { nextInit, nextUrl, redirectError, USE_FINAL_URL } from './next-request.ts';
import { type FollowRedirectsOptions, RULES } from './options.ts';
import { noteSession, type SessionOrigins, withSession } from './session-origins.ts';
import { RedirectTrip } from './trip.ts';

/**
 * Follows redirects as fetch does, but calls `next` once a hop, so that later middleware decides what each hop gets.
 * Unlike fetch, it never drops from https to http, takes off the origin only the headers that describe the message,
 * and sends `Mcp-Session-Id` only to the origin that issued it. A request that says `redirect: 'manual'` or `'error'`
 * is not followed. So among nested followers the outermost one follows, and it obeys the options of them all.
 *
 * @throws `CONFIG_INVALID` for a bad option. A request fails with a `TypeError` whose code is `REDIRECT_REFUSED`.
 * @example
 * const send = followRedirects({ maxHops: 5, keepHeaders: ['x-request-id'] })(fetch);
 */
export function followRedirects(options: FollowRedirectsOptions = {}): Middleware {
  checkOptions(options, RULES);
  const sessionOrigins: SessionOrigins = new Map();

  return (inner) => {
    const next = handOn(inner);

    async function follow(url: string | URL, given: RequestInit | undefined): Promise<Response> {
      const trip = new RedirectTrip(url, options);
      let init: HopwiseInit = { ...given, redirect: 'manual', [TRIP]: trip };
      const original = { url, init };
      for (let hops = 0; ; hops++) {
        const mayHaveMoved = hops > 0 || sessionOrigins.size > 0;
        const response = await next(url, mayHaveMoved ? withSession(sessionOrigins, original, { url, init }) : init);
        if (response.type === 'opaqueredirect') {
          throw redirectError(url, undefined, 'this runtime hides its target', USE_FINAL_URL);
        }
        const { status } = response;
        const location = REDIRECT_STATUSES.includes(status) ? response.headers.get('location') : null;
        if (location === null) {
          if (mayHaveMoved) noteSession(sessionOrigins, original, url, response);
          return hops ? markRedirected(response, String(url).replace(/#.*/, '')) : response;
        }

        discardBody(response);
        const from = new URL(url);
        const to = nextUrl(from, location);
        trip.moveTo(from, to, hops);
        init = nextInit(from, to, init, status);
        if (trip.isAway) init = trip.withoutCredentials(init);
        url = to.href;
        const hop = { from, to, status, method: init.method ?? 'GET' };
        for (const onHop of trip.all('onHop')) await abortable(onHop(hop), init.signal);
      }
    }

    return acceptRequest((url, given?: HopwiseInit) => {
      given?.[TRIP]?.obey(options);
      const init = takeOver(url, given);
      return (init?.redirect ?? 'follow') === 'follow' ? follow(url, init) : next(url, init);
    });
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
