import assert from 'node:assert/strict';
import { sleep } from '@hopwise/core/internal';
import type { TokenStore } from '../store/token-store.ts';
import { assertAborted, assertLocked, type Cases } from './cases.ts';

async function increment(store: TokenStore): Promise<void> {
  const lock = await store.lock('count');
  const { n = 0 } = (await store.read('count')) ?? {};
  await sleep(1);
  await store.write('count', { n: Number(n) + 1 }, { lock });
  await lock.release();
}

export const LOCK_CASES: Cases = {
  async 'a lock has one holder at a time'(store, other) {
    await Promise.all(Array.from({ length: 20 }, (_, n) => increment(n % 2 ? store : other)));
    assert.deepEqual(await store.read('count'), { n: 20 });
  },

  async 'a lock blocks no other key, no read and no write, and is not an entry'(store, other) {
    const locks = [await store.lock('work'), await other.lock('home')];
    assert.deepEqual(await other.list(), []);
    await other.write('work', { n: 1 });
    assert.deepEqual(await other.read('work'), { n: 1 });
    await other.delete('work');
    await assertLocked(other, 'work');
    for (const lock of locks) await lock.release();
  },

  async 'many locks can be held at once, and their holders can still write'(store) {
    // A store that uses up a pooled connection for each lock hangs here.
    const keys = Array.from({ length: 40 }, (_, n) => `user-${n}`);
    const locks = await Promise.all(keys.map((key) => store.lock(key)));
    await Promise.all(keys.map((key, n) => store.write(key, {}, { lock: locks[n] })));
    await Promise.all(locks.map((lock) => lock.release()));
    assert.equal((await store.list()).length, keys.length);
  },

  async 'a lock allows its holder several changes'(store) {
    const lock = await store.lock('work');
    await store.write('work', { n: 1 }, { lock });
    await store.write('work', { n: 1 }, { lock });
    await store.write('work', { n: 2 }, { lock });
    await store.delete('work', { lock });
    await store.write('work', { n: 3 }, { lock });
    await lock.release();
    assert.deepEqual(await store.read('work'), { n: 3 });
  },

  async "a waiter rejects with its signal's reason, and the next one goes on waiting"(store, other) {
    const lock = await store.lock('work');
    await assertLocked(other, 'work', { waitMs: 0 });
    await assertLocked(other, 'work');
    const next = other.lock('work');
    await lock.release();
    await (await next).release();
  },

  async 'a waiter with takeOver: false gets a lock that is released'(store, other) {
    const lock = await store.lock('work', { takeOver: false });
    await assertLocked(other, 'work', { takeOver: false });
    const next = other.lock('work', { takeOver: false });
    await lock.release();
    await (await next).release();
  },

  async 'a caller whose signal is already aborted gets no lock'(store, other) {
    const signal = AbortSignal.abort('too late');
    await assertAborted(store.lock('work', { signal }), signal);
    await (await other.lock('work')).release();
  },

  async 'a lock outlasts the signal that it was taken with'(store, other) {
    const controller = new AbortController();
    const lock = await store.lock('work', { signal: controller.signal });
    controller.abort();
    await assertLocked(other, 'work');
    await lock.release();
  },

  async "a second release does not free the next holder's lock"(store, other) {
    const first = await store.lock('work');
    await first.release();
    const second = await other.lock('work');
    await first.release();
    await assertLocked(store, 'work');
    await second.release();
  },
};
