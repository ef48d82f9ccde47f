import { type CloseOptions, McpConnection, type ToolTypes } from '@hopwise/connection';
import { invalidConfig } from '@hopwise/core/internal';
import type { BeginLoginOptions, LoginStatus, LogoutResult, OAuthTokenProvider } from '@hopwise/oauth';
import { loopbackLogin } from '@hopwise/oauth/node';
import type { LoginOptions, McpClientOptions } from './options.ts';
import { wireOAuth } from './wire-oauth.ts';

/**
 * An `McpConnection` that can also log in with OAuth, and stay logged in. A call then may also fail with
 * `LOGIN_REQUIRED`, `AUTH_UNAVAILABLE` or `TOKEN_REJECTED`. Without `oauth`, the login methods reject with
 * `CONFIG_INVALID`.
 *
 * @example
 * await using client = new McpClient({ url, oauth: true, headers: () => ({ 'x-tenant': tenant() }) });
 * const result = await client.callTool('search', { query: 'hops' });
 */
export class McpClient<Tools extends ToolTypes<Tools> = ToolTypes> extends McpConnection<Tools> {
  readonly #provider: OAuthTokenProvider | undefined;
  readonly #needsOpenUrl: boolean;

  /** Sends nothing. @throws `CONFIG_INVALID` for a bad option, such as `oauth` beside an `Authorization` header. */
  constructor(options: McpClientOptions) {
    const { connection, provider, needsOpenUrl = false } = wireOAuth(options);
    super(connection);
    this.#provider = provider;
    this.#needsOpenUrl = needsOpenUrl;
  }

  /**
   * Logs in now, through a listener on loopback, and resolves once the login is saved. Until then the old one stays.
   * @throws `LOGIN_FAILED`, `AUTH_UNAVAILABLE`, a store's error, or the signal's reason.
   */
  async login({ openUrl, signal, ...listener }: LoginOptions = {}): Promise<void> {
    if (!openUrl && this.#needsOpenUrl) {
      throw invalidConfig('The user must open the login URL.', 'Write login({ openUrl }), to show it.');
    }
    return this.#oauth.login(openUrl && loopbackLogin({ openUrl, ...listener }), { signal });
  }

  /** Begins a web login, and returns the URL to send the user to. It needs `serverName` and `oauth.redirectUri`. */
  async beginLogin(options?: BeginLoginOptions): Promise<{ url: string }> {
    return this.#oauth.beginLogin(options);
  }

  /** Completes a web login, on any replica. @throws `LOGIN_FAILED` for a used, expired or foreign callback. */
  async completeLogin(callbackUrl: string | URL): Promise<{ data: unknown }> {
    return this.#oauth.completeLogin(callbackUrl);
  }

  /** Removes the login from the store, ends its session, and revokes it where the server can. */
  async logout(): Promise<LogoutResult> {
    return this.#oauth.logout();
  }

  /** Tells what the store holds for this login. It sends no request, and returns no token. */
  async status(): Promise<LoginStatus> {
    return this.#oauth.status();
  }

  /**
   * Closes the connection, after `drainMs` for calls in flight. Then it waits for a refresh in progress to be saved.
   * @throws `STORE_UNAVAILABLE` if a refreshed login still cannot be saved.
   */
  override async close(options?: CloseOptions): Promise<void> {
    await super.close(options);
    await this.#provider?.close();
  }

  /**
   * @internal For the pool: closes the connection, and leaves the OAuth provider open. An idle provider holds nothing,
   * while one whose store is down goes on trying to save its refreshed login, which closing it would lose.
   */
  disconnect(options?: CloseOptions): Promise<void> {
    return super.close(options);
  }

  get #oauth(): OAuthTokenProvider {
    if (this.#provider) return this.#provider;
    throw invalidConfig('This client has no login.', 'Give it "oauth: true".');
  }
}
