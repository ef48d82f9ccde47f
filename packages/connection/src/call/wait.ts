/** Doubles with each failure, less up to half at random, so that callers who failed together do not return together. */
export function backOff(firstMs: number, failures: number, maxMs = 30_000): number {
  return Math.round(Math.min(firstMs * 2 ** failures, maxMs) * (1 - Math.random() / 2));
}

/** Waits for `work`, which must not reject, but for no longer than `ms`. The work itself goes on. */
export async function waitAtMost(work: Promise<unknown> | undefined, ms: number): Promise<void> {
  if (!work) return;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await Promise.race([work, elapsed]);
  clearTimeout(timer);
}
