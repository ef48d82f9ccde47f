import { spawnSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { HopwiseError } from '@hopwise/core';
import { memoryStore, type StoreLock, type TokenStore } from '@hopwise/oauth';
import { type StoreContractOptions, testStoreContract } from '@hopwise/oauth/testing';
import { expect, test } from 'vitest';

/** Runs the whole contract at once, and gives the names of the tests that fail. */
async function failures(open: () => TokenStore, lockAndStall?: StoreContractOptions['lockAndStall']) {
  const outcomes: Promise<string[]>[] = [];
  testStoreContract({
    test: (name, run) =>
      outcomes.push(
        run().then(
          () => [],
          () => [name],
        ),
      ),
    open() {
      const store = open();
      return [store, store];
    },
    lockAndStall,
  });
  return (await Promise.all(outcomes)).flat();
}

test.concurrent.for<[string, (store: TokenStore) => Partial<TokenStore>, string]>([
  ['does not lock', () => ({ lock: async () => ({ release: async () => {} }) }), 'one holder at a time'],
  [
    'drops entries early',
    (store) => ({ write: (key, entry, { ttlMs } = {}) => store.write(key, entry, { ttlMs: ttlMs && ttlMs / 1e6 }) }),
    'expires after its ttlMs',
  ],
  [
    'merges entries',
    (store) => ({
      write: async (key, entry, options) => store.write(key, { ...(await store.read(key)), ...entry }, options),
    }),
    'replaces the entry whole',
  ],
  ['keeps keys as UTF-8', (store) => ({ read: (key) => store.read(Buffer.from(key).toString()) }), 'a key of its own'],
  [
    "hides a signal's reason",
    (store) => ({ lock: (...args) => store.lock(...args).catch(() => Promise.reject(new Error('No lock.'))) }),
    "its signal's reason",
  ],
])('the contract fails a store that %s', async ([, breakStore, name], { expect }) => {
  const open = () => {
    const store = memoryStore();
    return { ...store, ...breakStore(store) };
  };
  expect(await failures(open)).toContainEqual(expect.stringContaining(name));
});

const stalled = new WeakSet<StoreLock>();

/** A store whose stalled locks lapse at once, with at most one flaw. */
function lapsingStore(flaw?: string): TokenStore {
  const store = memoryStore();
  const holders = new Map<string, StoreLock>();
  const seen = new WeakMap<StoreLock, string>();
  const jsonOf = async (key: string) => JSON.stringify(await store.read(key));

  async function check(key: string, lock?: StoreLock) {
    if (!lock || holders.get(key) === lock || flaw === 'lets a lapsed lock overwrite') return;
    if (flaw === 'rejects every save of a lapsed lock' || seen.get(lock) !== (await jsonOf(key))) {
      throw new HopwiseError('STORE_CONFLICT', 'Changed.');
    }
  }

  return {
    ...store,
    write: (key, entry, options) => {
      const copy = JSON.parse(JSON.stringify(entry));
      return check(key, options?.lock).then(() => store.write(key, copy, options));
    },
    delete: (key, options) => check(key, options?.lock).then(() => store.delete(key)),
    async lock(key, { signal, takeOver = true } = {}) {
      const mayTakeOver = takeOver || flaw === 'ignores takeOver';
      signal?.throwIfAborted();
      while (holders.has(key) && !(mayTakeOver && stalled.has(holders.get(key)!))) {
        await delay(1);
        signal?.throwIfAborted();
      }
      const lock = {
        async release() {
          if (holders.get(key) === lock) holders.delete(key);
        },
      };
      holders.set(key, lock);
      seen.set(lock, await jsonOf(key));
      return lock;
    },
  };
}

test.concurrent.for<[string, string[]]>([
  ['has no flaw', []],
  ['lets a lapsed lock overwrite', ['was replaced', 'was deleted']],
  ['rejects every save of a lapsed lock', ['still saves']],
  ['ignores takeOver', ['does not take a lapsed lock', 'does not hold up']],
])('the contract finds just what is wrong with a store that %s', async ([flaw, names], { expect }) => {
  async function lockAndStall(store: TokenStore, key: string) {
    const lock = await store.lock(key);
    stalled.add(lock);
    return lock;
  }
  const failed = await failures(() => lapsingStore(flaw), lockAndStall);
  expect(failed).toEqual(names.map((name) => expect.stringContaining(name)));
});

test("the contract runs under Node's own test runner", () => {
  const program = `
    import { test } from 'node:test';
    import { memoryStore } from '@hopwise/oauth';
    import { testStoreContract } from '@hopwise/oauth/testing';
    testStoreContract({ test, open: () => Array(2).fill(memoryStore()) });`;
  const args = ['--test-reporter=tap', '--input-type=module', '-e', program];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: import.meta.dirname, encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^ok \d+ - a lock has one holder at a time$/m)]);
});

test('the contract names its options when it is called without them', () => {
  expect(() => testStoreContract({} as never)).toThrow('takes { test, open }');
});
