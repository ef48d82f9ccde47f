import { type ErrorDetails, HopwiseError } from '@hopwise/core';
import {
  baseUrl,
  discardBody,
  displayUrl,
  GATEWAY_FAILURES,
  judgeBody,
  messagesIn,
  readBody,
  signOfLostSession,
} from '@hopwise/core/internal/http';
import { type Attempt, AttemptError } from '../call/attempt.ts';
import type { ReplayReason } from '../options.ts';
import { isBotChallenge, parseRetryAfter } from '../quirks/http.ts';
import type { Reply } from './endpoint.ts';
import { PROXY_ADVICE } from './network-failure.ts';

const ERROR_BODY_MS = 2000;
const REASONS: Record<number, ReplayReason> = { 401: 'unauthorized', 429: 'throttled' };
const CHECK_URL: ErrorDetails = { advice: 'Check that "url" is an MCP endpoint.', option: 'url' };
const ADVICE: Record<number, ErrorDetails> = {
  401: { advice: 'Check the credential in "headers", or that there is a login.', option: 'headers' },
  403: { advice: 'Check what the credential in "headers" is allowed to do.', option: 'headers' },
  404: CHECK_URL,
  405: CHECK_URL,
  429: { advice: 'Try again later.' },
};

type Diagnosis = Pick<ErrorDetails, 'advice' | 'option'> & { what?: string; reason?: ReplayReason };

/** Reads a response that has an error status or the wrong content type, and says what went wrong. */
export async function classifyHttpFailure(reply: Reply, attempt: Attempt, inSession = false): Promise<AttemptError> {
  const { response, type } = reply;
  const { call } = attempt;
  if (response.ok && type === 'text/html') {
    discardBody(response);
    return webPage(reply);
  }
  if (reply.wasMoved) {
    discardBody(response);
    return unexpectedReply(reply, attempt, response.ok ? 'no answer' : `HTTP ${response.status}`);
  }

  const body = await readBody(response, call.settings.maxMessageBytes, ERROR_BODY_MS);
  if (response.ok) {
    const what = type ? `the content type "${call.quote(type)}"` : 'no content type';
    return unexpectedReply(reply, attempt, what, body.text);
  }

  const request = { ids: [String(attempt.requestId)], isIdempotent: attempt.isIdempotent };
  const { verdict, message, json } = judgeBody(response, body, request);
  const { message: errorMessage, code } = Object(message?.error);
  const said: string = typeof errorMessage === 'string' ? errorMessage : body.text;
  // A body that could not be read must not pass for an empty one, which is a sign of a lost session.
  const readable = body.end === 'whole' ? said : '?';
  const answer = verdict === 'answered' ? json : undefined;
  attempt.errorResponse = { status: response.status, body: body.text, message: readable, code, answer };
  return httpFailure(reply, attempt, said, inSession);
}

/** The server sent `what` in place of an answer. */
export function unexpectedReply(reply: Reply, attempt: Attempt, what: string, body = ''): AttemptError {
  const problem = `${route(reply)} answered ${attempt.method} with ${what}.`;
  if (reply.wasMoved) {
    const advice = `A 301 or 302 turned the POST into a GET. Use the URL ${urlToUse(reply)}.`;
    return new AttemptError(new HopwiseError('REDIRECT_REFUSED', problem, { advice }));
  }
  const { message } = Object(messagesIn(body).at(-1)?.message.error);
  const serverText = typeof message === 'string' ? attempt.call.quote(message) : undefined;
  const isMcp = reply.response.status === 202 || body.includes('"jsonrpc"');
  const advice = isMcp ? { advice: 'Check the server, and any proxy in front of it.' } : CHECK_URL;
  return new AttemptError(new HopwiseError('PROTOCOL_ERROR', problem, { ...advice, serverText }));
}

function httpFailure(reply: Reply, { call, method }: Attempt, said: string, inSession: boolean): AttemptError {
  const { status, headers } = reply.response;
  const { what = '', reason, ...details } = diagnose(reply, said, call.settings.url, inSession);
  const problem = `${route(reply)} answered ${method} with HTTP ${status}${what}.`;
  const error = new HopwiseError(status === 407 ? 'UNREACHABLE' : 'HTTP_ERROR', problem, {
    ...details,
    serverText: isPage(said) ? undefined : call.quote(said) || undefined,
    status,
    retryAfterMs: parseRetryAfter(headers.get('retry-after')),
  });
  return new AttemptError(error, reason);
}

/** Finds the likeliest cause of an error status. `what` goes on from "answered with HTTP 400". */
function diagnose(reply: Reply, said: string, url: string | undefined, inSession: boolean): Diagnosis {
  const { status } = reply.response;
  if (status === 407) return { advice: PROXY_ADVICE };
  if (isBotChallenge(reply.response, said)) {
    const advice = "Ask the server's operator to exempt this path from the CDN's bot protection.";
    return { what: " and a CDN's challenge page, which only a browser can pass", advice };
  }
  const hasLeftOrigin = url !== undefined && new URL(reply.url).origin !== new URL(url).origin;
  if (status === 401 && hasLeftOrigin) {
    const why = 'Credentials do not follow a redirect to another origin.';
    return { advice: `${why} If you trust it, use the URL ${urlToUse(reply)}.` };
  }

  const reason = GATEWAY_FAILURES.includes(status) ? 'unavailable' : REASONS[status];
  const saysSessionIsLost = status !== 401 && signOfLostSession(status, said) === 'stated';
  if (inSession && saysSessionIsLost) {
    const advice =
      'If it has several replicas, check that a session stays with one. If a cookie does that, name it in "cookies". ' +
      'If it ties a session to a user, name each caller with "identity".';
    return { what: ', as if it had lost the session', advice, option: 'cookies', reason };
  }
  return { what: isPage(said) ? ' and a web page' : '', advice: 'Check the server.', ...ADVICE[status], reason };
}

function isPage(body: string): boolean {
  return /^\s*</.test(body);
}

function webPage(reply: Reply): AttemptError {
  const problem = `${route(reply)} answered with a web page. A sign-in gateway may be in the way.`;
  const advice = 'Check "url", and give the gateway its credential in "headers".';
  return new AttemptError(new HopwiseError('PROTOCOL_ERROR', problem, { advice, option: 'headers' }));
}

function route({ hops }: Reply): string {
  return hops.map(displayUrl).join(' -> ');
}

function urlToUse({ url }: Reply): string {
  const shown = displayUrl(url);
  if (shown === baseUrl(url)) return shown;
  return `${shown}, with its masked part as it is in "url" or in the server's Location header`;
}
