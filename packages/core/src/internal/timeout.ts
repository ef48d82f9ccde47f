import { abortable } from './abort.ts';
import { onAbort } from './on-abort.ts';
import { setIoTimeout } from './timer.ts';

/** When to give up on some work. */
export interface TimeLimit {
  ms: number;
  /** Makes the error to reject with. */
  onTimeout: () => unknown;
  /** Any of these ends the wait too, with its own reason. */
  signals?: (AbortSignal | null | undefined)[];
}

/**
 * Waits for `work` until the time limit, even if it ignores its signal, and leaves no timer or listener behind.
 */
export async function withTimeout<T>(
  { ms, onTimeout, signals = [] }: TimeLimit,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  for (const signal of signals) signal?.throwIfAborted();
  const controller = new AbortController();
  const clearTimer = setIoTimeout(() => controller.abort(onTimeout()), ms);
  const unlisteners = signals.map((signal) => signal && onAbort(signal, (reason) => controller.abort(reason)));
  try {
    return await abortable(work(controller.signal), controller.signal);
  } finally {
    clearTimer();
    for (const unlisten of unlisteners) unlisten?.();
  }
}
