import { setImmediate } from 'node:timers/promises';
import { findHopwiseError, isHopwiseError, type Next } from '@hopwise/core';
import type { Verdict } from '@hopwise/core/internal/http';
import { copyHeaders, handOn, judgeResponse, REQUEST_STATES, sendOnce } from '@hopwise/core/internal/http';
import { wasNeverSent } from './network-failure.ts';
import type { HttpRequestState, StatefulInit } from './request-state.ts';
import { platformFetch, watchConnectErrors } from './undici.ts';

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
  const sendGlobal = handOn(platformFetch, true);
  const sendCustom = custom ? handOn(custom) : sendGlobal;

  return async (url, init: StatefulInit = {}) => {
    const send = custom === fetch ? sendGlobal : sendCustom;
    const states = init[REQUEST_STATES];
    if (!states) return send(url, init);

    if (performance.now() - lastSentAt > IDLE_MS) await readPendingIo();
    lastSentAt = performance.now();
    init.signal?.throwIfAborted();
    // Middleware may have put its own signal on the request, whose caller has been told that it did not run.
    if (states.length === 1) states[0]?.signal.throwIfAborted();

    const jar = states[0]?.cookies;
    const cookies = jar?.cookiesFor(url);
    if (cookies) init = withCookies(init, cookies);

    for (const { attempt } of states) attempt.call.sent.push({ url, headers: init.headers });
    const sends = states.map(({ attempt }) => attempt.recordSend());
    const recordVerdict = (verdict: Verdict): void => {
      for (const record of sends) record.verdict = verdict;
    };

    let response: Response;
    try {
      response = await sendOnce(send, url, init);
    } catch (error) {
      // A `fetch` that is made of our own middleware throws a Hopwise error only for a request that did not run. The
      // reason of an abort, such as our own TIMEOUT, proves nothing.
      const isOurs = isHopwiseError(error) && !states.some(({ signal }) => signal.aborted);
      if (!isOurs) for (const state of states) state.networkError = error;
      const didNotRun = isOurs ? !findHopwiseError(error)?.mayHaveRun : wasNeverSent(error);
      if (didNotRun) recordVerdict('rejected');
      throw error;
    }
    jar?.store(url, response);
    for (const state of states) state.fetchedStatus = response.status;
    if (!response.ok) recordVerdict(await verdictOn(response, { send, url, init }, states));
    return response;
  };
}

/** Judges a response to the request of `states`. */
export async function verdictOn(
  response: Response,
  exchange: Parameters<typeof judgeResponse>[1],
  states: readonly HttpRequestState[],
): Promise<Verdict> {
  const attempts = states.map(({ attempt }) => attempt);
  // Only a POST can run a tool. A GET resumes a stream, or is what a redirect made of the POST.
  const isIdempotent =
    exchange.init.method?.toUpperCase() !== 'POST' || attempts.every((attempt) => attempt.isIdempotent);
  const ids = attempts.map(({ requestId }) => String(requestId));
  return (await judgeResponse(response, exchange, { ids, isIdempotent })).verdict;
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
