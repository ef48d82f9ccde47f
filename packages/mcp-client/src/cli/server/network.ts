import type { Next } from '@hopwise/core';
import type * as Undici from 'undici';
import { usage } from '../failure.ts';

/** Makes the fetch for all traffic, OAuth's included. It heeds `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
export async function createFetch(): Promise<Next> {
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  let dispatcher: Undici.Dispatcher;
  try {
    // Each call has its own deadline. undici's would cut a slow tool after five minutes.
    dispatcher = new EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0 });
  } catch {
    // The error would quote the URL, password and all.
    throw usage('HTTPS_PROXY or HTTP_PROXY is not a URL. Write it as http://proxy.example:8080.');
  }
  // A dispatcher works only with the fetch of its own undici, which is not the one inside Node.
  return (url, init) => fetch(url, { ...(init as Undici.RequestInit), dispatcher }) as unknown as Promise<Response>;
}
