import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { amendError } from '@hopwise/core/internal';
import { displayUrl, isSecure } from '@hopwise/core/internal/http';
import { isFromAnotherServer, type ProviderConfig } from '../config/provider-config.ts';
import { postAsClient } from '../protocol/client-auth.ts';
import type { FormReply } from '../protocol/replies.ts';
import { lacksSecretField } from '../quirks/providers.ts';
import type { Entry } from '../store/entry.ts';

export interface Revocation {
  /** Whether the authorization server confirmed that it has revoked the login. */
  revoked: boolean;
  /** Why not, if the server has a revocation endpoint. Its `serverText` is the server's own reason. */
  error?: HopwiseError;
}

/**
 * Revokes a login's tokens: https://www.rfc-editor.org/rfc/rfc7009#section-2.1
 * It never rejects. The result is that of the longest-lived token, since many servers cannot revoke an access token.
 */
export async function revoke(config: ProviderConfig, login: Entry): Promise<Revocation> {
  const { revocation_endpoint: endpoint } = login;
  if (!endpoint || !isSecure(new URL(endpoint))) return { revoked: false };
  const withoutCredentials = { ...config, clientSecret: undefined, privateKey: undefined };
  const options = isFromAnotherServer(config, login) ? withoutCredentials : config;
  const kinds = (['refresh_token', 'access_token'] as const).filter((kind) => login[kind]);
  const [error] = await Promise.all(kinds.map((kind) => revokeToken(options, login, endpoint, kind)));
  return error ? { revoked: false, error } : { revoked: true };
}

/** Returns the reason if the token was not revoked. */
async function revokeToken(
  config: ProviderConfig,
  login: Entry,
  endpoint: string,
  kind: 'refresh_token' | 'access_token',
): Promise<HopwiseError | undefined> {
  const params = { token: login[kind], token_type_hint: kind };
  const advice = "The token stays valid until it expires, unless you revoke it in the account's settings.";
  let reply: FormReply;
  try {
    reply = await postAsClient(config, login, endpoint, params);
    if (lacksSecretField(reply.body)) {
      reply = await postAsClient(config, login, endpoint, { ...params, client_secret: null });
    }
  } catch (thrown) {
    const error = findHopwiseError(thrown) ?? new HopwiseError('AUTH_UNAVAILABLE', 'The revocation request failed.');
    return amendError(error, { advice, option: undefined });
  }
  if (reply.status < 300 && !reply.body.error) return undefined;
  const { summary, serverText } = reply.error;
  const problem = `${displayUrl(endpoint)} did not revoke the login (${summary}).`;
  return new HopwiseError('HTTP_ERROR', problem, { status: reply.status, serverText, advice });
}
