import assert from 'node:assert/strict';
import { sleep } from '@hopwise/core/internal';
import type { LockOptions, StoreEntry, StoreLock, TokenStore } from '../store/token-store.ts';
import type { Cases } from './entry-cases.ts';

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

/** Takes a lock on `store` whose holder then stops renewing it. */
export type LockAndStall = (store: TokenStore, key: string) => Promise<StoreLock>;

/** Several times as long as a stalled lock should take to lapse. */
const PAST_LAPSE_MS = 800;

export function lapsedLockCases(lockAndStall: LockAndStall): Cases {
  /** Lets `other` take over a lock of `store`, and replace or delete the entry. */
  async function takeOver(store: TokenStore, other: TokenStore, entry: StoreEntry | undefined): Promise<StoreLock> {
    await store.write('work', { token: 'old' });
    const lapsed = await lockAndStall(store, 'work');
    const lock = await other.lock('work');
    await (entry ? other.write('work', entry, { lock }) : other.delete('work', { lock }));
    await lock.release();
    return lapsed;
  }

  async function assertConflict(store: TokenStore, other: TokenStore, entry: StoreEntry | undefined): Promise<void> {
    const lock = await takeOver(store, other, entry);
    await assert.rejects(store.write('work', { token: 'late' }, { lock }), { code: 'STORE_CONFLICT' });
    await assert.rejects(store.delete('work', { lock }), { code: 'STORE_CONFLICT' });
    await lock.release();
    assert.deepEqual(await other.read('work'), entry);
  }

  return {
    async "a lapsed lock is taken over, and its release does not free the new holder's"(store, other) {
      const lapsed = await lockAndStall(store, 'work');
      const lock = await other.lock('work');
      await lapsed.release();
      await assertLocked(store, 'work', { takeOver: false });
      await lock.release();
    },

    async 'a lapsed lock still saves if the entry is as it was'(store, other) {
      // The new holder writes the entry back unchanged, as a refresh does before it sends a token.
      const lock = await takeOver(store, other, { token: 'old' });
      await store.write('work', { token: 'new' }, { lock });
      await lock.release();
      assert.deepEqual(await other.read('work'), { token: 'new' });
    },

    'a lapsed lock gets STORE_CONFLICT once the entry was replaced': (store, other) =>
      assertConflict(store, other, { token: 'theirs' }),

    'a lapsed lock gets STORE_CONFLICT once the entry was deleted': (store, other) =>
      assertConflict(store, other, undefined),

    async 'a waiter with takeOver: false does not take a lapsed lock'(store, other) {
      const lapsed = await lockAndStall(store, 'work');
      await assertLocked(other, 'work', { takeOver: false, waitMs: PAST_LAPSE_MS });
      const next = other.lock('work', { takeOver: false });
      await lapsed.release();
      await (await next).release();
    },

    async 'a waiter with takeOver: false does not hold up one that takes over'(store, other) {
      const lapsed = await lockAndStall(store, 'work');
      const controller = new AbortController();
      const waiting = other.lock('work', { takeOver: false, signal: controller.signal });
      const lock = await Promise.race([waiting, other.lock('work')]);
      controller.abort();
      await assertAborted(waiting, controller.signal);
      await lock.release();
      await lapsed.release();
    },
  };
}

/** Asserts that a caller who asks for the lock on `key` is still waiting after `waitMs`, and can then give up. */
async function assertLocked(
  store: TokenStore,
  key: string,
  { waitMs = 100, takeOver }: Pick<LockOptions, 'takeOver'> & { waitMs?: number } = {},
): Promise<void> {
  const controller = new AbortController();
  const waiting = store.lock(key, { signal: controller.signal, takeOver });
  await Promise.race([waiting, sleep(waitMs)]);
  controller.abort();
  await assertAborted(waiting, controller.signal);
}

/** Asserts that a wait for a lock ends with the reason of `signal`, and not with the lock. */
async function assertAborted(waiting: ReturnType<TokenStore['lock']>, signal: AbortSignal): Promise<void> {
  const released = waiting.then((lock) => lock.release());
  await assert.rejects(
    released,
    (reason) => reason === signal.reason,
    'lock() must reject with the reason of its signal',
  );
}
