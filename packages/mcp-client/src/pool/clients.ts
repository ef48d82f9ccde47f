import type { CloseOptions } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { callObserver } from '@hopwise/core/internal';
import { PooledClient } from './pooled-client.ts';
import type { Server } from './servers.ts';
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
  async use<T>(server: Server, work: (pooled: PooledClient) => Promise<T>): Promise<T> {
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
    if (this.#closing) throw new HopwiseError('CLOSED', 'The pool is closed.', { advice: 'Make a new one.' });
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

  #entryFor(server: Server): ClientEntry {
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
function isEdited({ options: before }: Server, { options: now, isUserServer }: Server): boolean {
  return isUserServer && (before.url !== now.url || JSON.stringify(before.headers) !== JSON.stringify(now.headers));
}
