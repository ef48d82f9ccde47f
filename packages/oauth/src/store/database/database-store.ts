import { HopwiseError } from '@hopwise/core';
import { MAX_TIMER_MS, type Rules, refuseUndefined, wholeNumber } from '@hopwise/core/internal';
import { type ChangeOptions, isReplaceable, type StoreEntry, type StoreLock, type TokenStore } from '../token-store.ts';
import { type Database, takeLease } from './database.ts';
import { describeEntry, type EncryptionKey, parseKeys, ValueFormat } from './format.ts';
import { createQueue } from './queue.ts';

/** The options that the Redis and PostgreSQL stores share. */
export interface DatabaseStoreOptions {
  /**
   * Encrypts with AES-256-GCM. Of a list, the first encrypts, any decrypts, and `false` is plain text. An explicit
   * `undefined` is an error. Default: none.
   */
  encryptionKey?: EncryptionKey | readonly (EncryptionKey | false)[];
  /** How long others wait for a lock whose holder has stopped renewing it. Default: 10,000. */
  leaseMs?: number;
  /** How long one command may take, with its retries and its wait for a connection. Default: 5,000. */
  timeoutMs?: number;
}

export const DATABASE_STORE_RULES: Rules<DatabaseStoreOptions> = {
  encryptionKey: 'any',
  leaseMs: wholeNumber(1, MAX_TIMER_MS),
  timeoutMs: wholeNumber(1, MAX_TIMER_MS),
};

/**
 * For each lock, the JSON that its entry can have unless someone else has changed it. Entries are compared and not
 * stored values, since an entry that is written back unchanged is encrypted with a new nonce.
 */
const expectedEntries = new WeakMap<StoreLock, Set<string | undefined>>();

/**
 * Makes a store of a database: a lock is a lease, and a change is a compare-and-set.
 * @throws `CONFIG_INVALID` for a bad key.
 */
export function databaseStore(open: (timeoutMs: number) => Database, options: DatabaseStoreOptions): TokenStore {
  refuseUndefined(options, 'encryptionKey', 'Set the variable that holds it, or leave the option out for plain text.');
  const { encryptionKey = [false], leaseMs = 10_000, timeoutMs = 5000 } = options;
  const encryptionKeys = parseKeys(encryptionKey);
  const database = open(timeoutMs);
  const format = new ValueFormat(database, encryptionKeys);
  const firstKeyFormat = new ValueFormat(database, encryptionKeys.slice(0, 1));
  const enqueue = createQueue(database, timeoutMs);

  async function change(
    key: string,
    entry: StoreEntry | undefined,
    { lock, ttlMs }: ChangeOptions = {},
  ): Promise<void> {
    const json = JSON.stringify(entry);
    const value = entry && format.encode(key, entry);
    const expected = lock && expectedEntries.get(lock);
    const tryToSet = async (): Promise<boolean> => {
      const current = await database.get(key);
      const stored = format.tryDecode(key, current);
      // A value that cannot be read is never overwritten, unless it is only unencrypted.
      if (stored instanceof HopwiseError && !isReplaceable(stored)) throw stored;
      const currentJson = JSON.stringify(stored);
      // Whether the lease has lapsed does not matter: rejecting a save over an unchanged entry would lose a login.
      if (expected && !expected.has(currentJson)) {
        const problem = `${describeEntry(database, key)} has changed since it was locked.`;
        throw new HopwiseError('STORE_CONFLICT', problem, { advice: 'Read it again.' });
      }
      // A write whose reply is lost may have happened, and its retry must not count as a conflict.
      expected?.add(json);
      return database.compareAndSet(key, current, value, ttlMs);
    };
    let isSet = false;
    while (!isSet) isSet = await enqueue(tryToSet, { isUrgent: lock !== undefined });
    if (lock && expected) expectedEntries.set(lock, new Set([json]));
  }

  /** It needs no lock: the entry stays the same, so a holder's save meets no conflict. */
  async function reseal(key: string): Promise<boolean> {
    for (;;) {
      const current = await database.get(key);
      const entry = format.decode(key, current);
      if (!entry || !(firstKeyFormat.tryDecode(key, current) instanceof HopwiseError)) return false;
      if (await database.compareAndSet(key, current, format.encode(key, entry), 'keep')) return true;
    }
  }

  const store: TokenStore = {
    read: async (key, { lock, signal } = {}) =>
      format.decode(key, await enqueue(() => database.get(key), { isUrgent: lock !== undefined, signal })),
    write: change,
    delete: (key, options) => change(key, undefined, options),
    list: () => enqueue(() => database.keys()),
    reseal: (key) => enqueue(() => reseal(key)),
    async lock(key, options = {}) {
      const { value, release } = await takeLease({ ...database, enqueue }, key, leaseMs, options);
      const lock = { release };
      // If the entry is damaged, the holder's own read reports it.
      expectedEntries.set(lock, new Set([JSON.stringify(format.tryDecode(key, value))]));
      return lock;
    },
  };
  const getAll = database.getAll?.bind(database);
  if (getAll) {
    store.readAll = async () =>
      new Map([...(await enqueue(getAll))].map(([key, value]) => [key, format.tryDecode(key, value) ?? {}]));
  }
  return store;
}
