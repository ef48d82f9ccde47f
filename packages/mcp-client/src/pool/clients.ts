import type { CloseOptions } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { unrefTimer } from '@hopwise/core/internal';
import { PooledClient } from './pooled-client.ts';
import type { PoolServer } from './servers.ts';
import type { PoolSettings } from './settings.ts';
import { moveSubscriptions } from './subscriptions.ts';
import type { Listing } from './tool-list.ts';
import { WeakValues } from './weak-values.ts';

/** Longer than a provider takes between two tries to save a login. */
const SAVE_RETRY_MS = 60_000;

/** Makes clients on demand, and closes the least recently used when they are idle or too many. */
export class Clients {
  readonly settings: PoolSettings;
  readonly listings: WeakValues<string, Listing> = new WeakValues();
  /** The clients that take new work, by user and then by server. */
  readonly #byUser = new Map<string | undefined, Map<string, PooledClient>>();
  #count = 0;
  /** An evicted client may still be refreshing for a caller who has left. That work keeps it here, for `close`. */
  readonly #reachable = new WeakValues<symbol, PooledClient>();
  /** When each unused client became so, the oldest first. */
  readonly #idleSince = new Map<PooledClient, number>();
  #timer: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(settings: PoolSettings) {
    this.settings = settings;
  }

  /** Runs `work` with the server's client, which stays open meanwhile. */
  async use<T>(server: PoolServer, work: (pooled: PooledClient) => Promise<T>): Promise<T> {
    this.assertOpen();
    const pooled = this.#clientFor(server);
    this.#hold(pooled);
    try {
      return await pooled.runAs(server, work);
    } finally {
      this.#release(pooled);
    }
  }

  /** Evicts those of a user's clients that `isChosen` picks. Their calls may finish. */
  evictWhere(userId: string | undefined, isChosen: (server: PoolServer) => boolean): void {
    for (const pooled of this.#byUser.get(userId)?.values() ?? []) if (isChosen(pooled.server)) this.#evict(pooled);
  }

  /** Also ends their calls, and those of clients that an edit has replaced. */
  async disconnectWhere(userId: string, isChosen: (server: PoolServer) => boolean): Promise<void> {
    this.evictWhere(userId, isChosen);
    const chosen = this.#reachable.values().filter(({ server }) => server.userId === userId && isChosen(server));
    await Promise.all(chosen.map((pooled) => pooled.disconnect()));
  }

  /** Lets a client become idle whose last subscription has ended. */
  touch(server: PoolServer): void {
    const pooled = this.#current(server);
    if (!pooled) return;
    this.#hold(pooled);
    this.#release(pooled);
  }

  /** Tells whether a client takes new work. */
  isCurrent(pooled: PooledClient): boolean {
    return this.#current(pooled.server) === pooled;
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
    const results = await Promise.allSettled(this.#reachable.values().map((pooled) => pooled.close(options)));
    this.#byUser.clear();
    this.#idleSince.clear();
    const failure = results.find((result) => result.status === 'rejected');
    if (failure) throw failure.reason;
  }

  #current({ userId, name }: PoolServer): PooledClient | undefined {
    return this.#byUser.get(userId)?.get(name);
  }

  #clientFor(server: PoolServer): PooledClient {
    const known = this.#current(server);
    if (known?.accept(server)) return known;

    const pooled = new PooledClient(server, this);
    this.#reachable.add(Symbol(), pooled);
    if (known) {
      // An answer from before the edit serves its own call, and then its client is closed.
      if (server.order < known.server.order) return pooled;
      pooled.runAs(server, () => moveSubscriptions(known, pooled));
      this.#evict(known);
    }
    const { userId, name } = server;
    this.#byUser.set(userId, (this.#byUser.get(userId) ?? new Map()).set(name, pooled));
    this.#count++;
    this.#evictIdle();
    return pooled;
  }

  #hold(pooled: PooledClient): void {
    pooled.holds++;
    this.#idleSince.delete(pooled);
  }

  #release(pooled: PooledClient): void {
    if (--pooled.holds > 0 || this.#closing) return;
    if (!this.isCurrent(pooled)) return this.#evict(pooled);
    if (pooled.subscriptions.size > 0) return;
    this.#idleSince.set(pooled, performance.now());
    this.#evictIdle();
  }

  /** Until the save works, this client has the only good refresh token. A new one would send the spent token. */
  holdForSave(pooled: PooledClient): void {
    this.#hold(pooled);
    unrefTimer(setTimeout(() => this.#release(pooled), SAVE_RETRY_MS));
  }

  /** Evicts the idle clients that are too old or too many, and sets the timer for the next. */
  #evictIdle(): void {
    const { idleMs, maxClients } = this.settings;
    for (const [pooled, since] of this.#idleSince) {
      const remainingMs = since + idleMs - performance.now();
      if (remainingMs > 0 && this.#count <= maxClients) return this.#checkAgainIn(remainingMs);
      this.#evict(pooled);
    }
  }

  /** One timer serves all clients. One that is set already fires in good time, since the oldest client only gets newer. */
  #checkAgainIn(ms: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#evictIdle();
    }, ms);
    unrefTimer(this.#timer);
  }

  /** A client that is busy takes no new work, and comes here again when it is released. */
  #evict(pooled: PooledClient): void {
    const { userId, name } = pooled.server;
    const ofUser = this.#byUser.get(userId);
    if (ofUser?.get(name) === pooled) {
      ofUser.delete(name);
      if (ofUser.size === 0) this.#byUser.delete(userId);
      this.#count--;
    }
    this.#idleSince.delete(pooled);
    pooled.subscriptions.clear();
    if (pooled.holds === 0) void pooled.disconnect();
  }
}
