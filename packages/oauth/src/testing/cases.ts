import assert from 'node:assert/strict';
import { sleep } from '@hopwise/core/internal';
import type { LockOptions, TokenStore } from '../store/token-store.ts';

/** Tests by name. Each is given two handles on one empty store. */
export type Cases = Record<string, (store: TokenStore, other: TokenStore) => Promise<void>>;

/** Asserts that a caller who asks for the lock on `key` is still waiting after `waitMs`, and can then give up. */
export async function assertLocked(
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
export async function assertAborted(waiting: ReturnType<TokenStore['lock']>, signal: AbortSignal): Promise<void> {
  const released = waiting.then((lock) => lock.release());
  await assert.rejects(
    released,
    (reason) => reason === signal.reason,
    'lock() must reject with the reason of its signal',
  );
}
