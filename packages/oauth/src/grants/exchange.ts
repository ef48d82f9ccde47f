import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import { type FormReply, postAsClient } from '../protocol/client-auth.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { generateDpopKey } from '../protocol/dpop.ts';
import { loginError } from '../protocol/error-reply.ts';
import { configuredClient, type Registration } from '../protocol/registration.ts';
import { formatScope } from '../protocol/scope.ts';
import { readTokens, type Tokens } from '../protocol/token-reply.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { adviceFor } from './advice.ts';

/** The token endpoint's answer. */
export type TokenReply = FormReply & { tokens: Tokens };

/** Notes all that discovery found and that later refreshes need, so that they never ask the MCP server again. */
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

/** Sends one grant to the token endpoint. It is sent again only after a DPoP nonce error, which spends nothing. */
export async function exchange(
  config: ProviderConfig,
  login: PendingLogin,
  grant: Record<string, string | undefined>,
  signal?: AbortSignal,
): Promise<TokenReply> {
  const { token_endpoint, dpop_key } = login;
  const params = { resource: (config.resource ?? login.resource) || undefined, ...grant, ...config.tokenParams };
  for (let isRetry = false; ; isRetry = true) {
    const headers = dpop_key && { dpop: await config.prover.prove(dpop_key, 'POST', token_endpoint) };
    const sentAt = Date.now() / 1000;
    const reply = await postAsClient(config, login, token_endpoint, params, { headers, signal });
    const hasNonce = dpop_key && config.prover.noteNonce('authorization', reply.headers);
    if (isRetry || !hasNonce || reply.error.code !== 'use_dpop_nonce') {
      return { ...reply, tokens: readTokens(reply, sentAt, config.bearer ?? login.bearer) };
    }
  }
}

/**
 * Makes a login of a pending one and the reply to its grant, which `step` names, as in "the authorization code".
 * @throws `LOGIN_FAILED` or `AUTH_UNAVAILABLE` if the reply has no token.
 */
export function toLogin(config: ProviderConfig, pending: PendingLogin, reply: TokenReply, step: string): Entry {
  const { tokens, error, body } = reply;
  if (tokens.access_token) return { ...pending, ...tokens, scope: tokens.scope ?? pending.requested_scope };
  if (tokens.bearer && body.access_token) {
    throw new HopwiseError('LOGIN_FAILED', `${displayUrl(pending.token_endpoint)} gave no ID token.`, {
      option: 'bearer',
      advice: 'Allow the client the scope openid, or remove "bearer".',
    });
  }
  const fallback = { advice: config.grant.needsUser ? 'Log in again.' : "Check the machine's credentials." };
  throw loginError(step, pending.token_endpoint, reply, adviceFor(config, pending, error) ?? fallback);
}

/** Gives the configured client with its secret, to store, so that a program that was not given it can refresh too. */
export function userClient(config: ProviderConfig, { server }: Discovery): Registration | undefined {
  const client = configuredClient(config, server);
  return client && { ...client, client_secret: config.clientSecret };
}
