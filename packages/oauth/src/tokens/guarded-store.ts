import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { withTimeout } from '@hopwise/core/internal';
import { errorCode } from '../protocol/http.ts';
import { isLoginKey } from '../store/keys.ts';
import type { ChangeOptions, LockOptions, ReadOptions, StoreEntry, StoreLock } from '../store/token-store.ts';
import { isReplaceable, lockWithin, type TokenStore } from '../store/token-store.ts';

/** A dead holder's lease takes some seconds to lapse, however short the time limit is. */
const LEASE_ALLOWANCE_MS = 15_000;

export interface GuardedRead extends ReadOptions {
  /**
   * Whether a plain entry that a store with a key rejects counts as absent, for a caller that will replace it.
   * Default: only for the records beside the logins, which a login makes again.
   */
  isReplacing?: boolean;
}

/** Wraps any store with a time limit on each operation. It replaces the store's own errors, which may quote an entry. */
export class GuardedStore {
  readonly #store: TokenStore;
  readonly #timeoutMs: number;

  constructor({ store, timeoutMs }: { store: TokenStore; timeoutMs: number }) {
    this.#store = store;
    this.#timeoutMs = timeoutMs;
  }

  async read(key: string, options: GuardedRead = {}): Promise<StoreEntry | undefined> {
    const { lock, signal, isReplacing = !isLoginKey(key) } = options;
    try {
      return await this.#limit((limited) => this.#store.read(key, { lock, signal: limited }), signal);
    } catch (error) {
      if (isReplacing && isReplaceable(error)) return undefined;
      throw error;
    }
  }

  write(key: string, entry: StoreEntry, options: ChangeOptions): Promise<void> {
    return this.#limit(() => this.#store.write(key, entry, options));
  }

  delete(key: string, options?: ChangeOptions): Promise<void> {
    return this.#limit(() => this.#store.delete(key, options));
  }

  /** Waits longer than a healthy holder needs for an exchange and a save. @throws The signal's reason, too. */
  async lock(key: string, { signal, takeOver }: LockOptions = {}): Promise<StoreLock> {
    const onTimeout = (duration: string): Error => {
      const problem = `Another process has held this login's lock for ${duration}.`;
      return unavailable(problem, 'If it is suspended, resume or end it.');
    };
    const limit = { ms: 2 * this.#timeoutMs + LEASE_ALLOWANCE_MS, onTimeout, signals: [signal] };
    try {
      return await lockWithin(limit, (limited) => this.#store.lock(key, { signal: limited, takeOver }));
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

  #limit<T>(operation: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const onTimeout = (duration: string): Error => unavailable(`The token store did not answer in ${duration}.`);
    return withTimeout({ ms: this.#timeoutMs, onTimeout, signals: [signal] }, operation).catch(throwStoreError);
  }
}

function throwStoreError(error: unknown): never {
  throw findHopwiseError(error) ?? unavailable(`The token store failed (${errorCode(error)}).`);
}

function unavailable(problem: string, advice = 'Check the store, and try again.'): HopwiseError {
  return new HopwiseError('STORE_UNAVAILABLE', problem, { advice });
}
