// Where the `fetch` of Deno or Bun would break a promise.
import type { Next } from '../../compose.ts';
import { isReplayable } from './body.ts';
import { isLoopback } from './url.ts';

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

/** Calls the global `fetch`, which is looked up late so that a program may replace it. */
export function globalFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  // Loopback counts as safe for plain http, but Bun and Deno would send it to HTTP_PROXY, with its credentials.
  const isLocal = (): boolean => isLoopback(new URL(url));
  // Like Node's, Bun's would also give up on a server that is silent for five minutes.
  if ('Bun' in globalThis) return fetch(url, Object.assign({ timeout: false }, isLocal() && { proxy: false }, init));
  if (!('Deno' in globalThis && isLocal())) return fetch(url, init);
  return fetch(url, Object.assign({ client: (directClient ??= createDirectClient()) }, init));
}

declare const Deno: {
  createHttpClient(options: object): object;
  permissions: { querySync(permission: object): { state: string } };
};
let directClient: object | undefined;

/** Deno has no option for no proxy, but a client reads NO_PROXY only when it is made. */
function createDirectClient(): object | undefined {
  if (Deno.permissions.querySync({ name: 'env', variable: 'NO_PROXY' }).state !== 'granted') return undefined;
  const { env } = process;
  const before = env.NO_PROXY;
  try {
    // The star covers only names.
    env.NO_PROXY = '*,0.0.0.0/0,::/0';
    return Deno.createHttpClient({});
  } finally {
    if (before === undefined) delete env.NO_PROXY;
    else env.NO_PROXY = before;
  }
}
