import { type ErrorDetails, findHopwiseError, HopwiseError, type Next } from '@hopwise/core';
import { isTransientStatus, withTimeout } from '@hopwise/core/internal';
import type { HeaderRecord, HopwiseInit } from '@hopwise/core/internal/http';
import { ADDED_HEADERS, displayUrl, readBody, secretsInRequest } from '@hopwise/core/internal/http';
import { followRedirects } from '@hopwise/redirects';
import { parseReplyBody } from '../quirks/providers.ts';
import { addressProblem, type GuardOptions, TELL_THE_OWNER } from './address-guard.ts';

/** What an OAuth request needs to know. */
export interface Transport extends GuardOptions {
  fetch: Next;
  maxReplyBytes: number;
}

/** An OAuth reply, read whole. */
export interface OAuthReply {
  status: number;
  headers: Headers;
  /** The body as it came. */
  text: string;
  /** The body's fields. Empty unless it was a JSON object or a form. */
  body: Record<string, unknown>;
  /** The values of the request's headers and query, which the reply may echo. */
  secrets: string[];
}

/**
 * Makes one OAuth request, under the time and size limits. A request with a body may carry credentials, so it follows
 * no redirect off its origin; any other follows those that the address guard allows.
 * @throws `AUTH_UNAVAILABLE` when no whole reply came.
 */
export async function request(transport: Transport, url: string, init: RequestInit = {}): Promise<OAuthReply> {
  const { fetch, timeoutMs, maxReplyBytes } = transport;
  const send = followRedirects({
    // This fetch is given other origins' URLs in any case, and `onHop` checks each of them.
    crossOrigin: true,
    async onHop({ from, to }) {
      const leaves = init.body && to.origin !== from.origin;
      const problem = leaves ? 'it leaves the origin' : await addressProblem(transport, to);
      if (problem) throw new HopwiseError('REDIRECT_REFUSED', `Refused a redirect to ${displayUrl(to)}: ${problem}.`);
    },
  })(fetch);
  const headers = new Headers(init.headers);
  if (!headers.has('accept')) headers.set('accept', 'application/json');
  const added: HeaderRecord[] = [];
  const onTimeout = (duration: string): Error => unavailable(url, `took more than ${duration}`);
  try {
    return await withTimeout({ ms: timeoutMs, onTimeout, signals: [init.signal] }, async (signal) => {
      const recording: HopwiseInit = { ...init, headers, signal, [ADDED_HEADERS]: added };
      const response = await send(url, recording);
      const text = await readText(response, maxReplyBytes);
      const secrets = [headers, ...added].flatMap((sent) => secretsInRequest(url, sent));
      return { status: response.status, headers: response.headers, text, body: parseReplyBody(text), secrets };
    });
  } catch (error) {
    init.signal?.throwIfAborted();
    throw translate(url, error);
  }
}

/** Tells whether a reply reports a temporary failure, and not a decision about the request. */
export function isTransientReply({ status, body }: OAuthReply): boolean {
  const saysSo = body.error === 'temporarily_unavailable' || body.error === 'server_error';
  return isTransientStatus(status) || saysSo;
}

/** Says that the authorization server at `url` had trouble that may be temporary. */
export function unavailable(url: string, trouble: string, details: ErrorDetails = {}): HopwiseError {
  return new HopwiseError('AUTH_UNAVAILABLE', `The OAuth request to ${displayUrl(url)} ${trouble}.`, {
    advice: 'Any stored login is kept: try again later.',
    ...details,
  });
}

/** Names a foreign error by its code alone, such as ECONNREFUSED: its message and fields can quote a secret. */
export function errorCode(error: unknown): string {
  const { code, name, cause } = Object(error);
  const labels: unknown[] = [Object(cause).code, code, name];
  return labels.find((label): label is string => typeof label === 'string' && /^[A-Z]\w{1,40}$/.test(label)) ?? 'Error';
}

function translate(url: string, error: unknown): HopwiseError {
  const ours = findHopwiseError(error);
  if (!ours) return unavailable(url, `failed (${errorCode(error)})`);
  if (ours.code !== 'REDIRECT_REFUSED' && ours.code !== 'LIMIT_EXCEEDED') return ours;
  const { problem, advice = TELL_THE_OWNER.advice, option } = ours;
  return unavailable(url, `failed (${problem.replace(/\.$/, '')})`, { cause: ours, advice, option });
}

async function readText(response: Response, maxBytes: number): Promise<string> {
  const { text, end, error } = await readBody(response, maxBytes);
  if (end === 'whole') return text;
  if (end === 'cut') throw error;
  const details = { advice: 'Raise "maxReplyBytes".', option: 'maxReplyBytes' };
  throw new HopwiseError('LIMIT_EXCEEDED', `The reply is over ${maxBytes} bytes.`, details);
}
