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
