import { HopwiseError } from '@hopwise/core';
import { invalidConfig, invalidOption, isPlainObject, isPromise, isRecord, withTimeout } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import type { McpClientOptions } from '../options.ts';
import { oauthSettings } from '../wire-oauth.ts';
import type { Clients } from './clients.ts';
import { copyEntry } from './live-entry.ts';
import { loginName } from './names.ts';
import { missingStore } from './settings.ts';
import { markPastLimit, userServerReader } from './user-servers.ts';

/** One reading of a user's servers. */
interface Lookup {
  /** Absent in a program with one user. */
  userId: string | undefined;
  /** Higher for one that began later. A slow answer may be older than one that came before it. */
  order: number;
}

/** One server as one user has it: all that a client is made from. */
export interface PoolServer extends Lookup {
  name: string;
  isUserServer: boolean;
  options: McpClientOptions;
}

/** A server's name, and a function that returns its options. Each is resolved alone, so a bad one fails no other. */
export interface ServerEntry {
  name: string;
  resolve: () => Promise<PoolServer>;
}

/** Entries by name, unchecked. */
type Entries = ReadonlyMap<string, unknown>;

/** Knows which servers each user has, and under which options. */
export class Servers {
  readonly #clients: Clients;
  /** Absent if `servers` is a function. */
  readonly #fixed: Entries | undefined;
  readonly #readUserServer: (entry: unknown) => Promise<McpClientOptions>;
  #lookups = 0;

  constructor(clients: Clients) {
    const { servers = {} } = clients.settings;
    this.#clients = clients;
    this.#fixed = typeof servers === 'function' ? undefined : new Map(Object.entries(servers));
    this.#readUserServer = userServerReader(clients.settings);
  }

  /** Returns the configured servers, and then those that the user has added. */
  async list(userId: string | undefined, signal?: AbortSignal): Promise<ServerEntry[]> {
    const lookup = this.#begin(userId);
    const [configured, added] = await Promise.all([
      this.#fixed ?? this.#ask('servers', lookup, signal),
      this.#ask('userServers', lookup, signal),
    ]);
    return [
      ...[...configured].map(([name, entry]) => ({ name, resolve: async () => this.#resolve(lookup, name, entry) })),
      ...[...added].map(([name, entry]) => ({
        name,
        resolve: () => (configured.has(name) ? Promise.reject(nameTaken()) : this.#resolveAdded(lookup, name, entry)),
      })),
    ];
  }

  /** @throws `CONFIG_INVALID` if the user has no such server, or it cannot be used. */
  async find(userId: string | undefined, name: string, signal?: AbortSignal): Promise<PoolServer> {
    const lookup = this.#begin(userId);
    const configured = this.#fixed ?? (await this.#ask('servers', lookup, signal));
    if (configured.has(name)) return this.#resolve(lookup, name, configured.get(name));
    const added = await this.#ask('userServers', lookup, signal);
    if (added.has(name)) return this.#resolveAdded(lookup, name, added.get(name));
    throw unknownServer(name);
  }

  /** Returns a server that has since been edited or removed, with only what a logout needs: no headers, no secret. */
  async former(userId: string, name: string, url: string, isUserServer: boolean): Promise<PoolServer> {
    const lookup = this.#begin(userId);
    if (isUserServer) return this.#resolveAdded(lookup, name, { url });
    const configured = this.#fixed ?? (await this.#ask('servers', lookup));
    return this.#resolve(lookup, name, { url, fetch: Object(configured.get(name)).fetch, oauth: true });
  }

  #begin(userId: string | undefined): Lookup {
    return { userId, order: this.#lookups++ };
  }

  /** Asks the application, and closes the clients of servers that the user has lost. @throws Its error, or `TIMEOUT`. */
  async #ask(option: 'servers' | 'userServers', lookup: Lookup, signal?: AbortSignal): Promise<Entries> {
    const { userId, order } = lookup;
    const { [option]: serversOf, listTimeoutMs: ms } = this.#clients.settings;
    const isUserServer = option === 'userServers';
    if (typeof serversOf !== 'function' || (isUserServer && userId === undefined)) return new Map();
    if (userId === undefined) throw invalidOption(option, 'is a function of the user, so begin with pool.user(id)');

    signal?.throwIfAborted();
    const given: unknown = serversOf(userId);
    const limit = { ms, onTimeout: (duration: string) => tooSlow(option, duration), signals: [signal] };
    const answer = (isPromise(given) ? await withTimeout(limit, () => given) : given) ?? {};
    if (!isPlainObject(answer)) throw invalidOption(option, 'must give a plain object of servers by name');
    const entries = new Map(isUserServer ? Object.entries(answer).map(markPastLimit) : Object.entries(answer));
    const isLost = (had: PoolServer): boolean => had.isUserServer === isUserServer && !isRecord(entries.get(had.name));
    this.#clients.evictWhere(userId, (had) => had.order < order && isLost(had));
    return entries;
  }

  #resolve(lookup: Lookup, name: string, entry: unknown): PoolServer {
    if (!isRecord(entry)) throw invalidOption('servers', 'must have an object of options for each name');
    const options = this.#fixed ? (entry as unknown as McpClientOptions) : copyEntry(entry);
    return this.#withLogin({ ...lookup, name, isUserServer: false, options });
  }

  async #resolveAdded(lookup: Lookup, name: string, entry: unknown): Promise<PoolServer> {
    return this.#withLogin({ ...lookup, name, isUserServer: true, options: await this.#readUserServer(entry) });
  }

  /** Decides where the server's login is kept. */
  #withLogin(server: PoolServer): PoolServer {
    const { userId, name, isUserServer, options } = server;
    const own = oauthSettings(options.oauth);
    if (!own) return server;
    const { store, redirectUri } = this.#clients.settings;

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

export function unknownServer(name: string): HopwiseError {
  return invalidConfig(`There is no server named "${quoteServerText(String(name), [])}".`);
}

function nameTaken(): HopwiseError {
  return invalidConfig('A server that a user adds cannot have the name of a configured one.', 'Rename it.');
}

function tooSlow(option: string, duration: string): HopwiseError {
  return new HopwiseError('TIMEOUT', `The list of the user's servers did not come within ${duration}.`, {
    advice: `Check "${option}", or raise "listTimeoutMs".`,
    option: 'listTimeoutMs',
  });
}
