import { setImmediate } from 'node:timers/promises';
import { isHopwiseError, type Next } from '@hopwise/core';
import { copyHeaders } from '@hopwise/core/internal';
import { isRejectionStatus } from '../quirks/http.ts';
import { wasNeverSent } from './network-failure.ts';
import { STATES, type StatefulInit } from './request-state.ts';
import { dispatcherWithoutTimeouts, hasGlobalDispatcher, watchConnectErrors } from './undici.ts';

/** Servers close an idle socket after two seconds or more. */
const IDLE_MS = 1000;

/**
 * The layer under all middleware. It sees each real request, and records on its attempt what it carried and whether it
 * can have had an effect.
 *
 * @param custom The `fetch` option. The global one is looked up for each request, so that a mock can replace it.
 */
export function recordingFetch(custom: Next | undefined): Next {
  let lastSentAt = Infinity;
  watchConnectErrors();

  return async (url, init: StatefulInit = {}) => {
    const send = custom ?? fetch;
    const states = init[STATES];
    if (!states) return send(url, init);

    if (performance.now() - lastSentAt > IDLE_MS) await readPendingIo();
    lastSentAt = performance.now();
    init.signal?.throwIfAborted();

    const jar = states[0]?.request.cookies;
    const cookies = jar?.cookiesFor(url);
    if (cookies) init = withCookies(init, cookies);
    if (send === fetch && hasGlobalDispatcher()) init = Object.assign({ dispatcher: dispatcherWithoutTimeouts }, init);

    for (const { attempt } of states) {
      attempt.call.sent.push({ url, headers: init.headers });
      attempt.recordSend();
    }
    try {
      const response = await send(url, init);
      jar?.store(url, response);
      for (const state of states) {
        state.fetchedStatus = response.status;
        // If `fetch` followed a redirect itself, the status may be that of a request after the one that ran.
        if (response.redirected) state.attempt.recordPossibleRun();
        else if (isRejectionStatus(response.status)) state.attempt.recordNotExecuted();
      }
      return response;
    } catch (error) {
      // A `fetch` that is made of our own middleware throws a Hopwise error only for a request that did not run.
      const isOurs = isHopwiseError(error);
      for (const state of states) {
        if (!isOurs) state.networkError = error;
        if (isOurs || wasNeverSent(error)) state.attempt.recordNotExecuted();
      }
      throw error;
    }
  };
}

/**
 * A process that was blocked has not yet seen that the server closed its idle sockets, and would write to one. Two
 * turns of the event loop include one poll for I/O.
 */
async function readPendingIo(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** This comes after all other layers, so that it adds to a `Cookie` header of the user's and does not displace it. */
function withCookies(init: StatefulInit, cookies: string): StatefulInit {
  const headers = copyHeaders(init);
  headers.cookie = headers.cookie ? `${headers.cookie}; ${cookies}` : cookies;
  return { ...init, headers };
}
