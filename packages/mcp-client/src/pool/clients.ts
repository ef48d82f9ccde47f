import { AsyncResource } from 'node:async_hooks';
import type { CloseOptions, ConnectionEvent, ExecutableTool } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { amendError, callObserver } from '@hopwise/core/internal';
import type { OAuthEvent } from '@hopwise/oauth';
import { McpClient } from '../mcp-client.ts';
import type { McpClientOptions } from '../options.ts';
import { oauthSettings } from '../wire-oauth.ts';
import { toolPrefix } from './names.ts';
import type { PoolServer } from './servers.ts';
import type { PoolSettings } from './settings.ts';

/** Longer than a provider takes between two tries to save a login. */
const SAVE_RETRY_MS = 60_000;

/** A client, and what the pool needs to tell when to close it. */
interface ClientEntry {
  key: string;
  pooled: PooledClient;
  /** How many pieces of work need the client. It is closed only at zero. */
  holds: number;
}

/** Makes clients on demand, and closes the least recently used when they are idle or too many. */
export class Clients {
  readonly #settings: PoolSettings;
  /** The clients that take new work. */
  readonly #byKey = new Map<string, ClientEntry>();
  /** Every client that is not yet closed: also those that are replaced but busy, or are closing. */
  readonly #open = new Set<ClientEntry>();
  /** When each unused client became so, the oldest first. */
  readonly #idleSince = new Map<ClientEntry, number>();
  #timer: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(settings: PoolSettings) {
    this.#settings = settings;
  }

  /** Runs `work` with the server's client, which stays open meanwhile. */
  async use<T>(server: PoolServer, work: (pooled: PooledClient) => Promise<T>): Promise<T> {
    this.assertOpen();
    const entry = this.#entryFor(server);
    this.#hold(entry);
    try {
      return await work(entry.pooled);
    } finally {
      this.#release(entry);
    }
  }

  /** @throws `CLOSED` */
  assertOpen(): void {
    if (this.#closing)
      throw new HopwiseError('CLOSED', 'The pool is closed.', { advice: 'Make a new one.', mayHaveRun: false });
  }

  close(options?: CloseOptions): Promise<void> {
    this.#closing ??= this.#closeAll(options);
    return this.#closing;
  }

  async #closeAll(options?: CloseOptions): Promise<void> {
    clearTimeout(this.#timer);
    const results = await Promise.allSettled([...this.#open].map(({ pooled }) => pooled.close(options)));
    for (const entries of [this.#byKey, this.#open, this.#idleSince]) entries.clear();
    const failure = results.find((result) => result.status === 'rejected');
    if (failure) throw failure.reason;
  }

  #entryFor(server: PoolServer): ClientEntry {
    const { userId, name } = server;
    const key = JSON.stringify([userId, name]);
    const known = this.#byKey.get(key);
    if (known && !isEdited(known.pooled.server, server)) return known;

    const pooled = new PooledClient(server, (event) => {
      if (event.type === 'save-failed') this.#holdForSave(entry);
      callObserver(this.#settings.onEvent, { ...event, userId, server: name });
    });
    const entry: ClientEntry = { key, pooled, holds: 0 };
    if (known) this.#evict(known);
    this.#byKey.set(key, entry);
    this.#evictIdle();
    return entry;
  }

  #hold(entry: ClientEntry): void {
    entry.holds++;
    this.#open.add(entry);
    this.#idleSince.delete(entry);
  }

  #release(entry: ClientEntry): void {
    if (--entry.holds > 0 || this.#closing) return;
    if (this.#byKey.get(entry.key) !== entry) return this.#evict(entry);
    this.#idleSince.set(entry, performance.now());
    this.#evictIdle();
  }

  /** Until the save works, this client has the only good refresh token. A new one would send the spent token. */
  #holdForSave(entry: ClientEntry): void {
    this.#hold(entry);
    setTimeout(() => this.#release(entry), SAVE_RETRY_MS).unref();
  }

  /** Evicts the idle clients that are too old or too many, and sets the timer for the next. */
  #evictIdle(): void {
    const { idleMs, maxClients } = this.#settings;
    for (const [entry, since] of this.#idleSince) {
      const remainingMs = since + idleMs - performance.now();
      if (remainingMs > 0 && this.#byKey.size <= maxClients) return this.#checkAgainIn(remainingMs);
      this.#evict(entry);
    }
  }

  /** One timer serves all clients. One that is set already fires in good time, since the oldest client only gets newer. */
  #checkAgainIn(ms: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#evictIdle();
    }, ms).unref();
  }

  /** A client that is busy takes no new work, and comes here again when it is released. */
  #evict(entry: ClientEntry): void {
    if (this.#byKey.get(entry.key) === entry) this.#byKey.delete(entry.key);
    this.#idleSince.delete(entry);
    if (entry.holds > 0) return;
    void entry.pooled.disconnect().then(() => {
      // A save that failed meanwhile holds the client again.
      if (entry.holds === 0) this.#open.delete(entry);
    });
  }
}

/** Only a server that a user has added can change. Its session and its tool list then belong to the old one. */
function isEdited({ options: before }: PoolServer, { options: now, isUserServer }: PoolServer): boolean {
  return isUserServer && (before.url !== now.url || JSON.stringify(before.headers) !== JSON.stringify(now.headers));
}

type ClientEvent = ConnectionEvent | OAuthEvent;

/** Many servers never say that their list has changed. */
const LIST_LIFETIME_MS = 60_000;
const INVALIDATING_EVENTS = ['session-lost', 'stream-reopened', 'login', 'logout', 'login-changed'];

/** One user's client for one server, with its cached tool list. */
export class PooledClient {
  readonly server: PoolServer;
  readonly client: McpClient;
  /** Another user's call can evict this client. A header function must not take the last request for that user's. */
  readonly #ownContext = new AsyncResource('hopwise.pool');
  /** Concurrent callers share a listing that is still under way. */
  #list: { tools: Promise<ExecutableTool[]>; expiresAt: number } | undefined;

  /** @throws `CONFIG_INVALID` for a bad option. */
  constructor(server: PoolServer, onEvent: (event: ClientEvent) => void) {
    this.server = server;
    this.client = new McpClient(
      withListener(server.options, (event) => {
        if (invalidatesList(event)) this.forgetTools();
        onEvent(event);
      }),
    );
  }

  /** Returns the cached list, or lists within `timeoutMs`. A failure is not cached. */
  tools(timeoutMs: number): Promise<ExecutableTool[]> {
    if (this.#list && performance.now() < this.#list.expiresAt) return this.#list.tools;

    // The second limit keeps a server from extending the first with progress reports.
    const options = { prefix: toolPrefix(this.server.name), timeoutMs, maxTotalTimeoutMs: timeoutMs };
    const tools = this.client.tools(options).catch((error: unknown) => {
      if (this.#list?.tools === tools) this.forgetTools();
      throw withPoolAdvice(error);
    });
    this.#list = { tools, expiresAt: performance.now() + LIST_LIFETIME_MS };
    return tools;
  }

  forgetTools(): void {
    this.#list = undefined;
  }

  /** Ends the session, and never rejects. A refreshed login that is not saved yet is kept. */
  disconnect(options?: CloseOptions): Promise<void> {
    return this.#ownContext.runInAsyncScope(() => this.client.disconnect(options));
  }

  /** @throws `STORE_UNAVAILABLE` if a refreshed login still cannot be saved. */
  async close(options?: CloseOptions): Promise<void> {
    await this.disconnect(options);
    await this.client.close();
  }
}

function invalidatesList(event: ClientEvent): boolean {
  return event.type === 'list-changed' ? event.list === 'tools' : INVALIDATING_EVENTS.includes(event.type);
}

/** Adds `listener` beside the server's own `onEvent` options. */
function withListener(options: McpClientOptions, listener: (event: ClientEvent) => void): McpClientOptions {
  const { oauth, onEvent, onNotification } = options;
  const beside =
    <Event extends ClientEvent>(own?: (event: Event) => unknown) =>
    (event: Event): void => {
      listener(event);
      callObserver(own, event);
    };
  const settings = oauthSettings(options.oauth);
  return {
    ...options,
    onEvent: beside(onEvent),
    // Under revision 2026-07-28, only a client with a handler subscribes to list changes.
    onNotification: onNotification ?? ((): void => {}),
    oauth: settings ? { ...settings, onEvent: beside(settings.onEvent) } : oauth,
  };
}

function withPoolAdvice(error: unknown): unknown {
  if (!(error instanceof HopwiseError) || error.code !== 'TIMEOUT') return error;
  return amendError(error, { advice: 'Check the server, or raise "listTimeoutMs".', option: 'listTimeoutMs' });
}
