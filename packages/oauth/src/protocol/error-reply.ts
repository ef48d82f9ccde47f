import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import { text } from './fields.ts';
import { isOutage, type Reply, unavailable } from './http.ts';

const RESOURCE_ADVICE = 'Set "resource" to what it expects, or to false to send none.';
const CLIENT_ADVICE = 'Check "clientId", its secret or key, and the grants that the client is allowed.';
const ADVICE = new Map([
  ['invalid_target', RESOURCE_ADVICE],
  ['AADSTS901002', RESOURCE_ADVICE],
  ['AADSTS9010010', RESOURCE_ADVICE],
  ['invalid_client', CLIENT_ADVICE],
  ['unauthorized_client', CLIENT_ADVICE],
  ['invalid_scope', 'Set "scope" to scopes that it knows.'],
  ['invalid_redirect_uri', 'Set "redirectUri" to one that it allows: some want localhost, others 127.0.0.1.'],
]);

/** Why a server said no. */
export interface ErrorReply {
  /** Such as `invalid_grant`. To act on, and not to show. */
  code: string | undefined;
  /** Such as `HTTP 400, invalid_grant`. Safe to show. */
  summary: string;
  /** The option to change, where the code tells. */
  advice: string | undefined;
}

/**
 * Reads an error reply or callback. Only its codes are shown, and only if they echo nothing in `sent`: free text, such
 * as `error_description`, can quote any credential that the server has seen.
 */
export function readErrorReply(
  { status, body }: Partial<Reply> & Pick<Reply, 'body'>,
  sent: string[] = [],
): ErrorReply {
  // Supabase gives its reason as `error_code`, and Entra as a number in the description.
  const code = [text(body.error), text(body.error_code)].find((name) => /^[a-z_]{1,40}$/.test(name ?? ''));
  const shownCode = sent.some((secret) => code?.includes(secret)) ? undefined : code;
  const entraCode = text(body.error_description)?.match(/^AADSTS\d{4,8}\b/)?.[0];
  return {
    code,
    summary: [status && `HTTP ${status}`, shownCode, entraCode].filter(Boolean).join(', ') || 'no reason given',
    advice: ADVICE.get(entraCode ?? '') ?? ADVICE.get(code ?? ''),
  };
}

/** The error for a step of a login that `url` did not grant: `AUTH_UNAVAILABLE` for an outage, else `LOGIN_FAILED`. */
export function loginError(url: string, reply: Reply & { error: ErrorReply }, otherAdvice: string): HopwiseError {
  const { code, summary, advice = otherAdvice } = reply.error;
  if (isOutage(reply)) return unavailable(url, `failed (${summary})`);
  if (reply.status < 300 && !code) return unavailable(url, 'got a reply that cannot be used');
  return new HopwiseError('LOGIN_FAILED', `${displayUrl(url)} refused the login (${summary}). ${advice}`);
}
