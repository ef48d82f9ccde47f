import type { Next } from '../../compose.ts';
import { isReplayable } from './body.ts';

/**
 * Calls `next` so that the `fetch` under it sends the request only once. Deno's sends it again when a reused socket is
 * cut, even after the server has acted on it, unless it has to stream the body, as it does a Blob.
 */
export function sendOnce(next: Next, url: string | URL, init?: RequestInit): Promise<Response> {
  const body = init?.body;
  if (!('Deno' in globalThis) || !body) return next(url, init);
  if (body instanceof Blob || body instanceof FormData || !isReplayable(body)) return next(url, init);
  // A wrapper of `fetch` may expect text, and pass the body to `String` or `JSON.parse`.
  const asText = { toString: () => (body as string).toString() };
  return new Response(body).blob().then((blob) => next(url, { ...init, body: Object.assign(blob, asText) }));
}
