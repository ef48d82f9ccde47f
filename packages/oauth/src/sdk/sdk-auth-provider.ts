import { assertConfig, invalidConfig, singleFlight, sleep } from '@hopwise/core/internal';
import type { Challenge } from '../protocol/challenge.ts';
import type { RequestAuthState, TokenSource } from '../request/token-source.ts';
import { type Entry, proofKey } from '../store/entry.ts';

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
 * Fits an `OAuthTokenProvider` to the `authProvider` option of SDK 1.x. Where a host takes a `fetch`, prefer `oauth()`;
 * SDK v2 takes the provider itself. A `fetch` of your own on the transport must read `data:` URLs.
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
  const isProvider = typeof provider?.token === 'function';
  assertConfig(isProvider, 'sdkAuthProvider() takes a provider: new OAuthTokenProvider(options).');
  return {
    redirectUrl: ISSUER,
    clientMetadata: { redirect_uris: [] },
    clientInformation: () => ({ client_id: PLACEHOLDER, issuer: ISSUER }),
    async tokens() {
      const access_token = await provider.token();
      if (!access_token) return undefined;
      return { access_token, token_type: 'Bearer', refresh_token: PLACEHOLDER, issuer: ISSUER };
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
  throw invalidConfig(
    'The SDK tried a login of its own.',
    `Log in with the provider's login(), use SDK 1.32 or later, and let the transport's "fetch" read data: URLs.`,
  );
}

/** An SDK never says that a token worked, so several real expiries in a row look like rejections. */
const MAX_REJECTIONS = 10;
const QUIET_MS = 250;
const MAX_QUIET_WAITS = 8;

const newAuthState = (): RequestAuthState => ({ init: {}, maxRejections: MAX_REJECTIONS });

/**
 * Serves an SDK that sends the requests itself, and reports a 401 without saying which token it had sent.
 *
 * Calls that meet one expiry report it one by one, and a late report would pass for a rejection of the new token. So all
 * reports share one recovery, which ends only once they have stopped coming. SDK 1.x needs that wait too: it fails
 * any call whose 401 arrives just after a recovery.
 */
export class SdkTokens {
  readonly #source: TokenSource;
  readonly #recoverTogether = singleFlight((challenge: Challenge | undefined) => this.#recover(challenge));
  #lastGiven: Entry | undefined;
  #reports = 0;

  constructor(source: TokenSource) {
    this.#source = source;
  }

  async token(): Promise<string | undefined> {
    const login = this.#source.ready({}) ?? (await this.#source.obtain(newAuthState()));
    assertConfig(!proofKey(login), 'A DPoP token needs a proof on each request. Use the oauth() middleware.');
    this.#lastGiven = login;
    return login?.access_token;
  }

  async report(challenge: Challenge | undefined): Promise<void> {
    this.#reports++;
    await this.#recoverTogether(challenge);
  }

  async #recover(challenge: Challenge | undefined): Promise<void> {
    await this.#source.recover(newAuthState(), this.#lastGiven, challenge);
    for (let waits = 0, seen = 0; seen !== this.#reports && waits < MAX_QUIET_WAITS; waits++) {
      seen = this.#reports;
      await sleep(QUIET_MS, this.#source.tokens.closing);
    }
  }
}
