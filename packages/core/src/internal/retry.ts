// Whether to try again after a failure, and when.

import { type ErrorCode, findHopwiseError } from '../errors.ts';
import { abortable } from './abort.ts';
import { unrefTimer } from './timeout.ts';

const TRANSIENT_CODES: readonly ErrorCode[] = ['UNREACHABLE', 'TIMEOUT', 'AUTH_UNAVAILABLE', 'STORE_UNAVAILABLE'];

/** Tells whether an error can end with no change on our side, unlike that of a wrong URL or key. */
export function isTransient(error: unknown): boolean {
  const ours = findHopwiseError(error);
  if (!ours) return false;
  return ours.code === 'HTTP_ERROR' ? isTransientStatus(ours.status ?? 0) : TRANSIENT_CODES.includes(ours.code);
}

export function isTransientStatus(status: number): boolean {
  return status >= 500 || status === 408 || status === 429;
}

/** Doubles with each failure, less up to half at random, so that callers who failed together do not return together. */
export function backOff(firstMs: number, failures: number, maxMs = 30_000): number {
  return Math.round(Math.min(firstMs * 2 ** failures, maxMs) * (1 - Math.random() / 2));
}

/**
 * Runs `work` until it succeeds.
 * @param delayMs Returns the wait before the next try, or `false` to throw. `failures` counts the earlier ones.
 */
export async function retry<T>(
  work: () => Promise<T>,
  delayMs: (error: unknown, failures: number) => number | false,
  signal?: AbortSignal,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await work();
    } catch (error) {
      const ms = delayMs(error, failures);
      if (ms === false) throw error;
      if (ms > 0) await sleep(ms, signal);
    }
  }
}

/** Waits for `ms`, or rejects with the signal's reason and frees the timer. With `unref`, the program may exit meanwhile. */
export function sleep(ms: number, signal?: AbortSignal | null, { unref }: { unref?: boolean } = {}): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
    if (unref) unrefTimer(timer);
  });
  return abortable(elapsed, signal).finally(() => clearTimeout(timer));
}
