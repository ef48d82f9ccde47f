import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import { AttemptError, connectionLost } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { quote } from '../call/redact.ts';

type SystemError = Error & { code?: unknown; syscall?: unknown; errors?: unknown[] };

/** The failures that come before a request's first byte is sent, by their code. The first two are transient, and are retried. */
const BEFORE_SENDING = [
  {
    code: /^(ECONNREFUSED|ConnectionRefused|UND_ERR_CONNECT_TIMEOUT|connect)$/,
    advice: 'Check that the server is running, and any proxy on the way',
    isTransient: true,
  },
  { code: /^EAI_AGAIN$/, advice: 'Check the network and its DNS', isTransient: true },
  { code: /^(ENOTFOUND|getaddrinfo)$/, advice: 'Check the host name' },
  {
    code: /^(CERT_|UNABLE_TO_(GET|VERIFY)_|ERR_TLS_CERT_|(DEPTH_ZERO_)?SELF_SIGNED_CERT)/,
    advice: 'Its certificate is not trusted. For a private CA, set NODE_EXTRA_CA_CERTS',
  },
  { code: /^ERR_SSL_WRONG_VERSION_NUMBER$/, advice: 'Check whether the server speaks http and not https' },
  {
    code: /^UND_ERR_INVALID_ARG$/,
    advice: 'Check the headers, and that "fetch" and its dispatcher come from one undici',
  },
  { code: /^bad port$/, advice: 'Use another port, since fetch blocks this one' },
];

export function wasNeverSent(error: unknown): boolean {
  return kindOf(error) !== undefined;
}

/** Names what is behind a "fetch failed". */
export function classifyNetworkFailure(error: unknown, url: string, call: Call): AttemptError {
  const cause = describeFailure(error, call);
  const kind = kindOf(error);
  if (!kind) return connectionLost(call, cause.message, cause);
  const problem = `Could not reach ${displayUrl(url)}: ${cause.message}.`;
  const details = { advice: `${kind.advice}.`, url: call.settings.url, cause };
  return new AttemptError(
    new HopwiseError('UNREACHABLE', problem, details),
    kind.isTransient ? 'unavailable' : undefined,
  );
}

/** The message and code of an error's root cause. The error itself can hold the URL, or bytes that the server echoed. */
export function describeFailure(error: unknown, call: Call): Error {
  const { message, code } = rootOf(error);
  const text = quote(message ?? String(error), call);
  if (typeof code !== 'string') return new Error(text);
  return Object.assign(new Error(text.includes(code) ? text : `${text} (${code})`), { code });
}

function kindOf(error: unknown): (typeof BEFORE_SENDING)[number] | undefined {
  const { code, syscall, message } = rootOf(error);
  const signs = [code ?? message, syscall].filter((sign) => typeof sign === 'string');
  return BEFORE_SENDING.find((kind) => signs.some((sign) => kind.code.test(sign)));
}

function rootOf(error: unknown): Partial<SystemError> {
  let root: Partial<SystemError> = Object(error);
  // Node tries each address of a host, and reports them together.
  for (let depth = 0; depth < 8 && (root.cause ?? root.errors?.[0]) instanceof Object; depth++) {
    root = (root.cause ?? root.errors?.[0]) as SystemError;
  }
  return root;
}
