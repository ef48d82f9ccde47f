// The authorization response: https://www.rfc-editor.org/rfc/rfc6749#section-4.1.2
import { HopwiseError, type LoginFailureReason } from '@hopwise/core';
import type { ProviderConfig } from '../config/provider-config.ts';
import { secretParams } from '../protocol/client-auth.ts';
import { readErrorReply } from '../protocol/error-reply.ts';
import { displayUntrusted, printableIssuer } from '../protocol/metadata.ts';
import type { PendingLogin } from '../store/entry.ts';
import { adviceFor } from './advice.ts';

/** A code flow that waits for its callback. It is stored as it is, so that another replica can finish it. */
export interface PendingCode {
  /** The login that the code completes. Stored entries have it under this name. */
  draft: PendingLogin;
  state: string;
  code_verifier: string;
  redirect_uri: string;
  requires_iss: boolean;
}

/** Takes a whole callback URL, or just its path and query as a server sees them. */
export function callbackParams(callbackUrl: string | URL): URLSearchParams {
  return new URLSearchParams(/\?([^#\s]*)/.exec(String(callbackUrl))?.[1]);
}

/** Makes the error for a callback that matches no login in progress. */
export function unknownCallback(): HopwiseError {
  const problem =
    'The callback does not belong to a login in progress: its state is wrong, used, expired, or for another server ' +
    'or user.';
  return new HopwiseError('LOGIN_FAILED', problem, { reason: 'invalid', advice: 'Begin the login again.' });
}

/** Gives a callback's authorization code. @throws `LOGIN_FAILED`, with a `reason`, if it has none that is safe to use. */
export function readCode(config: ProviderConfig, pending: PendingCode, params: URLSearchParams): string {
  // With a repeated parameter, a check could read one value and the exchange another.
  const isRepeated = ['state', 'iss', 'code', 'error'].some((name) => params.getAll(name).length > 1);
  if (isRepeated || params.get('state') !== pending.state) throw unknownCallback();
  // The issuer comes before the error, since another server's words must not be shown or acted on.
  checkIssuer(config, pending, params.get('iss'));
  if (params.get('error')) throw authorizationError(config, pending, params);

  const code = params.get('code');
  if (code) return code;
  throw new HopwiseError('LOGIN_FAILED', 'The callback has no code.', {
    reason: 'invalid',
    advice: 'Log in again, and use the whole URL that the browser ends on.',
  });
}

/** Stops a mix-up attack: https://www.rfc-editor.org/rfc/rfc9207#section-2.4 */
function checkIssuer(
  { trustedIssuer }: ProviderConfig,
  { draft, requires_iss }: PendingCode,
  iss: string | null,
): void {
  // With configured endpoints and no issuer there is nothing to compare, and only one server that could have answered.
  const isAccepted = iss ? !draft.issuer || iss === draft.issuer || iss === trustedIssuer : !requires_iss;
  if (isAccepted) return;

  const named = iss ? `the issuer ${displayUntrusted(iss)}` : 'no issuer';
  const problem =
    `The callback names ${named}, and not exactly ${displayUntrusted(draft.issuer)}, so another server may have ` +
    'sent it. Its code was not used.';
  const issuer = printableIssuer(iss ?? '');
  const advice = issuer
    ? { issuer, option: 'trustedIssuer', advice: `If that is the same provider, set "trustedIssuer" to "${issuer}".` }
    : { advice: "Tell the server's owner." };
  throw new HopwiseError('LOGIN_FAILED', problem, { reason: 'invalid', ...advice });
}

function authorizationError(config: ProviderConfig, pending: PendingCode, params: URLSearchParams): HopwiseError {
  const sent = secretParams(Object.entries(config.authorizationParams ?? {}));
  const error = readErrorReply({ body: Object.fromEntries(params) }, sent);
  const reason: LoginFailureReason = error.code === 'access_denied' ? 'denied' : 'invalid';
  const fallback =
    reason === 'denied' ? 'Log in again, with an account that has access, and approve the request.' : 'Log in again.';
  return new HopwiseError('LOGIN_FAILED', `The authorization server refused the login (${error.summary}).`, {
    reason,
    serverText: error.serverText,
    ...(adviceFor(config, pending.draft, error) ?? { advice: fallback }),
  });
}
