import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { backOff, takingTurns, unrefTimer } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import { emit, isUsable, type ProviderConfig } from '../config/provider-config.ts';
import { applyChanges, ENTRY_VERSION, type Entry, isSameToken, parseEntry, tokenHash } from '../store/entry.ts';
import type { LockOptions, StoreLock } from '../store/token-store.ts';
import { findLogin, type Identity, identify, type Snapshot, toSnapshot } from './find-login.ts';
import { type GuardedRead, GuardedStore } from './guarded-store.ts';
import type { LoginState } from './login-state.ts';
import { takeRefreshSlot } from './refresh-slots.ts';

/** The right to change a login. In `changes`, `undefined` removes a field. */
export interface LockedEntry {
  /** As read under the lock. */
  entry: Entry | undefined;
  /** Reads it again. */
  read(): Promise<Entry | undefined>;
  /** Writes it back unchanged, and rejects if the store cannot take that. */
  proveWritable(): Promise<void>;
  /** Saves, or rejects. */
  write(changes: Entry): Promise<void>;
  /** Saves what must not be lost. If that fails, the change counts as made, and the lock is kept until a retry works. */
  writeOrRetry(changes: Entry): Promise<void>;
  delete(): Promise<void>;
}

/** How to wait for the lock. Without a `signal`, closing the provider ends the wait. */
interface LockRequest extends LockOptions, Pick<GuardedRead, 'isReplacing'> {
  /** Whether to wait for one of the store's refresh slots first. */
  isRefresh?: boolean;
}

interface HeldLock {
  lock: StoreLock;
  releaseSlot?: () => void;
  /** Why the last save failed, while the entry in memory is newer than the stored one. */
  saveError?: HopwiseError;
}

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 5000;
/** So many retries keep a finished program alive. A store that stays broken must not do so for ever. */
const AWAITED_RETRIES = 7;

/** Keeps one login's entry in memory and in the store alike: it reads, locks, saves, and retries a failed save. */
export class StoredLogin {
  readonly store: GuardedStore;
  readonly #config: ProviderConfig;
  readonly #closing: AbortSignal;
  readonly #state: LoginState;
  #identity?: Promise<Identity>;
  /** This provider's changes take turns, so that they can share a lock that is kept for a retry. */
  readonly #enqueue = takingTurns();
  #held?: HeldLock;
  #retries = 0;
  #retryTimer?: ReturnType<typeof setTimeout>;

  constructor(config: ProviderConfig, closing: AbortSignal, state: LoginState) {
    this.store = new GuardedStore(config);
    this.#config = config;
    this.#closing = closing;
    this.#state = state;
  }

  identity(): Promise<Identity> {
    this.#identity ??= identify(this.#config);
    return this.#identity;
  }

  /** Returns the newer of the stored entry and the one in memory, and changes neither. */
  async peek(options?: GuardedRead): Promise<Entry | undefined> {
    if (this.#held?.saveError) return this.#state.entry;
    const found = await this.#find(options);
    return this.#state.isRolledBack(found) ? this.#state.entry : found.entry;
  }

  /** Brings the entry in memory up to date. While this provider holds the lock, it already is. */
  async load(): Promise<Entry | undefined> {
    if (this.#held) return this.#state.entry;
    const readNumber = this.#state.beginRead();
    const found = await this.#find({ signal: this.#closing });
    if (this.#isOutdated(readNumber)) return this.#state.entry;

    const isRolledBack = this.#state.isRolledBack(found);
    if (isRolledBack || this.#needsBinding(found)) await this.#repair();
    // A repair that got the lock has read the entry again. After one that did not, this read is still the newest.
    const isNewest = !isRolledBack && !this.#isOutdated(readNumber);
    if (isNewest) this.#state.adopt(found, { isOwn: false, readNumber });
    return this.#state.entry;
  }

  /** Runs `work` under the store's lock. @throws `CLOSED` if the provider closes before it has the lock. */
  locked<T>(work: (locked: LockedEntry) => Promise<T>, request: LockRequest = {}): Promise<T> {
    return this.#enqueue(async () => {
      this.#closing.throwIfAborted();
      const held = this.#held ?? (await this.#acquire(request));
      try {
        return await work(this.#lockedEntry(held));
      } finally {
        await this.#releaseIfSaved(held);
      }
    });
  }

  /** Waits for work in progress, and tries a failed save one last time. @throws `STORE_UNAVAILABLE` if that fails. */
  close(): Promise<void> {
    return this.#enqueue(async () => {
      const held = this.#held;
      if (!held) return;
      await this.#save(held, this.#current);
      const cause = held.saveError;
      held.saveError = undefined;
      await this.#releaseIfSaved(held);
      if (!cause) return;
      const problem = `The refreshed login for ${displayUrl(this.#config.url)} could not be saved, and may be lost.`;
      throw new HopwiseError('STORE_UNAVAILABLE', problem, { advice: 'Fix the store, then log in again.', cause });
    });
  }

  /** Taking the lock reads the entry, so there is always one while the lock is held. */
  get #current(): Snapshot {
    return this.#state.snapshot as Snapshot;
  }

