// Sends a request straight through an undici dispatcher, for a fraction of the CPU time of the `fetch` above it. It
// imports no undici, so it also works on the copy inside Node. Not public API: it may change in any release.
import type { Dispatcher } from '../internal/http/global-fetch.ts';
import { FetchHandler } from './handler.ts';
import { encodeBody, sendBodyOnce, toOutgoingRequest } from './request.ts';

export { DISPATCH_SETTINGS } from './request.ts';
export { type FetchError, fetchFailed } from './response.ts';

/** The classes of undici 6 that can send a request again and not tell its handler. They do not if its body is spent. */
const SILENT_RETRIERS = ['RetryAgent', 'ComposedDispatcher'];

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
