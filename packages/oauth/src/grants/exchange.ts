import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import { type FormReply, postAsClient } from '../protocol/client-auth.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { generateDpopKey } from '../protocol/dpop.ts';
import { loginError } from '../protocol/error-reply.ts';
import { configuredClient, type Registration } from '../protocol/registration.ts';
import { formatScope, union } from '../protocol/scope.ts';
import { readTokens, type Tokens } from '../protocol/token-reply.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';

/** The token endpoint's answer. */
export type TokenReply = FormReply & { tokens: Tokens };

export async function createPendingLogin(found: Discovery, client: Registration): Promise<PendingLogin> {
  const { issuer, token_endpoint, revocation_endpoint } = found.server;
  return {
    ...client,
    issuer,
    token_endpoint,
    revocation_endpoint,
    resource: found.resource,
    requested_scope: formatScope(found.scopes),
    dpop_key: found.dpop ? await generateDpopKey() : undefined,
  };
}

/** Adds `scopes` to those that discovery found, and for a person `offline_access` where the server knows it. */
export function withScopes({ grant }: ProviderConfig, found: Discovery, scopes: string[]): Discovery {
  const offline =
    grant.needsUser && found.server.scopes_supported?.includes('offline_access') ? ['offline_access'] : [];
  return { ...found, scopes: union(scopes, found.scopes, offline) };
}

/** @throws `LOGIN_FAILED` if the MCP server would steer configured credentials away from where they have gone so far. */
export function refuseMovedCredentials(config: ProviderConfig, { server }: Discovery, last: Entry | undefined): void {
  const { clientId, clientSecret, privateKey, grant, authorizationServerUrl, tokenEndpoint } = config;
  if (!last?.token_endpoint || authorizationServerUrl || tokenEndpoint) return;
  const hasCredentials = !grant.needsUser || (clientId && clientId === last.client_id && (clientSecret || privateKey));
  const before = new URL(last.token_endpoint).origin;
  const now = new URL(server.token_endpoint).origin;
  if (!hasCredentials || now === before) return;
  throw new HopwiseError(
    'LOGIN_FAILED',
    `${displayUrl(config.url)} now names the authorization server ${now}, but the client's credentials belong to ` +
      `${before}. If they suit the new one, set "authorizationServerUrl" to it.`,
  );
}

/** Sends one grant to the token endpoint. It is sent again only on a demand for a DPoP nonce, which spends nothing. */
export async function exchange(
  config: ProviderConfig,
  draft: PendingLogin,
  grant: Record<string, string | undefined>,
  signal?: AbortSignal,
): Promise<TokenReply> {
  const { token_endpoint, dpop_key } = draft;
  const params = { resource: (config.resource ?? draft.resource) || undefined, ...grant, ...config.tokenParams };
  for (let isRetry = false; ; isRetry = true) {
    const headers = dpop_key && { dpop: await config.prover.prove(dpop_key, 'POST', token_endpoint) };
    const sentAt = Date.now() / 1000;
    const reply = await postAsClient(config, draft, token_endpoint, params, { headers, signal });
    const hasNonce = dpop_key && config.prover.noteNonce('authorization', reply.headers);
    if (isRetry || !hasNonce || reply.error.code !== 'use_dpop_nonce') {
      return { ...reply, tokens: readTokens(reply, sentAt) };
    }
  }
}

/** Makes a login of a draft and the reply to its grant. @throws `LOGIN_FAILED` or `AUTH_UNAVAILABLE` if it has no token. */
export function toLogin(draft: PendingLogin, reply: TokenReply, advice: string): Entry {
  const { tokens } = reply;
  if (!tokens.access_token) throw loginError(draft.token_endpoint, reply, advice);
  return { ...draft, ...tokens, scope: tokens.scope ?? draft.requested_scope };
}

/** A user's own login keeps the configured secret, so that a program that was not given it can refresh too. */
export function userClient(config: ProviderConfig, { server }: Discovery): Registration | undefined {
  const client = configuredClient(config, server);
  return client && { ...client, client_secret: config.clientSecret };
}
