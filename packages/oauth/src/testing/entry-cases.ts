import assert from 'node:assert/strict';
import { sleep } from '@hopwise/core/internal';
import type { TokenStore } from '../store/token-store.ts';

/** Tests by name. Each is given two handles on one empty store. */
export type Cases = Record<string, (store: TokenStore, other: TokenStore) => Promise<void>>;

/** A key can hold a user's id, so no two of these may share an entry, whatever the store's collation or encoding. */
const UNUSUAL_KEYS = [
  '',
  '__proto__',
  'constructor',
  'Work',
  'work',
  'work ',
  'https://example.com/mcp',
  '../up',
  '}',
  '{a}b}:entry',
  'a*[b]?\\',
  "o'brien%_$1",
  'two\nlines "quoted"',
  'ключ 🔑',
  'caf\u00e9',
  'cafe\u0301',
  'work\0',
  'work\\u0000',
  '\ud800',
  '\udc00',
  '\ufffd',
  Array.from({ length: 1000 }, (_, n) => n * n).join(),
];

const UNUSUAL_ENTRY = {
  text: UNUSUAL_KEYS.join(),
  numbers: [0, -1.5, 1e21, 1_800_000_000.123, Number.MAX_SAFE_INTEGER],
  nested: { '': null, 'a.b': [true, {}], $ref: [] },
};

const EXPIRY_WAIT_MS = 4000;

async function sortedKeys(store: TokenStore): Promise<string[]> {
  return (await store.list()).toSorted();
}

export const ENTRY_CASES: Cases = {
  async 'the store starts empty, and deleting nothing is no error'(store) {
    await store.delete('work');
    assert.equal(await store.read('work'), undefined);
    assert.equal(await store.read('toString'), undefined);
    assert.deepEqual(await store.list(), []);
  },

  async 'a change shows on every handle at once, and replaces the entry whole'(store, other) {
    await store.write('work', { a: 1, b: 2 });
    await store.write('home', { c: 3 });
    assert.deepEqual(await other.read('work'), { a: 1, b: 2 });
    await store.write('work', { a: 4, c: undefined });
    assert.deepEqual(await other.read('work'), { a: 4 });
    await store.delete('work');
    assert.equal(await other.read('work'), undefined);
    assert.deepEqual(await other.list(), ['home']);
  },

  async 'entries are copied in and out'(store) {
    const entry = { scopes: ['read'] };
    await store.write('work', entry);
    entry.scopes.push('written');
    ((await store.read('work')) as typeof entry).scopes.push('read back');
    assert.deepEqual(await store.read('work'), { scopes: ['read'] });
  },

  async 'any string is a key of its own'(store, other) {
    for (const key of UNUSUAL_KEYS) {
      const lock = await store.lock(key);
      await store.write(key, { key }, { lock });
      await lock.release();
    }
    for (const key of UNUSUAL_KEYS) assert.deepEqual(await other.read(key), { key });
    assert.deepEqual(await sortedKeys(other), UNUSUAL_KEYS.toSorted());
    for (const key of UNUSUAL_KEYS) await other.delete(key);
    assert.deepEqual(await store.list(), []);
  },

  async 'any JSON object is an entry'(store, other) {
    await store.write('empty', {});
    await store.write('unusual', UNUSUAL_ENTRY);
    assert.deepEqual([await other.read('empty'), await other.read('unusual')], [{}, UNUSUAL_ENTRY]);
  },

  async 'none of many concurrent writes to different keys is lost'(store, other) {
    const keys = Array.from({ length: 30 }, (_, n) => `user-${n}`);
    const entries = keys.map((key) => ({ key }));
    await Promise.all(keys.map((key, n) => (n % 2 ? store : other).write(key, { key })));
    assert.deepEqual(await Promise.all(keys.map((key) => store.read(key))), entries);
    if (store.readAll) assert.deepEqual(await store.readAll(), new Map(keys.map((key) => [key, { key }])));
  },

  async 'an entry expires after its ttlMs, unless it was written again without one'(store, other) {
    await store.write('kept', { n: 1 }, { ttlMs: 20 });
    await store.write('kept', { n: 2 });
    await store.write('later', { n: 3 }, { ttlMs: 600_000 });
    await store.write('brief', { n: 4 }, { ttlMs: 20.5 });
    const giveUpAt = performance.now() + EXPIRY_WAIT_MS;
    while ((await other.read('brief')) && performance.now() < giveUpAt) await sleep(10);

    assert.deepEqual(await sortedKeys(other), ['kept', 'later']);
    if (other.readAll) assert.equal((await other.readAll()).size, 2);
    assert.deepEqual(await other.read('later'), { n: 3 });
    await store.write('brief', { n: 5 });
    assert.deepEqual(await other.read('brief'), { n: 5 });
  },
};
