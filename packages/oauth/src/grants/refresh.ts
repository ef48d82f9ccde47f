import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { RefreshResult } from '../config/grant-flow.ts';
import { howToLogIn } from '../config/login-advice.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { isSecure } from '../protocol/address.ts';
import { discover } from '../protocol/discovery.ts';
import { generateDpopKey } from '../protocol/dpop.ts';
import { isOutage, unavailable } from '../protocol/http.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { exchange, type TokenReply } from './exchange.ts';

/** The standard's word for a dead grant, and those of GitHub, Slack, Supabase and others. */
const DEAD_GRANT =
  /^(invalid_grant|(invalid|bad|expired)_refresh_token|refresh_token_(not_found|already_used|expired|revoked|reused))$/;
/** These mean the same, except in a 401: a gateway in front of the token endpoint says them of its own credential. */
const DEAD_TOKEN =
  /^(invalid_token|token_(expired|revoked)|session_(expired|not_found)|(interaction|login|consent)_required)$/;

/** Asks for a new access token, once. Nothing can abort it but its own time limit, `timeoutMs`. */
export async function refresh(
  config: ProviderConfig,
  login: Entry,
  { timeoutMs = config.timeoutMs }: { timeoutMs?: number } = {},
): Promise<RefreshResult> {
  const dpop_key = login.dpop_key ?? (config.dpop ? await generateDpopKey() : undefined);
  const client_id = login.client_id ?? config.clientId;
  const draft = { ...login, client_id, dpop_key, token_endpoint: await tokenEndpoint(config, login) };
  return config.grant.renew({ ...config, timeoutMs }, draft);
}

/** Trades the refresh token: https://www.rfc-editor.org/rfc/rfc6749#section-6 */
export async function redeemRefreshToken(config: ProviderConfig, login: PendingLogin): Promise<RefreshResult> {
  const { client_id, dpop_key, token_endpoint } = login;
  const reply = await exchange(config, login, { grant_type: 'refresh_token', refresh_token: login.refresh_token });
  const { access_token, refresh_token = login.refresh_token, scope = login.scope } = reply.tokens;
  const kept = { refresh_token, client_id, dpop_key, token_endpoint };
  if (access_token) return { outcome: 'renewed', changes: { ...reply.tokens, ...kept, scope } };
  if (refresh_token === login.refresh_token) return classifyRefreshError(config, login, reply);
  return { outcome: 'failed', error: await failure(config, login, reply), changes: kept };
}

/** An entry from another tool may lack its endpoint, which the options then give, directly or by their issuer. */
async function tokenEndpoint(config: ProviderConfig, login: Entry): Promise<string> {
  const endpoint = login.token_endpoint ?? config.tokenEndpoint ?? (await discover(config)).server.token_endpoint;
  if (isSecure(new URL(endpoint))) return endpoint;
  const message = `The stored token_endpoint for ${displayUrl(config.url)} is not https, so it gets no token.`;
  throw new HopwiseError('LOGIN_REQUIRED', `${message} ${await howToLogIn(config)}`);
}

async function classifyRefreshError(
  config: ProviderConfig,
  draft: PendingLogin,
  reply: TokenReply,
): Promise<RefreshResult> {
  const { code = '', summary } = reply.error;
  // For a configured client, the same code means a wrong secret: mending that brings the login back.
  const isClientGone = code === 'invalid_client' && draft.client_id_issued_at !== undefined;
  const isDead = DEAD_GRANT.test(code) || (reply.status !== 401 && DEAD_TOKEN.test(code));
  if (isOutage(reply) || !(isClientGone || isDead)) {
    return { outcome: 'failed', error: await failure(config, draft, reply) };
  }
  const message = `The login for ${displayUrl(config.url)} has ended: its refresh was refused (${summary}).`;
  const error = new HopwiseError('LOGIN_REQUIRED', `${message} ${await howToLogIn(config)}`);
  return { outcome: 'ended', error, isClientGone };
}

async function failure(
  config: ProviderConfig,
  { token_endpoint }: PendingLogin,
  reply: TokenReply,
): Promise<HopwiseError> {
  const { summary, advice = 'If this lasts, log in again.' } = reply.error;
  if (isOutage(reply)) return unavailable(token_endpoint, `failed (${summary})`);
  const message = `${displayUrl(token_endpoint)} gave no access token (${summary}). The login is kept.`;
  return new HopwiseError('AUTH_UNAVAILABLE', `${message} ${advice} ${await howToLogIn(config)}`);
}
