import { BRAND } from '@hopwise/core/internal';
import { displayUrl, isReplayable } from '@hopwise/core/internal/http';

export const USE_FINAL_URL = 'Use the final URL.';

const BODY_HEADERS = ['content-encoding', 'content-language', 'content-length', 'content-location', 'content-type'];

/** Resolves a `Location` header. @throws `REDIRECT_REFUSED` for a target that must not be visited. */
export function nextUrl(from: URL, location: string): URL {
  // A header arrives as one character for each byte, so raw UTF-8 has to be escaped byte by byte.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const to = URL.canParse(escaped, from) ? new URL(escaped, from) : undefined;
  if (!to || !/^https?:$/.test(to.protocol) || to.username || to.password) {
    const reason = 'its Location is not an http(s) URL with no user name or password';
    throw redirectError(from, undefined, reason, 'Check the server.');
  }
  if (from.protocol === 'https:' && to.protocol === 'http:') {
    if (to.host !== from.host || to.port) throw redirectError(from, to, 'it drops to plain http', USE_FINAL_URL);
    // A server behind a TLS proxy believes that it speaks http, and says so in its trailing-slash redirects.
    to.protocol = 'https:';
  }
  return to;
}

/**
 * Derives the request that a redirect asks for: https://fetch.spec.whatwg.org/#http-redirect-fetch
 * @throws `REDIRECT_REFUSED` when the body was a stream.
 */
export function nextInit(from: URL, to: URL, init: RequestInit, status: number): RequestInit {
  if (status !== 303 && !isReplayable(init.body)) {
    throw redirectError(from, to, 'a stream body cannot be sent twice', USE_FINAL_URL);
  }
  const method = init.method?.toUpperCase() ?? 'GET';
  const becomesGet = status === 303 ? method !== 'GET' && method !== 'HEAD' : status < 303 && method === 'POST';
  const headers = new Headers(init.headers);
  if (becomesGet) for (const name of BODY_HEADERS) headers.delete(name);
  return { ...init, headers, ...(becomesGet && { method: 'GET', body: null }) };
}

/** Makes a `TypeError`, as fetch would throw, that also has the fields of a Hopwise error. */
export function redirectError(
  from: string | URL,
  to: string | URL | undefined,
  reason: string,
  advice: string,
): TypeError {
  const problem = `Refused a redirect from ${displayUrl(from)}${to ? ` to ${displayUrl(to)}` : ''}: ${reason}.`;
  const error = Object.assign(new TypeError(`${problem} ${advice}`), { code: 'REDIRECT_REFUSED', problem, advice });
  return Object.defineProperty(error, BRAND, { value: true });
}
