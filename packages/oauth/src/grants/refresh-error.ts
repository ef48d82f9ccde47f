// What an error reply to a refresh says about the login. Dropping a good refresh token loses the login, so it is
// dropped only on a reply that nothing but the authorization server would give.
import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { RefreshResult } from '../config/grant-flow.ts';
import { howToLogIn } from '../config/login-advice.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { isOutage, unavailable } from '../protocol/http.ts';
import type { PendingLogin } from '../store/entry.ts';
import { adviceFor } from './advice.ts';
import type { TokenReply } from './exchange.ts';

/** The standard's code for a dead grant, and providers' own codes about the refresh token or the user. */
const GRANT_ENDED = new RegExp(
  '^(invalid_grant|(invalid|bad|expired)_refresh_token|refresh_token_(not_found|already_used|expired|revoked|reused)|' +
    '(user|account)_(banned|blocked|deleted|disabled|inactive|not_found)|mfa_required)$',
);
/** These mean the same, except in a 401: a gateway in front of the token endpoint uses them for its own credential. */
const TOKEN_ENDED =
  /^(invalid_(token|credentials)|token_(expired|revoked)|session_(expired|not_found)|(interaction|login|consent)_required)$/;
/** The Python SDK answers `unauthorized_client` for a client that it does not know. */
const CLIENT_REJECTED = /^(invalid|unauthorized)_client$/;
/** Where these do not prove that the login is over, it is still the likeliest cause, and waiting will not help. */
const PROBABLY_ENDED = /^(unauthorized_client|invalid_credentials)$/;

/** Decides whether a reply with no token has ended the login. */
export async function classifyRefreshError(
  config: ProviderConfig,
  login: PendingLogin,
  reply: TokenReply,
): Promise<RefreshResult> {
  const { code = '', summary, serverText } = reply.error;
  // For a configured client, the same codes can mean a wrong secret, and fixing that brings the login back.
  const isClientGone = CLIENT_REJECTED.test(code) && login.client_id_issued_at !== undefined;
  const hasEnded = isClientGone || GRANT_ENDED.test(code) || (reply.status !== 401 && TOKEN_ENDED.test(code));
  if (isOutage(reply) || !(hasEnded || PROBABLY_ENDED.test(code))) {
    return { outcome: 'failed', error: await refreshFailed(config, login, reply) };
  }
  const problem = `The login for ${displayUrl(config.url)} has ended: its refresh was refused (${summary}).`;
  const error = new HopwiseError('LOGIN_REQUIRED', problem, { serverText, advice: await howToLogIn(config) });
  return hasEnded ? { outcome: 'ended', error, isClientGone } : { outcome: 'failed', error };
}

/** Makes the error for a refresh that gave no token, and that leaves the login as it is. */
export async function refreshFailed(
  config: ProviderConfig,
  login: PendingLogin,
  reply: TokenReply,
): Promise<HopwiseError> {
  const { summary, serverText } = reply.error;
  if (isOutage(reply)) return unavailable(login.token_endpoint, `failed during a refresh (${summary})`, { serverText });
  const wanted = reply.tokens.bearer ? 'ID token' : 'access token';
  const problem = `${displayUrl(login.token_endpoint)} gave no ${wanted} for a refresh (${summary}). The login is kept.`;
  // A refresh asks for the scopes that the login has, so only a new login can change them.
  const advice = reply.error.code === 'invalid_scope' ? undefined : adviceFor(config, login, reply.error);
  return new HopwiseError('AUTH_UNAVAILABLE', problem, {
    serverText,
    ...(advice ?? { advice: `If this lasts, log in again. ${await howToLogIn(config)}` }),
  });
}
