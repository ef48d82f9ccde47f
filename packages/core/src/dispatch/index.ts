// Sends a request straight through an undici dispatcher, for a fraction of the CPU time of the `fetch` above it. It
// imports no undici, so it also works on the copy inside Node. Not public API: it may change in any release.
import { FetchHandler } from './handler.ts';
import { encodeBody, sendBodyOnce, toOutgoingRequest } from './request.ts';

export { DISPATCH_SETTINGS } from './request.ts';
export { type FetchError, fetchFailed } from './response.ts';

const DISPATCHER_KEYS = { 1: Symbol.for('undici.globalDispatcher.1'), 2: Symbol.for('undici.globalDispatcher.2') };

/** The classes of undici 6 that can send a request again and not tell its handler. They do not if its body is spent. */
const SILENT_RETRIERS = ['RetryAgent', 'ComposedDispatcher'];

/** A dispatcher of undici 6, 7 or 8. */
export interface Dispatcher {
  dispatch(options: object, handler: object): unknown;
}

/**
 * Sends one request, and follows no redirect.
 * @param isRedirected Whether a redirect led here. If so, the caller's request has been sent, whatever happens now.
 */
export async function dispatch(
  dispatcher: Dispatcher,
  url: string | URL,
  init: RequestInit,
  isRedirected = false,
): Promise<Response> {
  const request = toOutgoingRequest(url, init);
  const { body, signal } = init;
  if (body != null && typeof body !== 'string') await encodeBody(request, body);
  else if (body && SILENT_RETRIERS.includes(dispatcher.constructor?.name)) sendBodyOnce(request, body);
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    dispatcher.dispatch(request.options, new FetchHandler({ request, signal, isRedirected, resolve, reject }));
  });
}

/**
 * A request that is written just as the server closes an idle socket fails, and it may or may not have run. So we
 * close first: after one second, or one second before the time in the server's `Keep-Alive` header. gunicorn, for one,
 * closes after two seconds and sends no such header.
 */
export const KEEP_ALIVE = { keepAliveTimeout: 1000, keepAliveTimeoutThreshold: 1000 } as const;

/**
 * Returns the dispatcher under Node's `fetch`. Version 1 takes the handlers of undici 7 and older, and version 2 those of
 * undici 8. Other runtimes have none, and nor has the `globalThis` of Jest.
 */
export function globalDispatcher(version: 1 | 2): (Dispatcher & { isMockActive?: boolean }) | undefined {
  // Node sets it when it loads undici, which it does when one of undici's classes is first read.
  return Headers && Reflect.get(globalThis, DISPATCHER_KEYS[version]);
}
