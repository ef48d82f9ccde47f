// Sends a request straight through an undici dispatcher, for a fraction of the CPU time of the `fetch` above it. It
// imports no undici, so it also works on the copy inside Node. Not public API: it may change in any release.
import { FetchHandler } from './handler.ts';
import { encodeBody, toOutgoingRequest } from './request.ts';

export { DISPATCH_SETTINGS } from './request.ts';
export { type FetchError, fetchFailed } from './response.ts';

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
  if (init.body != null && typeof init.body !== 'string') await encodeBody(request, init.body);
  const { signal } = init;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    dispatcher.dispatch(request.options, new FetchHandler({ request, signal, isRedirected, resolve, reject }));
  });
}
