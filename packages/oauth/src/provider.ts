import { HopwiseError, type Next } from '@hopwise/core';
import { amendError } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import { checkOAuthOptions } from './config/check-options.ts';
import type { LoginHandler, OAuthOptions } from './config/options.ts';
import { createConfig, isUsable, type ProviderConfig } from './config/provider-config.ts';
import { pickGrant } from './grants/grant-flows.ts';
import { logIn } from './login/log-in.ts';
import { type BeginLoginOptions, beginWebLogin, completeWebLogin } from './login/web-login.ts';
import { parseChallenge } from './protocol/challenge.ts';
import { sendWithToken } from './request/authorizer.ts';
import { TokenSource } from './request/token-source.ts';
import { SdkTokens } from './sdk/sdk-auth-provider.ts';
import { type LoginStatus, toStatus } from './status.ts';
import { type LogoutResult, TokenManager } from './tokens/token-manager.ts';

/**
 * One login to one MCP server: it gets the tokens, keeps them in a store and refreshes them, safely beside other
 * providers, processes and hosts. Give it to `oauth()`, to `sdkAuthProvider()`, or to SDK v2 as its `authProvider`.
 * While idle it holds no timer or socket.
 *
 * @example
 * const provider = new OAuthTokenProvider({ url, store: fileStore() });
 * await provider.login(loopbackLogin({ openUrl }));
 */
export class OAuthTokenProvider implements AsyncDisposable {
  readonly #tokens: TokenManager;
  readonly #source: TokenSource;
  readonly #sdk: SdkTokens;

  /** @throws `CONFIG_INVALID` for a bad option. It reads no store and sends nothing. */
  constructor(options: OAuthOptions) {
    checkOAuthOptions(options);
    this.#tokens = new TokenManager(createConfig(options, pickGrant(options)));
    this.#source = new TokenSource(this.#tokens);
    this.#sdk = new SdkTokens(this.#source);
  }

  /**
   * Returns the access token, refreshed if it is near expiry, or `undefined` if nobody has logged in. Whoever takes it
   * must send it to the MCP server alone.
   * @throws `AUTH_UNAVAILABLE` if it has expired and cannot be refreshed now. `CONFIG_INVALID` for a DPoP token.
   */
  token(): Promise<string | undefined> {
    return this.#withContext(this.#sdk.token());
  }

  /**
   * Call it after a 401 to the token from `token()`, which then returns a new one. Concurrent calls share one refresh.
   * @throws `LOGIN_REQUIRED`, `AUTH_UNAVAILABLE`, or `TOKEN_REJECTED` when one new token after another is rejected.
   */
  onUnauthorized({ response }: { response?: Pick<Response, 'headers'> } = {}): Promise<void> {
    return this.#withContext(this.#sdk.report(response && parseChallenge(response.headers)));
  }

  /**
   * Logs in now, whatever the store holds, and resolves once the login is saved. Until then the old one stays.
   * The old login's MCP sessions then end.
   * `handler` deals with the user; its default is the `login` option, and a machine grant needs none.
   * @throws `LOGIN_FAILED`, `AUTH_UNAVAILABLE`, a store's error, or the signal's reason.
   */
  async login(handler?: LoginHandler, { signal }: { signal?: AbortSignal } = {}): Promise<void> {
    await this.#withContext(logIn(this.#tokens, { handler: handler ?? this.#tokens.config.login, signal }), signal);
    this.#tokens.rejections.reset();
  }

  /**
   * Begins a web login, and returns the URL to send the user's browser to. Any replica can complete it.
   * @throws `CONFIG_INVALID` without `redirectUri`. `LOGIN_FAILED`, `AUTH_UNAVAILABLE` or a store's error.
   */
  async beginLogin(options: BeginLoginOptions = {}): Promise<{ url: string }> {
    return { url: await this.#withContext(beginWebLogin(this.#tokens, options)) };
  }

  /**
   * Completes a web login with the URL, or the path and query, that the browser came back to.
   * @throws `LOGIN_FAILED` for a callback that is used, expired, refused or another `serverName`'s. The old login stays.
   */
  async completeLogin(callbackUrl: string | URL): Promise<{ data: unknown }> {
    const data = await this.#withContext(completeWebLogin(this.#tokens, callbackUrl));
    this.#tokens.rejections.reset();
    return { data };
  }

  /**
   * Removes the login from the store, ends the MCP sessions that `oauth()` has seen under it, and revokes it where the
   * server can. Other processes that share the store stop using it within 5 seconds.
   * @throws Only a store's error. A failed revocation is in the result.
   */
  async logout(): Promise<LogoutResult> {
    const result = await this.#withContext(this.#tokens.logout());
    return result.error ? { ...result, error: addContext(result.error, this.#tokens.config) } : result;
  }

  /** Tells what the store holds now. It sends no request. @throws A store's error. */
  status(): Promise<LoginStatus> {
    return this.#withContext(this.#readStatus());
  }

  /**
   * Gives up any login in progress, and waits for a refresh in progress to be saved, even one whose reply is late.
   * Later requests fail with `CLOSED`.
   * @throws `STORE_UNAVAILABLE` if a refreshed login still cannot be saved.
   */
  close(): Promise<void> {
    return this.#withContext(this.#tokens.close());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal The entry point of the `oauth` middleware. */
  send(next: Next, url: string | URL, init?: RequestInit): Promise<Response> {
    return this.#withContext(sendWithToken(this.#source, next, url, init), init?.signal);
  }

  async #readStatus(): Promise<LoginStatus> {
    const { config, storedLogin } = this.#tokens;
    const { name, url } = await storedLogin.identity();
    const entry = await storedLogin.peek();
    return toStatus(name, url, entry && isUsable(config, entry) ? entry : undefined);
  }

  /** Every error leaves through here. The reason of the caller's own abort stays as it is. */
  #withContext<T>(work: Promise<T>, signal?: AbortSignal | null): Promise<T> {
    return work.catch((error: unknown) => {
      const isOurs = error instanceof HopwiseError && PROVIDER_CODE.test(error.code);
      if (!isOurs || error === signal?.reason) throw error;
      throw addContext(error, this.#tokens.config, this.#tokens.state.entry?.issuer);
    });
  }
}

/** Errors of other middleware pass through a provider too, and stay as they are. */
const PROVIDER_CODE = /^(AUTH_UNAVAILABLE|CLOSED|CONFIG_INVALID|LOGIN_.+|STORE_.+|TOKEN_REJECTED)$/;
/** These are about the stored login. A failed login may have gone to another issuer. */
const ABOUT_THE_LOGIN = /^(AUTH_UNAVAILABLE|LOGIN_REQUIRED|TOKEN_REJECTED)$/;

/** Adds to one of the provider's errors which server, name and issuer it is about. */
function addContext(error: HopwiseError, config: ProviderConfig, storedIssuer?: string): HopwiseError {
  const issuer = ABOUT_THE_LOGIN.test(error.code) ? storedIssuer : undefined;
  return amendError(error, {
    url: error.url ?? displayUrl(config.url),
    serverName: error.serverName ?? config.serverName,
    issuer: error.issuer ?? issuer,
  });
}
