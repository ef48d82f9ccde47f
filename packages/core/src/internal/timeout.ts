import { abortable, onAbort } from './abort.ts';

/** The longest delay that a timer takes. Any longer, and it fires at once. */
export const MAX_TIMER_MS = 2_147_483_647;

const LATE_MS = 50;
const CATCH_UP_MS = 250;

/**
 * Calls `expire` after `ms`, unless the returned function is called first. Use it for a time limit on I/O. One that is
 * too long for a timer never expires.
 *
 * When a process has been blocked or stopped, its timers fire before its sockets are read. The reply may have been
 * waiting there in good time, so a timer that fires late gives it a moment to be read.
 */
export function setIoTimeout(expire: () => void, ms: number): () => void {
  if (ms > MAX_TIMER_MS) return () => {};
  const dueAt = performance.now() + ms;
  let timer = setTimeout(() => {
    if (performance.now() - dueAt < LATE_MS) expire();
    else timer = setTimeout(expire, CATCH_UP_MS);
  }, ms);
  return () => clearTimeout(timer);
}

/** Lets the program exit while a timer is pending. On workerd, under an older compatibility date, a timer is a number. */
export function unrefTimer<Timer extends { unref?(): unknown }>(timer: Timer): Timer {
  timer.unref?.();
  return timer;
}

/** When to give up on some work. */
export interface TimeLimit {
  ms: number;
  /** Makes the error to reject with, from `ms` in words. Default: an `AbortError`. */
  onTimeout?: (duration: string) => unknown;
  /** Any of these ends the wait too, with its own reason. */
  signals?: (AbortSignal | null | undefined)[];
}

/** Waits for `work` until the time limit, even if it ignores its signal, and leaves no timer or listener behind. */
export async function withTimeout<T>(
  { ms, onTimeout, signals = [] }: TimeLimit,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  for (const signal of signals) signal?.throwIfAborted();
  const controller = new AbortController();
  const clearTimer = setIoTimeout(() => controller.abort(onTimeout?.(formatDuration(ms))), ms);
  const unlisteners = signals.map((signal) => signal && onAbort(signal, (reason) => controller.abort(reason)));
  try {
    return await abortable(work(controller.signal), controller.signal);
  } finally {
    clearTimer();
    for (const unlisten of unlisteners) unlisten?.();
  }
}

/** Waits for `work` to settle, but for no longer than `ms`. It never rejects, and the work itself goes on. */
export async function waitAtMost(work: Promise<unknown> | undefined, ms: number): Promise<void> {
  if (work) await withTimeout({ ms }, () => work).catch(() => {});
}

const UNITS = [
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** Writes a duration for a person, such as "0.5 seconds" or "10 minutes". */
export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['second', 1000];
  const format = new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long', maximumSignificantDigits: 3 });
  return format.format(ms / size);
}
