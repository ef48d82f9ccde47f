import { createSend, type Fault, type Send } from '@hopwise/oauth/internal/database';

/** What the store needs of a client from the `redis` package: one made by `createClient` or `createCluster` fits. */
export type RedisClient = (ServerClient | ClusterClient) & Partial<ErrorSource>;

interface ErrorSource {
  listenerCount(event: 'error'): number;
  on(event: 'error', listener: () => void): unknown;
}

interface CommandOptions {
  abortSignal: AbortSignal;
  timeout: undefined;
  typeMapping: Record<never, never>;
}

interface Scripts {
  eval(script: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>;
}

interface ServerClient {
  withCommandOptions(options: CommandOptions): Scripts & {
    scan(cursor: string, options: { MATCH: string; COUNT: number }): Promise<{ cursor: unknown; keys: unknown[] }>;
  };
}

interface ClusterClient {
  withCommandOptions(options: CommandOptions): Scripts;
  readonly masters: readonly object[];
  nodeClient(node: object): ServerClient | Promise<ServerClient>;
}

/** The faults that a restart or a failover causes. */
const TRANSIENT_FAULTS = new Set([
  // Redis is starting or busy, is not the primary, or has lost its replicas or a part of its cluster.
  'LOADING',
  'BUSY',
  'READONLY',
  'MASTERDOWN',
  'NOREPLICAS',
  'TRYAGAIN',
  'CLUSTERDOWN',
  // The client has lost its connection.
  'ClientOfflineError',
  'SocketClosedUnexpectedlyError',
  'SocketTimeoutError',
  'ECONNREFUSED',
  'ECONNRESET',
  'EPIPE',
  'ETIMEDOUT',
]);

/** Sends commands that end within a time limit, and whose failures are `STORE_UNAVAILABLE`. */
export class RedisCommands {
  readonly #client: RedisClient;
  readonly #send: Send;

  constructor(client: RedisClient, timeoutMs: number) {
    this.#client = client;
    this.#send = createSend('Redis', timeoutMs, classify);
  }

  /** Runs a Lua script. Reads go this way too, so that no replica or client-side cache answers with a spent token. */
  run<T>(script: string, keys: string[], ...args: (string | number)[]): Promise<T> {
    const input = { keys, arguments: args.map(String) };
    return this.#send((signal) =>
      this.#client.withCommandOptions(optionsFor(signal)).eval(script, input),
    ) as Promise<T>;
  }

  /** Returns what stands between `start` and `end` in each key that has both. */
  async keysBetween(start: string, end: string): Promise<string[]> {
    // A client with a `keyPrefix` of its own adds it to keys, and not to patterns.
    const head = await this.run<string>('return KEYS[1]', [start]);
    const filter = { MATCH: `${head.replace(/[\\*?[\]]/g, '\\$&')}*${end}`, COUNT: 1000 };
    const found = new Set<string>();
    for (const primary of await this.#primaries()) {
      let cursor = '0';
      do {
        const page = await this.#send((signal) => primary.withCommandOptions(optionsFor(signal)).scan(cursor, filter));
        for (const key of page.keys) found.add(String(key).slice(head.length, -end.length));
        cursor = String(page.cursor);
      } while (cursor !== '0');
    }
    return [...found];
  }

  /** Older cluster clients send `SCAN` to only one node, so each node is scanned through its own client. */
  async #primaries(): Promise<ServerClient[]> {
    const client = this.#client;
    if (!('masters' in client)) return [client];
    return this.#send(() => Promise.all(client.masters.map(async (node) => client.nodeClient(node))));
  }
}

/**
 * The signal takes a command out of the client's offline queue, where it would wait and then run late. It replaces the
 * client's own time limit, which from version 6 on is 5 s.
 */
function optionsFor(abortSignal: AbortSignal): CommandOptions {
  return { abortSignal, timeout: undefined, typeMapping: {} };
}

/** Keeps only the code, such as `NOPERM` or `ClientClosedError`, since Redis may echo a command's arguments. */
function classify(error: NodeJS.ErrnoException): Fault {
  // Before version 7, Redis wraps the error of a command inside a script in an "ERR" of its own.
  const replyCode = /^(?:ERR Error running script .*? -)?([A-Z]{3,}) /.exec(error.message)?.[1];
  const code = replyCode ?? error.code ?? error.constructor.name;
  return {
    code,
    isTransient: TRANSIENT_FAULTS.has(code),
    advice: 'Check that Redis is up and writable, that the client is connected, and that it may run scripts.',
  };
}
