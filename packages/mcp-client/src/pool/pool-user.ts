import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { parseHttpUrl } from '@hopwise/core/internal/http';
import type { BeginLoginOptions, LogoutResult } from '@hopwise/oauth';
import { callbackParams, shownUrl } from '@hopwise/oauth/internal';
import { McpClient } from '../mcp-client.ts';
import { type LoginRecord, LoginRecords } from './login-records.ts';
import type { ServerStatus } from './options.ts';
import type { PoolServer, ServerEntry } from './servers.ts';
import { missingStore } from './settings.ts';
import { CALLBACK_PARAM, callbackId } from './user-servers.ts';
import { toProblem, UserTools, withServer } from './user-tools.ts';

/** One user's view of a pool. It holds nothing open, so ask `pool.user()` for one on each request. */
export class PoolUser extends UserTools<string> {
  /**
   * Begins a web login to one server, and returns the URL to send the user's browser to.
   *
   * @throws `CONFIG_INVALID` without `store` and `redirectUri`, or for a server that is unknown or uses no OAuth.
   * `LOGIN_FAILED`, `AUTH_UNAVAILABLE` or a store's error.
   */
  beginLogin(server: string, options?: BeginLoginOptions): Promise<{ url: string }> {
    return this.#withClient(server, async (client) => {
      const { url } = await client.beginLogin(options);
      await this.#records().addPending(new URL(url).searchParams.get('state') ?? '', server);
      return { url };
    });
  }

  /**
   * Completes a login to any server, on any replica, with the URL or the path and query that the browser came back to.
   * Take the user from your own session, never from the callback.
   *
   * @throws `LOGIN_FAILED`, with a `reason`, for a callback that is denied, used, expired or another user's.
   */
  async completeLogin(callbackUrl: string | URL): Promise<{ server: string; data: unknown }> {
    const records = this.#records();
    const params = callbackParams(callbackUrl);
    const state = params.get('state') ?? '';
    const name = await records.pendingServer(state);
    if (name === undefined) throw invalidCallback('The callback does not belong to a login that this user began.');

    const { data } = await this.#withClient(name, async (client, { isUserServer, options }) => {
      const url = await shownUrl(parseHttpUrl(options.url ?? ''));
      if (params.get(CALLBACK_PARAM) !== (isUserServer ? callbackId(url) : null)) {
        throw invalidCallback('The callback is for another server than the one that the login began at.');
      }
      return records.add({ server: name, url, is_user_server: isUserServer }, () => client.completeLogin(callbackUrl));
    });
    await records.deletePending(state);
    return { server: name, data };
  }

  /** Tells what the store holds for each of the user's servers. It sends them no request, and returns no token. */
  async status(): Promise<ServerStatus[]> {
    this.scope.clients.assertOpen();
    const entries = await this.scope.servers.list(this.scope.userId);
    return Promise.all(entries.map((entry) => this.#statusOf(entry)));
  }

  /**
   * Ends the user's sessions, and removes and revokes the login, on one server or with no name on all. That includes
   * logins made before a server's URL was edited, or before it was removed. `revoked` is true if every one of them was.
   * A call that is running in one of those sessions rejects with `CLOSED`.
   *
   * @throws A store's error, or what `servers` or `userServers` throws. Calling it again finishes the job.
   */
  async logout(server?: string): Promise<LogoutResult> {
    const { clients, userId } = this.scope;
    clients.assertOpen();
    const isChosen = ({ name }: PoolServer): boolean => server === undefined || name === server;

    // These need neither the store nor the application, which may have dropped the user's key already.
    await clients.disconnectWhere(userId, (each) => isChosen(each) && !each.options.oauth);
    const results = clients.settings.store ? await this.#removeLogins(server) : [];
    await clients.disconnectWhere(userId, isChosen);
    return combine(results);
  }

  async #removeLogins(server: string | undefined): Promise<(LogoutResult | undefined)[]> {
    const entries = await this.scope.servers.list(this.scope.userId);
    const chosen = entries.filter(({ name }) => server === undefined || name === server);
    return this.#records().remove(server, async (records) => [
      // The pool's own clients go first, since they have the sessions to end and the secret to revoke with.
      ...(await Promise.all(chosen.map((entry) => this.#logOutOfCurrent(entry)))),
      ...(await Promise.all(records.map((record) => this.#logOutOfFormer(record)))),
    ]);
  }

  async #statusOf({ name, resolve }: ServerEntry): Promise<ServerStatus> {
    try {
      const server = await resolve();
      return await this.scope.clients.use(server, async ({ client }) =>
        server.options.oauth ? { server: name, login: await client.status() } : { server: name },
      );
    } catch (error) {
      return toProblem(name, error);
    }
  }

  /** A server that cannot be used now is skipped. Any login that it once had is among the records. */
  async #logOutOfCurrent({ resolve }: ServerEntry): Promise<LogoutResult | undefined> {
    const server = await resolve().catch(() => undefined);
    if (!server?.options.oauth) return undefined;
    return this.scope.clients
      .use(server, ({ client }) => client.logout())
      .catch((error: unknown) => {
        if (isHopwiseError(error, 'CONFIG_INVALID') || isHopwiseError(error, 'HEADER_INVALID')) return undefined;
        throw error;
      });
  }

  async #logOutOfFormer({ server, url, is_user_server }: LoginRecord): Promise<LogoutResult> {
    const { options } = await this.scope.servers.former(this.scope.userId, server, url, is_user_server);
    await using client = new McpClient(options);
    return await client.logout();
  }

  async #withClient<T>(name: string, work: (client: McpClient, server: PoolServer) => Promise<T>): Promise<T> {
    try {
      const server = await this.scope.servers.find(this.scope.userId, name);
      return await this.scope.clients.use(server, ({ client }) => work(client, server));
    } catch (error) {
      throw withServer(error, name);
    }
  }

  #records(): LoginRecords {
    const { clients, userId } = this.scope;
    clients.assertOpen();
    if (!clients.settings.store) throw missingStore();
    return new LoginRecords(clients.settings.store, userId);
  }
}

function invalidCallback(problem: string): HopwiseError {
  return new HopwiseError('LOGIN_FAILED', problem, { reason: 'invalid', advice: 'Begin the login again.' });
}

function combine(results: (LogoutResult | undefined)[]): LogoutResult {
  const removed = results.filter((result) => result?.wasLoggedIn);
  const wasLoggedIn = removed.length > 0;
  const revoked = wasLoggedIn && removed.every((result) => result?.revoked);
  const error = removed.find((result) => result?.error)?.error;
  return { wasLoggedIn, revoked, ...(error && { error }) };
}
