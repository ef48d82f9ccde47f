import type { Fetch, Next } from '@hopwise/core';
import { refuseOnWorkerd } from '@hopwise/core/internal';
import { dispatch, fetchFailed } from '@hopwise/core/internal/dispatch';
import { acceptRequest, discardBody, handOn, REDIRECT_STATUSES, takeOver } from '@hopwise/core/internal/http';
import { followRedirects } from '@hopwise/redirects';
import { createDispatcher, type UndiciFetchOptions } from './dispatcher.ts';

/** Taken now, since a program may go on to put an `undiciFetch` in its place. */
const platformFetch = globalThis.fetch;

/**
 * Makes a `fetch` that sends straight through an undici dispatcher and returns a standard `Response`. Use it for a proxy,
 * a private CA or the address guard. It heeds `HTTPS_PROXY` and `NO_PROXY`, has no limit on how long a server may be
 * silent, and never sends a request twice. Each one has its own pool of connections, so make one and share it.
 *
 * A request that gets no response rejects with a `FetchError`, whose `sent` tells whether it can have arrived.
 *
 * @throws `CONFIG_INVALID` for a bad option or proxy URL, or for `addresses: 'public'` behind a proxy that is not
 * stated to enforce it.
 * @example
 * const client = new McpClient({ url, fetch: undiciFetch() });
 */
export function undiciFetch(options: UndiciFetchOptions = {}): Fetch {
  refuseOnWorkerd('undiciFetch()', 'where undici cannot compile its HTTP parser', "Use the runtime's own fetch.");
  const dispatcher = createDispatcher(options);
  const follower = followRedirects();

  const sendOnce = handOn((url, init = {}) => dispatch(dispatcher, url, init), true);

  function sendAndFollow(url: string | URL, init: RequestInit): Promise<Response> {
    let hops = 0;
    const sendHop: Next = (hopUrl, hopInit = {}) => dispatch(dispatcher, hopUrl, hopInit, hops++ > 0);
    return follower(handOn(sendHop, true))(url, init);
  }

  return acceptRequest((url, init = {}) => {
    // Such a URL needs no connection. `sdkAuthProvider` has the SDK's transport fetch one.
    if (String(url).startsWith('data:')) return platformFetch(url, init);
    if (init.redirect === 'manual') return sendOnce(url, takeOver(url, init));
    if (init.redirect === 'error') return sendOnce(url, takeOver(url, init)).then(rejectRedirect);
    return sendAndFollow(url, init);
  });
}

function rejectRedirect(response: Response): Response {
  if (!REDIRECT_STATUSES.includes(response.status)) return response;
  discardBody(response);
  throw fetchFailed(new Error('unexpected redirect'), true);
}
