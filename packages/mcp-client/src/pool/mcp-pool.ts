import type { CloseOptions } from '@hopwise/connection';
import { invalidConfig } from '@hopwise/core/internal';
import { Clients } from './clients.ts';
import type { McpPoolOptions } from './options.ts';
import { PoolUser } from './pool-user.ts';
import { Servers } from './servers.ts';
import { toSettings } from './settings.ts';
import { UserTools } from './user-tools.ts';

/**
 * Holds many MCP servers for many users. Users never share a login or a session. Clients are made on
 * demand, and closed when they are idle or too many, but never during a call.
 *
 * The pool's own `tools()` and `callTool()` serve a program with one user, on the logins that `hopwise login` makes.
 *
 * @example
 * const pool = new McpPool({ servers: { github: { url, oauth: true } }, store, redirectUri });
 * const { tools, problems } = await pool.user(userId).tools();
 */
export class McpPool extends UserTools<undefined> implements AsyncDisposable {
  /** Sends nothing. @throws `CONFIG_INVALID` for a bad option. */
  constructor(options: McpPoolOptions) {
    const clients = new Clients(toSettings(options));
    super({ servers: new Servers(clients), clients, userId: undefined });
  }

  /** Returns one user's servers and logins. The id may hold any characters. @throws `CONFIG_INVALID` if it is empty. */
  user(userId: string): PoolUser {
    if (typeof userId === 'string' && userId !== '') return new PoolUser({ ...this.scope, userId });
    throw invalidConfig(
      'A user id must be a string that is not empty.',
      'Take it from the session of a user who has signed in.',
    );
  }

  /**
   * Rejects later calls with `CLOSED`, and after `drainMs` those still in flight. Then it ends every session, and
   * waits for refreshes to be saved, so close the store after the pool.
   *
   * @throws `STORE_UNAVAILABLE` if a refreshed login still cannot be saved. Every client is closed all the same.
   */
  close(options?: CloseOptions): Promise<void> {
    return this.scope.clients.close(options);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
