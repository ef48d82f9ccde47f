import { HopwiseError } from '@hopwise/core';
import type { LoginAttempt } from '../config/grant-flow.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { nameOf } from '../protocol/authorization-server.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { readErrorReply } from '../protocol/error-reply.ts';
import { toParams } from '../protocol/fields.ts';
import { displayUntrusted } from '../protocol/metadata.ts';
import { register, reusable } from '../protocol/registration.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { createPendingLogin, exchange, type TokenReply, toLogin, userClient } from './exchange.ts';

/** A code flow between its two halves. It is plain JSON, so another replica can finish it. */
export interface PendingCode {
  draft: PendingLogin;
  state: string;
  code_verifier: string;
  redirect_uri: string;
  requires_iss: boolean;
}

/** Entra blocks `prompt=consent` in tenants where only an administrator may consent, and does not need it. */
const ENTRA = /^https:\/\/login\.microsoftonline\./;

/** Gives the authorization endpoint. @throws `LOGIN_FAILED` if the server cannot do the code flow with PKCE. */
export function codeEndpoint({ server }: Discovery): string {
  const { authorization_endpoint, code_challenge_methods_supported: methods } = server;
  // A server that lists no methods is tried all the same: Entra and Cognito do PKCE and do not say so.
  if (authorization_endpoint && (methods?.includes('S256') ?? true)) return authorization_endpoint;
  const lack = authorization_endpoint ? 'does not support PKCE with S256' : 'has no authorization endpoint';
  throw new HopwiseError('LOGIN_FAILED', `${nameOf(server)} ${lack}. Use another "grant".`);
}

/** Makes the URL for a person to open (RFC 6749 4.1.1, RFC 7636). */
export async function beginCode(
  config: ProviderConfig,
  found: Discovery,
  draft: PendingLogin,
  redirect_uri: string,
): Promise<{ url: string; pending: PendingCode }> {
  const oauth = await import('oauth4webapi');
  const state = oauth.generateRandomState();
  const code_verifier = oauth.generateRandomCodeVerifier();
  const url = new URL(codeEndpoint(found));
  const params = toParams({
    response_type: 'code',
    client_id: draft.client_id,
    redirect_uri,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(code_verifier),
    code_challenge_method: 'S256',
    scope: draft.requested_scope,
    resource: draft.resource,
    // OpenID Connect ignores `offline_access` without this.
    prompt: found.scopes.includes('offline_access') && !ENTRA.test(url.href) ? 'consent' : undefined,
    ...config.authorizationParams,
  });
  for (const [name, value] of params) url.searchParams.set(name, value);
  const requires_iss = found.server.authorization_response_iss_parameter_supported === true;
  return { url: url.href, pending: { draft, state, code_verifier, redirect_uri, requires_iss } };
}

/** Takes a whole callback URL, or just its path and query as a server sees them. */
export function callbackParams(callbackUrl: string | URL): URLSearchParams {
  return new URLSearchParams(/\?([^#\s]*)/.exec(String(callbackUrl))?.[1]);
}

/** The error for a callback that matches no login in progress. */
export function unknownCallback(): HopwiseError {
  return new HopwiseError(
    'LOGIN_FAILED',
    'The callback does not belong to a login in progress: its state is wrong, used, expired, or for another ' +
      'server or user. Begin the login again.',
  );
}

/** Checks a callback, and only then trades its code. @throws `LOGIN_FAILED` for a callback that fails a check. */
export async function redeemCode(
  config: ProviderConfig,
  pending: PendingCode,
  params: URLSearchParams,
): Promise<TokenReply> {
  const { draft, code_verifier, redirect_uri } = pending;
  const code = await checkCallback(pending, params);
  return exchange(config, draft, { grant_type: 'authorization_code', code, code_verifier, redirect_uri });
}

async function checkCallback({ draft, state, requires_iss }: PendingCode, params: URLSearchParams): Promise<string> {
  const oauth = await import('oauth4webapi');
  const given = params.get('iss');
  // With configured endpoints and no issuer there is nothing to compare, and only one server that could have answered.
  const issuer = draft.issuer ?? (given || draft.token_endpoint);
  const server = { issuer, authorization_response_iss_parameter_supported: requires_iss };
  const client = { client_id: draft.client_id ?? '' };
  let problem = 'The callback is not a well-formed answer with a code. Use the whole URL.';
  try {
    const code = oauth.validateAuthResponse(server, client, params, state).get('code');
    if (code) return code;
  } catch (error) {
    // These errors hold the code, so none becomes a cause.
    if (params.get('state') !== state) throw unknownCallback();
    if (error instanceof oauth.AuthorizationResponseError) {
      const { summary, advice = 'Log in again.' } = readErrorReply({ body: Object.fromEntries(params) });
      problem = `The authorization server refused the login (${summary}). ${advice}`;
    } else if (given ? given !== issuer : requires_iss) {
      const named = given ? `the issuer ${displayUntrusted(given)}` : 'no issuer';
      problem =
        `The callback names ${named}, and not exactly ${displayUntrusted(issuer)}, so another server may have ` +
        'sent it. Its code was not used. Log in again.';
    }
  }
  throw new HopwiseError('LOGIN_FAILED', problem);
}

/** Trades a callback's code, under the lock that the caller holds. */
export async function finishCode(
  config: ProviderConfig,
  pending: PendingCode,
  params: URLSearchParams,
  onClientGone: () => unknown,
): Promise<Entry> {
  const reply = await redeemCode(config, pending, params);
  if (reply.error.code === 'invalid_client') await onClientGone();
  return toLogin(pending.draft, reply, 'Log in again.');
}

export async function logInWithCode(attempt: LoginAttempt): Promise<void> {
  const { config, save, handler, found, last, signal } = attempt;
  codeEndpoint(found);
  const { issuer, token_endpoint } = found.server;
  const known = last && last.issuer === issuer && last.token_endpoint === token_endpoint ? last : undefined;
  let pending: PendingCode | undefined;
  let isSaved = false;

  await handler?.authorize?.({
    redirectUri: config.redirectUri,
    lastRedirectUri: known?.redirect_uri,
    signal,
    async begin(redirectUri) {
      const ready = userClient(config, found) ?? reusable(known, found, redirectUri);
      const draft = await createPendingLogin(found, ready ?? (await register(config, found, redirectUri, signal)));
      const begun = await beginCode(config, found, draft, redirectUri);
      signal.throwIfAborted();
      pending = begun.pending;
      // A server that has forgotten a client says so only in the browser, so the callback never comes.
      if (ready?.redirect_uri) attempt.doubtedClient = known;
      return begun.url;
    },
    async complete(callbackUrl) {
      signal.throwIfAborted();
      const current = pending;
      if (!current) throw unknownCallback();
      pending = undefined;
      attempt.doubtedClient = undefined;
      const onClientGone = (): void => {
        attempt.doubtedClient = current.draft;
      };
      await save(() => finishCode(config, current, callbackParams(callbackUrl), onClientGone));
      isSaved = true;
    },
  });
  if (!isSaved) throw new HopwiseError('LOGIN_FAILED', 'The login handler returned before complete() had succeeded.');
}
