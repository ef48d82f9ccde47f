import type { CloseOptions } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { callObserver } from '@hopwise/core/internal';
import { PooledClient } from './pooled-client.ts';
import type { Server } from './servers.ts';
import type { PoolSettings } from './settings.ts';

/** Longer than a provider takes between two tries to save a login. */
const SAVE_RETRY_MS = 60_000;

interface Slot {
  key: string;
  pooled: PooledClient;
  /** How many pieces of work need the client. It is closed only at zero. */
  holds: number;
}

/** Makes clients on demand, and closes the least recently used when they are idle or too many. */
export class Clients {
  readonly #settings: PoolSettings;
  /** The clients that take new work. */
  readonly #byKey = new Map<string, Slot>();
  /** Every client that is not yet closed: also those that are replaced but busy, or are closing. */
  readonly #open = new Set<Slot>();
  /** When each unused client became so, the oldest first. */
  readonly #idleSince = new Map<Slot, number>();
  #timer: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(settings: PoolSettings) {
    this.#settings = settings;
  }

  /** Runs `work` with the server's client, which stays open meanwhile. */
  async use<T>(server: Server, work: (pooled: PooledClient) => Promise<T>): Promise<T> {
    this.assertOpen();
    const slot = this.#slotFor(server);
    this.#hold(slot);
    try {
      return await work(slot.pooled);
    } finally {
      this.#release(slot);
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
    for (const slots of [this.#byKey, this.#open, this.#idleSince]) slots.clear();
    const failure = results.find((result) => result.status === 'rejected');
    if (failure) throw failure.reason;
  }

  #slotFor(server: Server): Slot {
    const { userId, name } = server;
    const key = JSON.stringify([userId, name]);
    const known = this.#byKey.get(key);
    if (known && !isEdited(known.pooled.server, server)) return known;

    const pooled = new PooledClient(server, (event) => {
      if (event.type === 'save-failed') this.#holdForSave(slot);
      callObserver(this.#settings.onEvent, { ...event, userId, server: name });
    });
    const slot: Slot = { key, pooled, holds: 0 };
    if (known) this.#evict(known);
    this.#byKey.set(key, slot);
    this.#evictIdle();
    return slot;
  }

  #hold(slot: Slot): void {
    slot.holds++;
    this.#open.add(slot);
    this.#idleSince.delete(slot);
  }

  #release(slot: Slot): void {
    if (--slot.holds > 0 || this.#closing) return;
    if (this.#byKey.get(slot.key) !== slot) return this.#evict(slot);
    this.#idleSince.set(slot, performance.now());
    this.#evictIdle();
  }

  /** Until the save works, this client has the only good refresh token. A new one would send the spent token. */
  #holdForSave(slot: Slot): void {
    this.#hold(slot);
    setTimeout(() => this.#release(slot), SAVE_RETRY_MS).unref();
  }

  /** Evicts the idle clients that are too old or too many, and sets the timer for the next. */
  #evictIdle(): void {
    const { idleMs, maxClients } = this.#settings;
    for (const [slot, since] of this.#idleSince) {
      const remainingMs = since + idleMs - performance.now();
      if (remainingMs > 0 && this.#byKey.size <= maxClients) return this.#checkAgainIn(remainingMs);
      this.#evict(slot);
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
  #evict(slot: Slot): void {
    if (this.#byKey.get(slot.key) === slot) this.#byKey.delete(slot.key);
    this.#idleSince.delete(slot);
    if (slot.holds > 0) return;
    void slot.pooled.disconnect().then(() => slot.holds > 0 || this.#open.delete(slot));
  }
}

/** Only a server that a user has added can change. Its session and its tool list then belong to the old one. */
function isEdited({ options: before }: Server, { options: now, isUserServer }: Server): boolean {
  return isUserServer && (before.url !== now.url || JSON.stringify(before.headers) !== JSON.stringify(now.headers));
}
