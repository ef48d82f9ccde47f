import { invalidConfig, invalidOption, isRecord } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import type { McpClientOptions } from '../options.ts';
import { oauthSettings } from '../wire-oauth.ts';
import { loginName } from './names.ts';
import { missingStore, type PoolSettings } from './settings.ts';
import { UserServers } from './user-servers.ts';

/** One server as one user has it: all that a client is made from. */
export interface PoolServer {
  /** Absent in a program with one user. */
  userId: string | undefined;
  name: string;
  isUserServer: boolean;
  options: McpClientOptions;
}

/** A server's name, and a function that gives its options. Each is resolved alone, so a bad one fails no other. */
export interface ServerEntry {
  name: string;
  resolve: () => Promise<PoolServer>;
}

/** Knows which servers each user has, and under which options. */
export class Servers {
  readonly #settings: PoolSettings;
  readonly #configured: Map<string, McpClientOptions>;
  readonly #userServers: UserServers;

  constructor(settings: PoolSettings) {
    this.#settings = settings;
    this.#configured = new Map(Object.entries(settings.servers ?? {}));
    this.#userServers = new UserServers(settings);
  }

  /** Returns the configured servers, and then those that the user has added. */
  async list(userId: string | undefined, signal?: AbortSignal): Promise<ServerEntry[]> {
    const added = await this.#userServers.entriesOf(userId, signal);
    return [
      ...[...this.#configured.keys()].map((name) => ({ name, resolve: () => this.find(userId, name) })),
      ...[...added].map(([name, entry]) => ({ name, resolve: () => this.#resolveAdded(userId, name, entry) })),
    ];
  }

  /** @throws `CONFIG_INVALID` if the user has no such server, or it cannot be used. */
  async find(userId: string | undefined, name: string, signal?: AbortSignal): Promise<PoolServer> {
    const options = this.#configured.get(name);
    if (this.#configured.has(name)) {
      if (!isRecord(options)) throw invalidOption('servers', 'must have an object of options for each name');
      return this.#withLogin({ userId, name, isUserServer: false, options: options as McpClientOptions });
    }
    const added = await this.#userServers.entriesOf(userId, signal);
    if (added.has(name)) return this.#resolveAdded(userId, name, added.get(name));
    throw invalidConfig(`There is no server named "${quoteServerText(String(name), [])}".`);
  }

  /** Returns a server that has since been edited or removed, with only what a logout needs: no headers, no secret. */
  async former(userId: string, name: string, url: string, isUserServer: boolean): Promise<PoolServer> {
    const { fetch } = this.#configured.get(name) ?? {};
    const options = isUserServer ? await this.#userServers.toOptions({ url }) : { url, fetch, oauth: true };
    return this.#withLogin({ userId, name, isUserServer, options });
  }

  async #resolveAdded(userId: string | undefined, name: string, entry: unknown): Promise<PoolServer> {
    if (this.#configured.has(name)) {
      throw invalidConfig('A server that a user adds cannot have the name of a configured one.', 'Rename it.');
    }
    return this.#withLogin({ userId, name, isUserServer: true, options: await this.#userServers.toOptions(entry) });
  }

  /** Decides where the server's login is kept. */
  #withLogin(server: PoolServer): PoolServer {
    const { userId, name, isUserServer, options } = server;
    const own = oauthSettings(options.oauth);
    if (!own) return server;
    const { store, redirectUri } = this.#settings;

    if (userId === undefined) {
      const hasStore = own.store || own.tokenStorePath !== undefined;
      return hasStore ? server : { ...server, options: { ...options, oauth: { ...own, store } } };
    }
    if (!store) throw missingStore();
    const serverName = loginName(userId, name, isUserServer);
    const oauth = {
      ...own,
      store,
      redirectUri: isUserServer ? own.redirectUri : (redirectUri ?? own.redirectUri),
      // These serve one person at this machine. Here, users would share a login or open a browser on the server.
      serverName,
      tokenStorePath: undefined,
      login: undefined,
    };
    return { ...server, options: { ...options, serverName, oauth } };
  }
}
