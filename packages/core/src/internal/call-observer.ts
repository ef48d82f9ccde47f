/** Calls an observer. If it throws or rejects, that must not disturb the work that it watches. */
export function callObserver<Args extends unknown[]>(
  observer: ((...args: Args) => unknown) | undefined,
  ...args: Args
): void {
  if (observer) new Promise((resolve) => resolve(observer(...args))).catch(() => {});
}
