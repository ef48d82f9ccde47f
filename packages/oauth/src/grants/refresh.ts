import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { RefreshResult } from '../config/grant-flow.ts';
import { howToLogIn } from '../config/login-advice.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { isSecure } from '../protocol/address.ts';
import { discover } from '../protocol/discovery.ts';
import { generateDpopKey } from '../protocol/dpop.ts';
import { entraCode, isEntraEndpoint } from '../protocol/entra.ts';
import { formatScope } from '../protocol/scope.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { exchange, type TokenReply } from './exchange.ts';
import { classifyRefreshError, refreshFailed } from './refresh-error.ts';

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

/** Sends no `scope`, which some servers do not allow in a refresh, except to Entra, which can need one. */
async function requestRefresh(config: ProviderConfig, login: PendingLogin): Promise<TokenReply> {
  const grant = { grant_type: 'refresh_token', refresh_token: login.refresh_token };
  if (!isEntraEndpoint(login.token_endpoint)) {
    const reply = await exchange(config, login, grant);
    // Behind a facade, Entra shows itself only by this error, which spends no token.
    if (entraCode(reply.error) !== 'AADSTS90009') return reply;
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
