import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { isTransient } from '@hopwise/core/internal';
import { displayUrl, isSecure } from '@hopwise/core/internal/http';
import { howToLogIn } from '../config/login-advice.ts';
import type { ProviderConfig, RefreshResult } from '../config/provider-config.ts';
import { discover } from '../protocol/discovery.ts';
import { generateDpopKey } from '../protocol/dpop.ts';
import { formatScope } from '../protocol/fields.ts';
import { isTransientReply, unavailable } from '../protocol/http.ts';
import * as quirks from '../quirks/providers.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { adviceFor, exchange, type TokenReply } from './exchange.ts';

/** Asks for a new access token, once. Nothing can abort it but its own time limit, `timeoutMs`. */
export async function refresh(config: ProviderConfig, login: Entry, timeoutMs: number): Promise<RefreshResult> {
  const wantsDpop = config.dpop ?? config.prover.isRequired;
  const dpop_key = login.dpop_key ?? (wantsDpop ? await generateDpopKey() : undefined);
  const client_id = login.client_id ?? config.clientId;
  const pending = { ...login, client_id, dpop_key, token_endpoint: await tokenEndpoint(config, login) };
  return config.grant.renew({ ...config, timeoutMs }, pending);
}

/** Trades the refresh token: https://www.rfc-editor.org/rfc/rfc6749#section-6 */
export async function redeemRefreshToken(config: ProviderConfig, login: PendingLogin): Promise<RefreshResult> {
  const { client_id, dpop_key, token_endpoint } = login;
  let reply: TokenReply;
  try {
    reply = await requestRefresh(config, login);
  } catch (error) {
    const wasAnswered = isHopwiseError(error, 'REDIRECT_REFUSED') || isHopwiseError(error, 'LIMIT_EXCEEDED');
    if (wasAnswered || !isTransient(error)) throw error;
    return { outcome: 'unanswered', error: error as HopwiseError };
  }
  const { access_token, refresh_token = login.refresh_token, scope = login.scope } = reply.tokens;
  const kept = { refresh_token, client_id, dpop_key, token_endpoint };
  if (access_token) return { outcome: 'renewed', changes: { ...reply.tokens, ...kept, scope } };
  if (refresh_token === login.refresh_token) return classifyRefreshError(config, login, reply);
  return { outcome: 'failed', error: await refreshFailed(config, login, reply), changes: kept };
}

/** Sends a `scope` only to a server that needs one. */
async function requestRefresh(config: ProviderConfig, login: PendingLogin): Promise<TokenReply> {
  const grant = { grant_type: 'refresh_token', refresh_token: login.refresh_token };
  if (!quirks.needsScopeInRefresh(login.token_endpoint)) {
    const reply = await exchange(config, login, grant);
    if (!quirks.asksForScopeInRefresh(reply.error.serverText)) return reply;
  }
  const scope = login.requested_scope ?? login.scope ?? formatScope(config.scopes);
  return exchange(config, login, { ...grant, scope });
}

/** An entry from another tool may lack its endpoint, which the options then give, directly or by their issuer. */
async function tokenEndpoint(config: ProviderConfig, login: Entry): Promise<string> {
  const endpoint = login.token_endpoint ?? config.tokenEndpoint ?? (await discover(config)).server.token_endpoint;
  if (isSecure(new URL(endpoint))) return endpoint;
  const message = `The stored token_endpoint for ${displayUrl(config.url)} is not https, so it gets no token.`;
  throw new HopwiseError('LOGIN_REQUIRED', message, { advice: await howToLogIn(config) });
}

// What an error reply to a refresh says about the login. Dropping a good refresh token loses the login, so it is
// dropped only on a reply that nothing but the authorization server would give.

/** Decides whether a reply with no token has ended the login. */
async function classifyRefreshError(
  config: ProviderConfig,
  login: PendingLogin,
  reply: TokenReply,
): Promise<RefreshResult> {
  const { code = '', summary, serverText } = reply.error;
  // For a configured client, the same codes can mean a wrong secret, and fixing that brings the login back.
  const isClientGone = quirks.CLIENT_REJECTED.test(code) && login.client_id_issued_at !== undefined;
  const hasEnded =
    isClientGone || quirks.GRANT_ENDED.test(code) || (reply.status !== 401 && quirks.TOKEN_ENDED.test(code));
  const isRefused = isLoginRefused(config, login, reply);
  if (isTransientReply(reply) || !(hasEnded || isRefused || quirks.PROBABLY_ENDED.test(code))) {
    const error = await refreshFailed(config, login, reply);
    return { outcome: mayHideAnswer(reply) ? 'unanswered' : 'failed', error };
  }
  const fate = hasEnded ? 'has ended' : 'seems to have ended';
  const problem = `The login for ${displayUrl(config.url)} ${fate}: its refresh was refused (${summary}).`;
  const error = new HopwiseError('LOGIN_REQUIRED', problem, { serverText, advice: await howToLogIn(config) });
  if (hasEnded || isRefused) return { outcome: hasEnded ? 'ended' : 'refused', error, isClientGone };
  // The fault may be in this process's own credential, so the login is not marked for the others.
  return { outcome: 'failed', error };
}

/** Waiting does not cure a 400. Unless it points to an option, a login is the only way on. */
function isLoginRefused(config: ProviderConfig, login: PendingLogin, { status, error }: TokenReply): boolean {
  // A 401 is about the client, whatever its code: Auth0 answers a wrong secret with this one.
  if (error.code === 'access_denied') return status !== 401;
  return status === 400 && !adviceFor(config, login, error);
}

/** A gateway's 5xx can come after the work, and a success with no fields was cut short. `Retry-After` asks for a pause. */
function mayHideAnswer({ status, headers, body }: TokenReply): boolean {
  if (status < 300) return Object.keys(body).length === 0;
  return status >= 500 && !headers.has('retry-after');
}

/** Makes the error for a refresh that gave no token, and that leaves the login as it is. */
async function refreshFailed(config: ProviderConfig, login: PendingLogin, reply: TokenReply): Promise<HopwiseError> {
  const { summary, serverText } = reply.error;
  const endpoint = login.token_endpoint;
  if (isTransientReply(reply)) return unavailable(endpoint, `failed during a refresh (${summary})`, { serverText });
  const wanted = reply.tokens.bearer ? 'ID token' : 'access token';
  const problem = `${displayUrl(endpoint)} gave no ${wanted} for a refresh (${summary}). The login is kept.`;
  const fallback = { advice: `If this lasts, log in again. ${await howToLogIn(config)}` };
  const advice = adviceFor(config, login, reply.error) ?? fallback;
  return new HopwiseError('AUTH_UNAVAILABLE', problem, { serverText, ...advice });
}
