import type { HopwiseError } from '@hopwise/core';
import { checkOptions, isRecord, refuseUndefined, type TimeLimit, withTimeout } from '@hopwise/core/internal';

/** What a store keeps under one key: any JSON object. A store never looks inside it. */
export type StoreEntry = Record<string, unknown>;

/** The right to change one entry, held by one caller at a time. */
export interface StoreLock {
  /** Lets the next caller in. It never rejects, and a second call does nothing. */
  release(): Promise<void>;
}

/** Options of {@link TokenStore.read}. They matter only to a store in which reads can queue. */
export interface ReadOptions {
  /** Aborts when nobody waits for the result any more. */
  signal?: AbortSignal;
  /** The lock that the caller holds. Such a read should go first, since others wait for that lock. */
  lock?: StoreLock;
}

/** Options of {@link TokenStore.write} and {@link TokenStore.delete}. */
export interface ChangeOptions {
  /**
   * The lock that the caller holds on this key. A store whose locks can lapse must then reject the change, with
   * `STORE_CONFLICT`, if someone else has changed the entry since the lock was taken. Writing an entry back as it was
   * does not change it.
   */
  lock?: StoreLock;
  /** After this long the entry expires, and the store drops it. Default: it never expires. */
  ttlMs?: number;
}

/** Options of {@link TokenStore.lock}. */
export interface LockOptions {
  /** Ends the wait. */
  signal?: AbortSignal;
  /**
   * Whether to take a lock whose holder has stopped renewing it. With `false` the caller goes on waiting, since that
   * holder may only be paused, in the middle of a refresh. Default: `true`.
   */
  takeOver?: boolean;
}

/**
 * Where logins are kept. Methods reject with `STORE_UNREADABLE` when stored data is damaged, which they leave alone,
 * and with `STORE_UNAVAILABLE` when trying again may help.
 *
 * Check a store of your own with `testStoreContract` from `@hopwise/oauth/testing`.
 */
export interface TokenStore {
  /** The file behind the store, if there is one. Errors use it to name the login command that writes there. */
  readonly path?: string;
  /** Returns a copy of the entry as it is now, and never from a cache or a replica, or `undefined` if there is none. */
  read(key: string, options?: ReadOptions): Promise<StoreEntry | undefined>;
  /** Replaces the entry, all at once and durably. Other entries stay as they are. */
  write(key: string, entry: StoreEntry, options?: ChangeOptions): Promise<void>;
  /** Removes the entry, if there is one. */
  delete(key: string, options?: ChangeOptions): Promise<void>;
  /** Returns every key. */
  list(): Promise<string[]>;
  /**
   * Returns every entry by its key, for a store that can do so faster than by one `read` for each. A damaged entry is
   * returned as its `STORE_UNREADABLE` error. `listLogins` uses it where it exists.
   */
  readAll?(): Promise<Map<string, StoreEntry | HopwiseError>>;
  /**
   * For a store that encrypts: puts an entry under its first key, and tells whether it had to. It keeps the entry's
   * expiry, and undoes no change that is made meanwhile. `reencrypt` needs it.
   */
  reseal?(key: string): Promise<boolean>;
  /**
   * Waits until no other caller, process or host holds this key, or rejects with the signal's reason.
   * It blocks no other key, and no read or write.
   */
  lock(key: string, options?: LockOptions): Promise<StoreLock>;
}

/** For a store that takes no options. An `encryptionKey` that it ignored would leave the tokens in plain text. */
export function refuseOptions([options]: unknown[]): void {
  const advice = 'This store takes no options. The Redis and PostgreSQL stores can encrypt.';
  if (!isRecord(options)) return;
  checkOptions(options, { encryptionKey: { advice } });
  refuseUndefined(options, 'encryptionKey', advice);
}

/** Marks the error for a plain entry that a store with a key rejects. Unlike a sealed one, it may be replaced. */
export const REPLACEABLE: unique symbol = Symbol.for('hopwise.replaceable');

export function isReplaceable(error: unknown): boolean {
  return REPLACEABLE in Object(error);
}

/** Waits for a lock until a time limit. One that comes too late is released, since nobody is left to do that. */
export function lockWithin<T extends StoreLock>(
  limit: TimeLimit,
  take: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return withTimeout(limit, async (signal) => {
    const lock = await take(signal);
    if (signal.aborted) await lock.release();
    return lock;
  });
}
