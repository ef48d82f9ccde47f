import { HopwiseError } from '@hopwise/core';
import { assertConfig } from '../config/check-options.ts';

/** The part of the MCP SDK's `OAuthClientProvider` that {@link sdkAuthProvider} has. It fits that type with no cast. */
export interface SdkAuthProvider {
  redirectUrl: string;
  clientMetadata: { redirect_uris: string[] };
  clientInformation(): { client_id: string; issuer: string };
  tokens(): Promise<{ access_token: string; token_type: string; refresh_token: string; issuer: string } | undefined>;
  discoveryState(): Promise<typeof PINNED_DISCOVERY>;
  validateResourceURL(): Promise<undefined>;
  saveTokens(): void;
  saveCodeVerifier(): void;
  codeVerifier(): never;
  redirectToAuthorization(): never;
}

/** A name that can never resolve (RFC 2606). The SDK compares it, and sends nothing there. */
const ISSUER = 'https://hopwise.invalid';
const PLACEHOLDER = 'kept-by-hopwise';

const PINNED_DISCOVERY: {
  authorizationServerUrl: string;
  resourceMetadata: { resource: string };
  authorizationServerMetadata: Record<'issuer' | 'authorization_endpoint' | 'token_endpoint', string> & {
    response_types_supported: string[];
  };
} = {
  authorizationServerUrl: ISSUER,
  resourceMetadata: { resource: ISSUER },
  authorizationServerMetadata: {
    issuer: ISSUER,
    authorization_endpoint: ISSUER,
    token_endpoint: `data:application/json,{"access_token":"${PLACEHOLDER}","token_type":"Bearer"}`,
    response_types_supported: ['code'],
  },
};

/**
 * Fits an `OAuthTokenProvider` to the `authProvider` option of SDK 1.x. Where a host takes a `fetch`, prefer
 * `oauth()`; SDK v2 takes the provider itself.
 *
 * The SDK never sees the refresh token, which it would send with no lock, and to any issuer that the server names. Its
 * flow begins by asking for `discoveryState()`, where the real refresh happens. What it does next is harmless: it
 * trades a placeholder at a `data:` URL, and reads `tokens()` again.
 *
 * @throws A request fails with the errors of `onUnauthorized()`.
 * @example
 * new StreamableHTTPClientTransport(new URL(url), { authProvider: sdkAuthProvider(provider) });
 */
export function sdkAuthProvider(provider: {
  token(): Promise<string | undefined>;
  onUnauthorized(): Promise<void>;
}): SdkAuthProvider {
  assertConfig(
    typeof provider?.token === 'function',
    'sdkAuthProvider() takes a provider: new OAuthTokenProvider(options).',
  );
  return {
    redirectUrl: ISSUER,
    clientMetadata: { redirect_uris: [] },
    clientInformation: () => ({ client_id: PLACEHOLDER, issuer: ISSUER }),
    async tokens() {
      const access_token = await provider.token();
      return access_token
        ? { access_token, token_type: 'Bearer', refresh_token: PLACEHOLDER, issuer: ISSUER }
        : undefined;
    },
    async discoveryState() {
      await provider.onUnauthorized();
      return PINNED_DISCOVERY;
    },
    validateResourceURL: async () => undefined,
    saveTokens() {},
    saveCodeVerifier() {},
    codeVerifier: blockSdkLogin,
    redirectToAuthorization: blockSdkLogin,
  };
}

function blockSdkLogin(): never {
  throw new HopwiseError('CONFIG_INVALID', 'The SDK tried a login of its own.', {
    advice: `Log in with the provider's login(), use SDK 1.32 or later, and let the transport's "fetch" read data: URLs.`,
  });
}
