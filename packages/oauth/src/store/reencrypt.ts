import { findHopwiseError, type HopwiseError } from '@hopwise/core';
import { checkOptions, invalidConfig } from '@hopwise/core/internal';
import type { TokenStore } from './token-store.ts';

/** What {@link reencrypt} did. */
export interface ReencryptResult {
  /** How many entries it moved to the first key. Those that were there already do not count. */
  rewritten: number;
  /** The entries that no key opens, which it left as they are. Keep the old keys until this is empty. */
  unreadable: { key: string; error: HopwiseError }[];
}

/**
 * Rewrites every entry of a Redis or PostgreSQL store with the first of its keys, and keeps each one's expiry. It is
 * safe while replicas refresh, and can be stopped at any moment and run again.
 *
 * @throws `CONFIG_INVALID` for a store that cannot encrypt. `STORE_UNAVAILABLE`, or the signal's reason.
 * @example
 * const { unreadable } = await reencrypt(postgresStore(pool, { encryptionKey: [newKey, oldKey] }));
 */
export async function reencrypt(store: TokenStore, options: { signal?: AbortSignal } = {}): Promise<ReencryptResult> {
  checkOptions(options, { signal: 'object' });
  if (!store?.reseal) {
    throw invalidConfig('reencrypt() needs a store that encrypts.', 'Give it a redisStore or a postgresStore.');
  }
  const result: ReencryptResult = { rewritten: 0, unreadable: [] };
  for (const key of await store.list()) {
    options.signal?.throwIfAborted();
    try {
      if (await store.reseal(key)) result.rewritten++;
    } catch (thrown) {
      const error = findHopwiseError(thrown, 'STORE_UNREADABLE');
      if (!error) throw thrown;
      result.unreadable.push({ key, error });
    }
  }
  return result;
}
