// The authorization code grant with PKCE: https://www.rfc-editor.org/rfc/rfc6749#section-4.1 and RFC 7636

import { HopwiseError, type LoginFailureReason } from '@hopwise/core';
import { assertConfig } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import type { LoginAttempt, ProviderConfig } from '../config/provider-config.ts';
import { TELL_THE_OWNER } from '../protocol/address-guard.ts';
import { nameOf } from '../protocol/authorization-server.ts';
import { secretParams } from '../protocol/client-auth.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { OFFLINE_ACCESS, toParams } from '../protocol/fields.ts';
import { displayUntrusted, printableIssuer } from '../protocol/metadata.ts';
import type { Registration } from '../protocol/registration.ts';
import { readErrorReply } from '../protocol/replies.ts';
import { maySupportPkce, needsPromptForOfflineAccess } from '../quirks/providers.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { createPendingLogin, exchange, loginAdvice, toLogin } from './exchange.ts';

/** Runs the code flow in one process, through the login handler. */
export async function logInWithCode({ config, save, handler, found, signal, clients }: LoginAttempt): Promise<void> {
  // Fail before the handler opens a port or a window.
  authorizationEndpoint(found);
  let pending: PendingCode | undefined;
  let isSaved = false;

  await handler?.authorize?.({
    serverUrl: displayUrl(config.url),
    redirectUri: clients.redirectUri,
    mayChangePort: clients.redirectUri !== config.redirectUri,
    signal,
    async begin(redirectUri) {
      const begun = await beginCode(config, found, await clients.get(found, redirectUri), redirectUri);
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
  if (maySupportPkce(methods)) return authorization_endpoint;
  throw new HopwiseError('LOGIN_FAILED', `${nameOf(server)} does not support PKCE with S256.`, TELL_THE_OWNER);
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
  const needsPrompt = found.scopes.includes(OFFLINE_ACCESS) && needsPromptForOfflineAccess(url.href);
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

/** A code flow that waits for its callback. It is stored as it is, so that another replica can finish it. */
export interface PendingCode {
  /** The login that the code completes. Stored entries have it under this name. */
  draft: PendingLogin;
  state: string;
  code_verifier: string;
  redirect_uri: string;
  requires_iss: boolean;
}

/** Takes a whole callback URL, or just its path and query as a server sees them. @throws `CONFIG_INVALID` */
export function callbackParams(callbackUrl: string | URL): URLSearchParams {
  const isUrl = typeof callbackUrl === 'string' || URL.canParse(callbackUrl);
  assertConfig(isUrl, 'completeLogin() takes the URL that the browser came back to, such as request.url.');
  return new URLSearchParams(/\?([^#\s]*)/.exec(String(callbackUrl))?.[1]);
}

/** Makes the error for a callback that matches no login in progress. */
export function unknownCallback(): HopwiseError {
  const problem =
    'The callback does not belong to a login in progress: its state is wrong, used, expired, or for another server ' +
    'or user.';
  return new HopwiseError('LOGIN_FAILED', problem, { reason: 'invalid', advice: 'Begin the login again.' });
}

/** Returns a callback's authorization code. @throws `LOGIN_FAILED`, with a `reason`, if it has none that is safe to use. */
function readCode(config: ProviderConfig, pending: PendingCode, params: URLSearchParams): string {
  // With a repeated parameter, a check could read one value and the exchange another.
  const isRepeated = ['state', 'iss', 'code', 'error'].some((name) => params.getAll(name).length > 1);
  if (isRepeated || params.get('state') !== pending.state) throw unknownCallback();
  // The issuer comes before the error, since another server's words must not be shown or acted on.
  checkIssuer(config, pending, params.get('iss'));
  if (params.get('error')) throw authorizationError(config, pending, params);

  const code = params.get('code');
  if (code) return code;
  throw new HopwiseError('LOGIN_FAILED', 'The callback has no code.', {
    reason: 'invalid',
    advice: 'Log in again, and use the whole URL that the browser ends on.',
  });
}

/** Stops a mix-up attack: https://www.rfc-editor.org/rfc/rfc9207#section-2.4 */
function checkIssuer(config: ProviderConfig, { draft, requires_iss }: PendingCode, iss: string | null): void {
  // With configured endpoints and no issuer there is nothing to compare, and only one server that could have answered.
  const isAccepted = iss ? !draft.issuer || iss === draft.issuer || iss === config.trustedIssuer : !requires_iss;
  if (isAccepted) return;

  const named = iss ? `the issuer ${displayUntrusted(iss)}` : 'no issuer';
  const problem =
    `The callback names ${named}, and not exactly ${displayUntrusted(draft.issuer)}, so another server may have ` +
    'sent it. Its code was not used.';
  const issuer = printableIssuer(iss ?? '');
  const advice = issuer
    ? { issuer, option: 'trustedIssuer', advice: `If that is the same provider, set "trustedIssuer" to "${issuer}".` }
    : TELL_THE_OWNER;
  throw new HopwiseError('LOGIN_FAILED', problem, { reason: 'invalid', ...advice });
}

function authorizationError(config: ProviderConfig, pending: PendingCode, params: URLSearchParams): HopwiseError {
  const sent = secretParams(Object.entries(config.authorizationParams ?? {}));
  const error = readErrorReply({ body: Object.fromEntries(params) }, sent);
  const reason: LoginFailureReason = error.code === 'access_denied' ? 'denied' : 'invalid';
  const fallback =
    reason === 'denied' ? 'Log in again, with an account that has access, and approve the request.' : 'Log in again.';
  return new HopwiseError('LOGIN_FAILED', `The authorization server refused the login (${error.summary}).`, {
    reason,
    serverText: error.serverText,
    ...(loginAdvice(config, pending.draft, error) ?? { advice: fallback }),
  });
}