  #isOutdated(readNumber: number): boolean {
    return this.#held !== undefined || this.#state.isOvertaken(readNumber);
  }

  async #find(options?: GuardedRead): Promise<Snapshot> {
    const identity = await this.identity();
    return findLogin((key) => this.store.read(key, options), this.#config, identity, this.#state.snapshot?.key);
  }

  /** Another tool's entry is bound to our server before its first use, so that no other server with this name gets it. */
  #needsBinding({ entry }: Snapshot): boolean {
    if (!entry || entry.server_url) return false;
    return isUsable(this.#config, entry) && !isSameToken(entry, this.#state.entry);
  }

  /** Binds the entry, if it needs that. Taking the lock is enough to undo a rollback. */
  async #repair(): Promise<void> {
    try {
      await this.locked(async ({ entry, ...locked }) => {
        if (entry && !entry.server_url) await locked.write({});
      });
    } catch (error) {
      this.#closing.throwIfAborted();
      emit(this.#config, { type: 'save-failed', error: error as HopwiseError });
    }
  }

  async #acquire({ isRefresh, signal = this.#closing, ...request }: LockRequest): Promise<HeldLock> {
    const releaseSlot = isRefresh ? await takeRefreshSlot(this.#config, this.#state.entry, signal) : undefined;
    try {
      const { lock, found } = await this.#lockAndRead({ ...request, signal });
      const held = { lock, releaseSlot };
      this.#held = held;
      if (this.#state.isRolledBack(found)) await this.#save(held, this.#current);
      else this.#state.adopt(found, { isOwn: false });
      return held;
    } catch (error) {
      releaseSlot?.();
      throw error;
    }
  }

  /** Another server's login may take the name while we wait for its lock, and ours then has another key. */
  async #lockAndRead({ isReplacing, ...options }: LockRequest): Promise<{ lock: StoreLock; found: Snapshot }> {
    let { key } = this.#state.snapshot ?? (await this.#find({ isReplacing, signal: options.signal }));
    for (;;) {
      const lock = await this.store.lock(key, options);
      const found = await this.#find({ isReplacing, lock }).catch(async (error: unknown) => {
        await this.store.release(lock);
        throw error;
      });
      if (found.key === key) return { lock, found };
      await this.store.release(lock);
      key = found.key;
    }
  }

  #lockedEntry(held: HeldLock): LockedEntry {
    const commit = async (snapshot: Snapshot): Promise<void> => {
      await this.#put(held, snapshot);
      held.saveError = undefined;
      this.#state.adopt(snapshot, { isOwn: true });
    };
    return {
      entry: this.#current.entry,
      read: async () => {
        // After a failed save, the store is behind.
        if (held.saveError) return this.#current.entry;
        const found = await this.#find({ lock: held.lock });
        const isOurs = found.key === this.#current.key;
        if (isOurs && !this.#state.isRolledBack(found)) this.#state.adopt(found, { isOwn: false });
        return this.#current.entry;
      },
      proveWritable: async () => {
        // After a failed save the only good token is in memory already, so another refresh risks nothing more.
        if (!held.saveError) await this.#put(held, this.#current);
      },
      write: async (changes) => commit(await this.#withChanges(changes)),
      writeOrRetry: async (changes) => this.#save(held, await this.#withChanges(changes)),
      delete: async () => commit(await toSnapshot(this.#current.key, undefined)),
    };
  }

  async #withChanges(changes: Entry): Promise<Snapshot> {
    const { url, name } = await this.identity();
    const { key, stored, entry } = this.#current;
    const changed = applyChanges(stored, { login_id: entry?.login_id, generation: entry?.generation, ...changes });
    const bookkeeping = {
      version: ENTRY_VERSION,
      server_url: url,
      server_name: key === name ? undefined : name,
      token_hash: await tokenHash(parseEntry(changed)),
    };
    return toSnapshot(key, applyChanges(changed, bookkeeping));
  }

  #put({ lock }: HeldLock, { key, stored }: Snapshot): Promise<void> {
    return stored ? this.store.write(key, stored, { lock }) : this.store.delete(key, { lock });
  }

  /** Saves `ours`, and only then lets requests use it. It never rejects: a failure is noted for a retry. */
  async #save(held: HeldLock, ours: Snapshot): Promise<void> {
    let winner = ours;
    try {
      await this.#put(held, ours).catch(async (error: unknown) => {
        if (!isHopwiseError(error, 'STORE_CONFLICT')) throw error;
        winner = await this.#resolveConflict(held, ours);
      });
      held.saveError = undefined;
    } catch (error) {
      held.saveError = error as HopwiseError;
      emit(this.#config, { type: 'save-failed', error: held.saveError });
    }
    this.#state.adopt(winner, { isOwn: winner === ours });
  }

  /**
   * The entry changed under our lock: the store was rolled back, or the lock lapsed. Whoever took it then may have
   * sent the token that we had spent, and ended the login for that. So this locks again, and keeps the newer entry.
   */
  async #resolveConflict(held: HeldLock, ours: Snapshot): Promise<Snapshot> {
    await this.store.release(held.lock);
    const { lock, found } = await this.#lockAndRead({});
    held.lock = lock;
    if (!this.#state.isRolledBack(found, ours)) return found;
    await this.#put(held, ours);
    return ours;
  }

  /** Until a save succeeds the store holds a spent refresh token, so nobody else may have the lock. */
  async #releaseIfSaved(held: HeldLock): Promise<void> {
    clearTimeout(this.#retryTimer);
    if (held.saveError) return this.#retryLater(held);
    this.#held = undefined;
    this.#retries = 0;
    await this.store.release(held.lock);
    held.releaseSlot?.();
  }

  #retryLater(held: HeldLock): void {
    const saveAgain = async (): Promise<void> => {
      if (!held.saveError) return;
      await this.#save(held, this.#current);
      await this.#releaseIfSaved(held);
    };
    const delayMs = backOff(FIRST_RETRY_MS, this.#retries++, MAX_RETRY_MS);
    this.#retryTimer = setTimeout(() => void this.#enqueue(saveAgain), delayMs);
    if (this.#retries > AWAITED_RETRIES) unrefTimer(this.#retryTimer);
  }
}
