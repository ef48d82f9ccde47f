import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal/http';
import type { ProviderConfig } from '../config/provider-config.ts';
import { postAsClient } from '../protocol/client-auth.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { generateDpopKey } from '../protocol/dpop.ts';
import { formatScope, OFFLINE_ACCESS, parseScope } from '../protocol/fields.ts';
import type { Registration } from '../protocol/registration.ts';
import type { Advice, ErrorReply, FormReply, Tokens } from '../protocol/replies.ts';
import { loginError, readTokens } from '../protocol/replies.ts';
import { CLIENT_REJECTED, mayBeAboutScope, refusesResource } from '../quirks/providers.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';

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
  throw loginError(step, pending.token_endpoint, reply, loginAdvice(config, pending, error) ?? fallback);
}

/** Returns the next step that a login's or a refresh's error code points to, if it points to one. */
export function adviceFor(config: ProviderConfig, login: Entry, error: ErrorReply): Advice | undefined {
  if (error.code === 'invalid_target' || refusesResource(error.serverText)) {
    return { option: 'resource', advice: 'Set "resource" to what it expects, or to false to send none.' };
  }
  return CLIENT_REJECTED.test(error.code ?? '') ? clientAdvice(config, login) : undefined;
}

/** Like {@link adviceFor}, for a login, which can change its scopes. The one that we added is the first to go. */
export function loginAdvice(config: ProviderConfig, login: Entry, error: ErrorReply): Advice | undefined {
  const { code, serverText } = error;
  const isOurAddition =
    parseScope(login.requested_scope).includes(OFFLINE_ACCESS) && !config.scopes.includes(OFFLINE_ACCESS);
  if (isOurAddition && mayBeAboutScope(code, serverText) && !refusesResource(serverText)) {
    return {
      option: 'offlineAccess',
      advice: 'The next try leaves out the scope offline_access. To leave it out always, set "offlineAccess" to false.',
    };
  }
  if (code === 'invalid_scope') return { option: 'scope', advice: 'Set "scope" to scopes that this client may have.' };
  return adviceFor(config, login, error);
}

function clientAdvice({ clientId, clientSecret }: ProviderConfig, login: Entry): Advice {
  if (!clientId || clientId !== login.client_id) {
    return { advice: "It does not accept this client. Log in again, and if that fails too, tell the server's owner." };
  }
  const advice = 'Check "clientId", its secret or key, and the grants that the client is allowed.';
  if (!clientSecret || login.token_endpoint_auth_method === 'client_secret_post') return { option: 'clientId', advice };
  const inForm = "clientMetadata: { token_endpoint_auth_method: 'client_secret_post' }";
  return { option: 'clientId', advice: `${advice} If the server reads only the form, add ${inForm}.` };
}
