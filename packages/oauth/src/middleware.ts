import type { Middleware } from '@hopwise/core';
import { assertConfig } from '@hopwise/core/internal';
import { handOn, OWN_MIDDLEWARE } from '@hopwise/core/internal/http';
import { followRedirects } from '@hopwise/redirects';
import type { OAuthTokenProvider } from './provider.ts';

/**
 * Authorizes requests to the provider's origin, where it owns `Authorization`, and no others. On a 401 it refreshes
 * once and replays once, unless the 401 holds the request's own answer. It follows redirects itself, so it is safe alone
 * and in any order. After a logout or another login, a request in an old MCP session gets a 404 and is not sent.
 *
 * @throws A request fails with `LOGIN_REQUIRED`, `LOGIN_FAILED`, `AUTH_UNAVAILABLE`, `TOKEN_REJECTED` or a store's error.
 * @example
 * const send = oauth(new OAuthTokenProvider({ url, store: fileStore() }))(fetch);
 */
export function oauth(provider: OAuthTokenProvider): Middleware {
  const isProvider = typeof provider?.send === 'function';
  assertConfig(isProvider, 'oauth() takes a provider: oauth(new OAuthTokenProvider(options)).');
  const middleware: Middleware = (inner) => {
    const next = handOn(inner);
    return followRedirects()((url, init) => provider.send(next, url, init));
  };
  return Object.assign(middleware, { [OWN_MIDDLEWARE]: true });
}
