type Listener = (reason: unknown) => void;

/** Each request has a new signal, and a property on it costs much less than an entry in a `WeakMap`. */
const LISTENERS = Symbol('hopwise.abortListeners');

type WatchedSignal = AbortSignal & { [LISTENERS]?: Set<Listener> };

/**
 * Calls `listener` when `signal` aborts, or at once if it has, until the returned function is called.
 * All who wait on one signal share one event listener, since Node prints a warning at the eleventh.
 */
export function onAbort(signal: AbortSignal, listener: Listener): () => void {
  if (signal.aborted) listener(signal.reason);
  const listeners = ((signal as WatchedSignal)[LISTENERS] ??= new Set());
  listeners.add(listener);
  if (listeners.size === 1) signal.addEventListener('abort', callListeners);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) signal.removeEventListener('abort', callListeners);
  };
}

function callListeners({ target }: Event): void {
  const signal = target as WatchedSignal;
  for (const listener of signal[LISTENERS] ?? []) listener(signal.reason);
}

/** Waits for `work`, or rejects with the signal's reason. The work itself goes on, and no listener is left behind. */
export function abortable<T>(work: T | PromiseLike<T>, signal: AbortSignal | null | undefined): Promise<T> {
  if (!signal || !(signal.aborted || isPromise(work))) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    void Promise.resolve(work).then(resolve, reject).finally(onAbort(signal, reject));
  });
}

export function isPromise<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | undefined)?.then === 'function';
}

/** Calls an observer. If it throws or rejects, that must not disturb the work that it watches. */
export function callObserver<Args extends unknown[]>(
  observer: ((...args: Args) => unknown) | undefined,
  ...args: Args
): void {
  if (observer) new Promise((resolve) => resolve(observer(...args))).catch(() => {});
}

export type Deferred<T = void> = { promise: Promise<T>; resolve: (value: T) => void };

/** `Promise.withResolvers`, which Node 20 lacks, for a promise that never rejects. */
export function deferred<T = void>(): Deferred<T> {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}

/** Makes a controller that aborts when `signal` does. Once it has aborted, it leaves no listener on `signal`. */
export function followingController(signal: AbortSignal): AbortController {
  const controller = new AbortController();
  const stopFollowing = onAbort(signal, (reason) => controller.abort(reason));
  onAbort(controller.signal, stopFollowing);
  return controller;
}
