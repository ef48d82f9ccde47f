// The authorization code grant with PKCE: https://www.rfc-editor.org/rfc/rfc6749#section-4.1 and RFC 7636
import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { LoginAttempt } from '../config/grant-flow.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { nameOf } from '../protocol/authorization-server.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { isEntraEndpoint } from '../protocol/entra.ts';
import { toParams } from '../protocol/fields.ts';
import { type Registration, register } from '../protocol/registration.ts';
import { OFFLINE_ACCESS } from '../protocol/scope.ts';
import type { Entry } from '../store/entry.ts';
import { callbackParams, type PendingCode, readCode, unknownCallback } from './callback.ts';
import { createPendingLogin, exchange, toLogin, userClient } from './exchange.ts';

/** Runs the code flow in one process, through the login handler. */
export async function logInWithCode({ config, save, handler, found, signal }: LoginAttempt): Promise<void> {
  // Fail before the handler opens a port or a window.
  authorizationEndpoint(found);
  let pending: PendingCode | undefined;
  let isSaved = false;

  await handler?.authorize?.({
    serverUrl: displayUrl(config.url),
    redirectUri: config.redirectUri,
    signal,
    async begin(redirectUri) {
      // The last login's client is not used again. A server that has forgotten it would say so only in the browser,
      // and no callback would come.
      const client = userClient(config, found) ?? (await register(config, found, redirectUri, signal));
      const begun = await beginCode(config, found, client, redirectUri);
      signal.throwIfAborted();
      pending = begun.pending;
      return begun.url;
    },
    async complete(callbackUrl) {
      signal.throwIfAborted();
      const current = pending;
      if (!current) throw unknownCallback();
      pending = undefined;
      await save(() => finishCode(config, current, callbackParams(callbackUrl)));
      isSaved = true;
    },
  });
  if (isSaved) return;
  throw new HopwiseError('LOGIN_FAILED', 'The login handler returned before complete() had succeeded.', {
    advice: 'Make authorize() wait for complete(), and let its error through.',
  });
}

/** @throws `LOGIN_FAILED` if the server cannot do the code flow with PKCE. */
export function authorizationEndpoint({ server }: Discovery): string {
  const { authorization_endpoint, code_challenge_methods_supported: methods } = server;
  if (!authorization_endpoint) {
    throw new HopwiseError('LOGIN_FAILED', `The metadata of ${nameOf(server)} has no "authorization_endpoint".`, {
      option: 'authorizationEndpoint',
      advice: 'Set "authorizationEndpoint" if it has one, or use another "grant".',
    });
  }
  // A server that lists no methods is tried all the same: Entra and Cognito do PKCE and do not say so.
  if (!methods || methods.includes('S256')) return authorization_endpoint;
  throw new HopwiseError('LOGIN_FAILED', `${nameOf(server)} does not support PKCE with S256.`, {
    advice: "Tell the server's owner.",
  });
}

/** Makes the authorization URL, and the state that its callback will be checked against. */
export async function beginCode(
  config: ProviderConfig,
  found: Discovery,
  client: Registration,
  redirect_uri: string,
): Promise<{ url: string; pending: PendingCode }> {
  const oauth = await import('oauth4webapi');
  const draft = await createPendingLogin(found, client);
  const state = oauth.generateRandomState();
  const code_verifier = oauth.generateRandomCodeVerifier();
  const url = new URL(authorizationEndpoint(found));
  // OpenID Connect ignores `offline_access` without a prompt. Entra needs none, and blocks it in some tenants.
  const needsPrompt = found.scopes.includes(OFFLINE_ACCESS) && !isEntraEndpoint(url.href);
  const params = toParams({
    response_type: 'code',
    client_id: draft.client_id,
    redirect_uri,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(code_verifier),
    code_challenge_method: 'S256',
    scope: draft.requested_scope,
    resource: draft.resource,
    prompt: needsPrompt ? 'consent' : undefined,
    ...config.authorizationParams,
  });
  for (const [name, value] of params) url.searchParams.set(name, value);
  const requires_iss = found.server.authorization_response_iss_parameter_supported === true;
  return { url: url.href, pending: { draft, state, code_verifier, redirect_uri, requires_iss } };
}

/** Checks a callback, and only then trades its code. @throws `LOGIN_FAILED` or `AUTH_UNAVAILABLE`. */
export async function finishCode(
  config: ProviderConfig,
  pending: PendingCode,
  params: URLSearchParams,
): Promise<Entry> {
  const { draft, code_verifier, redirect_uri } = pending;
  const code = readCode(config, pending, params);
  const reply = await exchange(config, draft, { grant_type: 'authorization_code', code, code_verifier, redirect_uri });
  return toLogin(config, draft, reply, 'the authorization code');
}
