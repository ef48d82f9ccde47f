import type { Middleware } from '@hopwise/core';
import { followRedirects } from '@hopwise/redirects';
import { assertConfig } from './config/check-options.ts';
import type { OAuthTokenProvider } from './provider.ts';

/**
 * Authorizes requests to the provider's origin, where it owns `Authorization`, and no others. On a 401 it refreshes
 * once and replays once. It follows redirects itself, so it is safe alone and in any order.
 *
 * @throws A request fails with `LOGIN_REQUIRED`, `LOGIN_FAILED`, `AUTH_UNAVAILABLE`, `TOKEN_REJECTED` or a store's error.
 * @example
 * const send = oauth(new OAuthTokenProvider({ url, store: fileStore() }))(fetch);
 */
export function oauth(provider: OAuthTokenProvider): Middleware {
  assertConfig(
    typeof provider?.send === 'function',
    'oauth() takes a provider: oauth(new OAuthTokenProvider(options)).',
  );
  return (next) => followRedirects()((url, init) => provider.send(next, url, init));
}
