import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal/http';
import { AttemptError, connectionLost } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { isConnectError } from './undici.ts';

type SystemError = Error & { code?: unknown; syscall?: unknown; errors?: unknown[]; sent?: unknown };

interface ConnectFailure {
  advice: string;
  /** Whether a call tries again by itself. It does not for what takes a person to fix. */
  isRetried?: boolean;
}

export const PROXY_ADVICE = 'A proxy on the way wants credentials. Put them in its URL, as in HTTPS_PROXY.';
const PROXY_REJECTION = 'HTTP 407 from a proxy';
const MAX_CAUSES = 8;

const OTHER_CONNECT_FAILURE: ConnectFailure = {
  advice: 'Check the server, and any proxy or firewall on the way.',
  isRetried: true,
};

/** The failures that come before a request's first byte is sent, by their code, system call or message. */
const CONNECT_FAILURES: (ConnectFailure & { pattern: RegExp })[] = [
  {
    pattern: /^(ECONNREFUSED|ConnectionRefused|UND_ERR_CONNECT_TIMEOUT|connect)$/,
    advice: 'Check that the server is running, and any proxy on the way.',
    isRetried: true,
  },
  { pattern: /^EAI_AGAIN$/, advice: 'Check the network and its DNS.', isRetried: true },
  { pattern: /^(ENOTFOUND|getaddrinfo)$/, advice: 'Check the host name.' },
  {
    pattern: /^(CERT_|UNABLE_TO_(GET|VERIFY)_|ERR_TLS_CERT_|(DEPTH_ZERO_)?SELF_SIGNED_CERT)/,
    advice: 'Its certificate is not trusted. For a private CA, set NODE_EXTRA_CA_CERTS.',
  },
  { pattern: /^ERR_SSL_WRONG_VERSION_NUMBER$/, advice: 'Check whether the server speaks http and not https.' },
  {
    pattern: /^ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL$/,
    advice: 'The server does not accept HTTP/1.1. Turn that on there.',
  },
  { pattern: /^(HTTP 407 from a proxy$|Proxy (response|Authentication Required) \(407\))/, advice: PROXY_ADVICE },
  { pattern: /^ERR_ADDRESS_NOT_PUBLIC$/, advice: 'Use a server at a public address.' },
  {
    pattern: /^UND_ERR_INVALID_ARG$/,
    advice: 'Check the headers, and that the fetch and its dispatcher come from one copy of undici.',
  },
  { pattern: /^bad port$/, advice: 'Use another port, since fetch blocks this one.' },
  // Deno has no codes. The last two are HTTP/2's GOAWAY and REFUSED_STREAM, for a request that the server never took.
  // https://www.rfc-editor.org/rfc/rfc9113#section-8.7
  { pattern: /client error \(Connect\)/, ...OTHER_CONNECT_FAILURE },
  { pattern: /connection error received: not a result of an error/, ...OTHER_CONNECT_FAILURE },
  { pattern: /stream error received: refused stream/, ...OTHER_CONNECT_FAILURE },
];

/** A response that arrived, but that its own headers describe wrongly. */
const MALFORMED_RESPONSES = [
  { pattern: /^(Z_DATA_ERROR|ERR__ERROR_FORMAT_|ZSTD_error)/, what: 'a body that does not match its Content-Encoding' },
  { pattern: /^(HPE_|HTTPParserError$|UND_ERR_HEADERS_OVERFLOW$)/, what: 'a malformed HTTP header or body' },
];

export function wasNeverSent(error: unknown): boolean {
  return findConnectFailure(error) !== undefined;
}

/** Names what is behind a "fetch failed", or a body that could not be read. */
export function classifyNetworkFailure(error: unknown, target: string, call: Call): AttemptError {
  const failure = findConnectFailure(error);
  if (!failure) return classifyBodyFailure(error, call);
  const cause = describeFailure(error, call);
  const problem = `Could not reach ${displayUrl(target)}: ${cause.message}.`;
  const unreachable = new HopwiseError('UNREACHABLE', problem, { advice: failure.advice, cause });
  return new AttemptError(unreachable, failure.isRetried ? 'unavailable' : undefined);
}

/** Names a failure that came after the request was sent. */
export function classifyBodyFailure(error: unknown, call: Call): AttemptError {
  const cause = describeFailure(error, call);
  const malformed = MALFORMED_RESPONSES.find(({ pattern }) => matches(error, pattern));
  if (!malformed) return connectionLost(call, cause.message, cause);
  const problem = `${call.settings.server} answered with ${malformed.what}: ${cause.message}.`;
  const advice = 'Check any proxy in front of the server.';
  return new AttemptError(new HopwiseError('PROTOCOL_ERROR', problem, { advice, cause }));
}

/** Returns the message and code of an error's root cause. The error itself can hold the URL, or echoed bytes. */
export function describeFailure(error: unknown, call: Call): Error {
  const { message, code } = rootOf(error);
  const text = call.quote(message || String(code ?? error));
  if (typeof code !== 'string') return new Error(text);
  return Object.assign(new Error(text.includes(code) ? text : `${text} (${code})`), { code });
}

function findConnectFailure(error: unknown): ConnectFailure | undefined {
  // `undiciFetch` knows whether it wrote anything.
  const { sent } = Object(error) as SystemError;
  if (sent === true) return undefined;
  const known = CONNECT_FAILURES.find(({ pattern }) => matches(error, pattern));
  if (known) return known;
  const failedToConnect = sent === false || causesOf(error).some(isConnectError);
  return failedToConnect ? OTHER_CONNECT_FAILURE : undefined;
}

function matches(error: unknown, pattern: RegExp): boolean {
  const { code, syscall, name, message } = rootOf(error);
  return [code, syscall, name, message].some((sign) => typeof sign === 'string' && pattern.test(sign));
}

function rootOf(error: unknown): Partial<SystemError> {
  const chain = causesOf(error);
  const root = chain.at(-1) ?? {};
  // The platform's fetch turns a 407 into a network error that has no reason at all.
  const isFromFetch = chain.length === 2 && chain[0]?.message === 'fetch failed';
  const hasNoReason = root.message === '' && !root.code;
  return isFromFetch && hasNoReason ? { message: PROXY_REJECTION } : root;
}

/** Returns the error and its causes. Node tries each address of a host, and reports those failures as `errors`. */
function causesOf(error: unknown): Partial<SystemError>[] {
  const chain: Partial<SystemError>[] = [];
  // `instanceof` would miss an error from another realm, as those of `fetch` are under Jest.
  for (let link = error; link && typeof link === 'object' && chain.length < MAX_CAUSES; ) {
    const { cause, errors } = link as SystemError;
    chain.push(link);
    link = cause ?? errors?.[0];
  }
  return chain;
}
