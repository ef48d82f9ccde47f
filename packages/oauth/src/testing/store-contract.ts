import { assertConfig, checkOptions } from '@hopwise/core/internal';
import type { TokenStore } from '../store/token-store.ts';
import { ENTRY_CASES } from './entry-cases.ts';
import { LOCK_CASES, type LockAndStall, lapsedLockCases } from './lock-cases.ts';

type StorePair = readonly [store: TokenStore, other: TokenStore];

/** Options of {@link testStoreContract}. */
export interface StoreContractOptions {
  /** Registers one test: `test` or `it` from any runner, such as `node:test` or Vitest. */
  test: (name: string, run: () => Promise<void>) => unknown;
  /** Called once for each test. It returns two handles on one empty store, as two processes would have them. */
  open: () => StorePair | Promise<StorePair>;
  /**
   * Takes a lock on `store` whose holder then stops renewing it, as a paused process would. It should lapse in about
   * 200 ms. Give it if your locks can lapse: without it, the tests of lapsed locks are not registered.
   */
  lockAndStall?: LockAndStall;
}

/**
 * Registers the tests that every `TokenStore` must pass. They assert with `node:assert`, so they need no particular
 * test runner. Clean up in your runner's own hooks.
 *
 * @throws `CONFIG_INVALID` without `test` or `open`.
 * @example
 * import { test } from 'node:test';
 *
 * testStoreContract({
 *   test,
 *   open: async () => {
 *     const table = await createEmptyTable();
 *     return [myStore(table), myStore(table)];
 *   },
 * });
 */
export function testStoreContract(options: StoreContractOptions): void {
  checkOptions(options, { test: 'function', open: 'function', lockAndStall: 'function' });
  const { test, open, lockAndStall } = options;
  assertConfig([test, open].every(Boolean), 'testStoreContract takes { test, open }, and both must be functions.');
  const cases = { ...ENTRY_CASES, ...LOCK_CASES, ...(lockAndStall && lapsedLockCases(lockAndStall)) };
  for (const [name, run] of Object.entries(cases)) {
    test(name, async () => run(...(await open())));
  }
}
