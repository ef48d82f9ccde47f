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
