import type { StoreLock, TokenStore } from '@hopwise/oauth';
import { type StoreContractOptions, testStoreContract } from '@hopwise/oauth/testing';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';

/** Expects that `key` is locked: a caller who asks for it is still waiting when it gives up. */
export async function expectLocked(store: TokenStore, key: string, waitMs = 100): Promise<void> {
  await expect(store.lock(key, { signal: AbortSignal.timeout(waitMs) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
}

/** Takes a lease whose renewal timer never fires. */
export function lockWithoutRenewal(store: TokenStore, key: string): Promise<StoreLock> {
  vi.useFakeTimers({ toFake: ['setInterval'] });
  return store.lock(key).finally(() => vi.useRealTimers());
}

/** Runs the public contract on one of our stores, and a property test that would cost its users a dependency. */
export function testStore(name: string, options: Omit<StoreContractOptions, 'test'>): void {
  describe(name, () => {
    testStoreContract({ test, ...options });

    test('acts as a map of JSON objects under any run of changes', async () => {
      const [store, other] = await options.open();
      const model = new Map<string, string>();
      const entries = fc.option(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 })), {
        freq: 3,
      });
      const change = fc.asyncProperty(fc.constantFrom('a', 'b', '__proto__'), entries, async (key, entry) => {
        await (entry ? store.write(key, entry) : store.delete(key));
        if (entry) model.set(key, JSON.stringify(entry));
        else model.delete(key);
        expect(new Set(await other.list())).toEqual(new Set(model.keys()));
        for (const [name, json] of model) expect(JSON.stringify(await other.read(name))).toBe(json);
      });
      await fc.assert(change, { seed: 1, numRuns: 40, endOnFailure: true });
    });
  });
}
