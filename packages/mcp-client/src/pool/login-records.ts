// What the pool keeps in the token store beside the logins. docs/store-formats.md describes the format.
import { isDeepStrictEqual } from 'node:util';
import { HopwiseError } from '@hopwise/core';
import type { StoreLock, TokenStore } from '@hopwise/oauth';
import { GuardedStore } from '@hopwise/oauth/internal';
import { recordKey } from './names.ts';

const VERSION = 1;
const STORE_TIMEOUT_MS = 30_000;
/** As long as the pending login itself is kept, so that a late callback is reported as expired. */
const PENDING_TTL_MS = 25 * 3_600_000;

/** A login that a user may have. It is enough to find the login after its server is edited or removed. */
export interface LoginRecord {
  server: string;
  /** With a hash in place of any query. That form leads to the same login. */
  url: string;
  is_user_server: boolean;
}

/** One user's list of logins, and the server that each pending login is for. A store cannot search by either. */
export class LoginRecords {
  readonly #store: GuardedStore;
  readonly #userId: string;

  constructor(store: TokenStore, userId: string) {
    this.#store = new GuardedStore({ store, timeoutMs: STORE_TIMEOUT_MS });
    this.#userId = userId;
  }

  addPending(state: string, server: string): Promise<void> {
    return this.#store.write(recordKey(this.#userId, state), { version: VERSION, server }, { ttlMs: PENDING_TTL_MS });
  }

  /** The user's id is part of the key, so another user's `state` finds nothing. */
  async pendingServer(state: string): Promise<string | undefined> {
    const { server } = (await this.#store.read(recordKey(this.#userId, state))) ?? {};
    return typeof server === 'string' ? server : undefined;
  }

  /** It never rejects: an entry that stays behind expires, and its login can be completed only once. */
  deletePending(state: string): Promise<void> {
    return this.#store.delete(recordKey(this.#userId, state)).catch(() => {});
  }

  /** Lists a login, and only then lets `logIn` make it, so that there is never one that a logout cannot find. */
  add<T>(record: LoginRecord, logIn: () => Promise<T>): Promise<T> {
    return this.#locked(async (records, lock) => {
      const isListed = records.some((other) => isDeepStrictEqual(other, record));
      if (!isListed) await this.#write([...records, record], lock);
      return logIn();
    });
  }

  /** Passes `logOut` the logins to `server`, or all of them, and takes them off the list once it has succeeded. */
  remove<T>(server: string | undefined, logOut: (records: LoginRecord[]) => Promise<T>): Promise<T> {
    return this.#locked(async (records, lock) => {
      const kept = records.filter((record) => server !== undefined && record.server !== server);
      const result = await logOut(records.filter((record) => !kept.includes(record)));
      if (kept.length < records.length) await this.#write(kept, lock);
      return result;
    });
  }

  /** The lock keeps a logout on one replica from unlisting a login that another replica is about to save. */
  #locked<T>(work: (records: LoginRecord[], lock: StoreLock) => Promise<T>): Promise<T> {
    const key = recordKey(this.#userId);
    return this.#store.withLock(key, async (lock) => {
      const { version = VERSION, logins = [] } = (await this.#store.read(key, { lock })) ?? {};
      if (version === VERSION && Array.isArray(logins)) return await work(logins, lock);
      throw new HopwiseError('STORE_UNREADABLE', "This user's list of logins is damaged, or from a later release.", {
        advice: `Upgrade Hopwise, or delete the entry "${key}".`,
      });
    });
  }

  #write(logins: LoginRecord[], lock: StoreLock): Promise<void> {
    const key = recordKey(this.#userId);
    if (logins.length === 0) return this.#store.delete(key, { lock });
    return this.#store.write(key, { version: VERSION, logins }, { lock });
  }
}
