import assert from 'node:assert/strict';
import type { StoreEntry, StoreLock, TokenStore } from '../store/token-store.ts';
import { assertAborted, assertLocked, type Cases } from './cases.ts';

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
