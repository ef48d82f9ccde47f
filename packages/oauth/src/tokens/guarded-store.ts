import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { formatDuration, Semaphore, withTimeout } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import { errorCode } from '../protocol/http.ts';
import type { ChangeOptions, LockOptions, StoreEntry, StoreLock, TokenStore } from '../store/token-store.ts';

/** A dead holder's lease takes some seconds to lapse, however short the time limit is. */
const LEASE_ALLOWANCE_MS = 15_000;
const ADVICE = 'Check the store, and try again.';

/** Wraps any store with a time limit on each operation. It replaces the store's own errors, which may quote an entry. */
export class GuardedStore {
  readonly #store: TokenStore;
  readonly #timeoutMs: number;

  constructor({ store, timeoutMs }: { store: TokenStore; timeoutMs: number }) {
    this.#store = store;
    this.#timeoutMs = timeoutMs;
  }

  read(key: string): Promise<StoreEntry | undefined> {
    return this.#limit(() => this.#store.read(key));
  }

  write(key: string, entry: StoreEntry, options: ChangeOptions): Promise<void> {
    return this.#limit(() => this.#store.write(key, entry, options));
  }

  delete(key: string, options?: ChangeOptions): Promise<void> {
    return this.#limit(() => this.#store.delete(key, options));
  }

  /** Waits longer than a healthy holder needs for an exchange and a save. @throws The signal's reason, too. */
  async lock(key: string, { signal, takeOver }: LockOptions = {}): Promise<StoreLock> {
    const ms = 2 * this.#timeoutMs + LEASE_ALLOWANCE_MS;
    const onTimeout = (): Error =>
      new HopwiseError('STORE_UNAVAILABLE', `Another process has held this login's lock for ${formatDuration(ms)}.`, {
        advice: 'If it is suspended, resume or end it.',
      });
    try {
      return await withTimeout({ ms, onTimeout, signals: [signal] }, async (limited) => {
        const lock = await this.#store.lock(key, { signal: limited, takeOver });
        if (limited.aborted) await lock.release();
        return lock;
      });
    } catch (error) {
      signal?.throwIfAborted();
      return throwStoreError(error);
    }
  }

  async withLock<T>(key: string, work: (lock: StoreLock) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const lock = await this.lock(key, { signal });
    return work(lock).finally(() => this.release(lock));
  }

  /** Never rejects. */
  release(lock: StoreLock): Promise<void> {
    return this.#limit(() => lock.release()).catch(() => {});
  }

  #limit<T>(operation: () => Promise<T>): Promise<T> {
    const ms = this.#timeoutMs;
    const onTimeout = (): Error =>
      new HopwiseError('STORE_UNAVAILABLE', `The token store did not answer in ${formatDuration(ms)}.`, {
        advice: ADVICE,
      });
    return withTimeout({ ms, onTimeout }, operation).catch(throwStoreError);
  }
}

function throwStoreError(error: unknown): never {
  throw (
    findHopwiseError(error) ??
    new HopwiseError('STORE_UNAVAILABLE', `The token store failed (${errorCode(error)}).`, { advice: ADVICE })
  );
}

const SLOTS_PER_STORE = 32;
/** Fewer, so that one server whose token endpoint stalls cannot block the refreshes of the others. */
const SLOTS_PER_SERVER = 28;

/** By path where there is one, since each client makes its own handle on a token file. An idle store has none. */
const slotsByStore = new Map<string | TokenStore, Semaphore>();

/**
 * Waits until this process may start one more refresh on the store, and gives the function to call once that is saved.
 *
 * A refresh token that is spent but not yet saved is lost in a crash, so the limit bounds that loss. The wait has no
 * time limit while the queue moves.
 * @throws `AUTH_UNAVAILABLE` if no refresh finishes within `timeoutMs`, or the signal's reason.
 */
export async function takeRefreshSlot(config: ProviderConfig, signal: AbortSignal): Promise<() => void> {
  const { store, url, timeoutMs } = config;
  signal.throwIfAborted();
  const key = store.path ?? store;
  const slots = slotsByStore.get(key) ?? new Semaphore(SLOTS_PER_STORE, SLOTS_PER_SERVER);
  slotsByStore.set(key, slots);
  const release = await slots.acquire({
    group: url.origin,
    stallMs: timeoutMs,
    onStall: () => stalled(timeoutMs),
    signal,
  });
  return () => {
    release();
    if (slots.isIdle) slotsByStore.delete(key);
  };
}

function stalled(ms: number): HopwiseError {
  const problem = `The refresh waited behind others on the same store, and none finished in ${formatDuration(ms)}.`;
  return new HopwiseError('AUTH_UNAVAILABLE', problem, { advice: 'The login is kept. Try again later.' });
}
