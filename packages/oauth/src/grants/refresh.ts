import { HopwiseError } from '@hopwise/core';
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
export async function refresh(
  config: ProviderConfig,
  login: Entry,
  { timeoutMs = config.timeoutMs }: { timeoutMs?: number } = {},
): Promise<RefreshResult> {
  const dpop_key = login.dpop_key ?? (config.dpop ? await generateDpopKey() : undefined);
  const client_id = login.client_id ?? config.clientId;
  const pending = { ...login, client_id, dpop_key, token_endpoint: await tokenEndpoint(config, login) };
  return config.grant.renew({ ...config, timeoutMs }, pending);
}

/** Trades the refresh token: https://www.rfc-editor.org/rfc/rfc6749#section-6 */
export async function redeemRefreshToken(config: ProviderConfig, login: PendingLogin): Promise<RefreshResult> {
  const { client_id, dpop_key, token_endpoint } = login;
  const reply = await requestRefresh(config, login);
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
  return exchange(config, login, {
    ...grant,
    scope: login.requested_scope ?? login.scope ?? formatScope(config.scopes),
  });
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
  if (isTransientReply(reply) || !(hasEnded || quirks.PROBABLY_ENDED.test(code))) {
    return { outcome: 'failed', error: await refreshFailed(config, login, reply) };
  }
  const problem = `The login for ${displayUrl(config.url)} has ended: its refresh was refused (${summary}).`;
  const error = new HopwiseError('LOGIN_REQUIRED', problem, { serverText, advice: await howToLogIn(config) });
  return hasEnded ? { outcome: 'ended', error, isClientGone } : { outcome: 'failed', error };
}

/** Makes the error for a refresh that gave no token, and that leaves the login as it is. */
async function refreshFailed(config: ProviderConfig, login: PendingLogin, reply: TokenReply): Promise<HopwiseError> {
  const { summary, serverText } = reply.error;
  if (isTransientReply(reply))
    return unavailable(login.token_endpoint, `failed during a refresh (${summary})`, { serverText });
  const wanted = reply.tokens.bearer ? 'ID token' : 'access token';
  const problem = `${displayUrl(login.token_endpoint)} gave no ${wanted} for a refresh (${summary}). The login is kept.`;
  // A refresh asks for the scopes that the login has, so only a new login can change them.
  const advice = reply.error.code === 'invalid_scope' ? undefined : adviceFor(config, login, reply.error);
  return new HopwiseError('AUTH_UNAVAILABLE', problem, {
    serverText,
    ...(advice ?? { advice: `If this lasts, log in again. ${await howToLogIn(config)}` }),
  });
}
