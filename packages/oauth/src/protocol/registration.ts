// Dynamic client registration: https://www.rfc-editor.org/rfc/rfc7591
import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { displayUrl, isLoopback } from '@hopwise/core/internal/http';
import { REGISTERED_METHODS } from '../quirks/providers.ts';
import { type AuthorizationServer, nameOf } from './authorization-server.ts';
import type { Client, ClientOptions } from './client-auth.ts';
import type { Discovery } from './discovery.ts';
import { formatScope, number, text } from './fields.ts';
import { isTransientReply, type OAuthReply, request } from './http.ts';
import { loginError, readErrorReply } from './replies.ts';

/** A client that was registered dynamically, under the names that a stored entry uses. */
export interface Registration extends Client {
  /** Its presence marks the client as a registered one. */
  client_id_issued_at?: number;
  client_secret_expires_at?: number;
  client_scope?: string;
  /** Stands for the `clientMetadata` option that it was registered with, if there was one. */
  client_metadata_hash?: string;
  redirect_uri?: string;
}

export const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';

const USE_OWN_CLIENT = {
  option: 'clientId',
  advice: 'Register a client with the provider, and give it as "clientId".',
};
const USE_OTHER_REDIRECT = {
  option: 'redirectUri',
  advice: 'Set "redirectUri" to one that it allows: some want localhost, others 127.0.0.1.',
};

/** How a configured secret is sent, best first. Every server must take Basic from a client that it knows. */
const CONFIGURED_METHODS = ['client_secret_basic', 'client_secret_post', 'none'];

/** Returns the client that the options name, if the server can take it. Its secret stays in the options. */
export function configuredClient(options: ClientOptions, server: AuthorizationServer): Client | undefined {
  const { clientId, clientSecret, clientMetadataUrl } = options;
  if (clientId) {
    return { client_id: clientId, token_endpoint_auth_method: clientSecret && pickMethod(CONFIGURED_METHODS, server) };
  }
  const isSupported = clientMetadataUrl && server.client_id_metadata_document_supported;
  return isSupported ? { client_id: clientMetadataUrl } : undefined;
}

/**
 * Registers a client for the code flow, or without a `redirectUri` for the device grant.
 * @throws `LOGIN_FAILED` if the server has no registration or refuses it. `AUTH_UNAVAILABLE` for an outage.
 */
export async function register(
  options: ClientOptions,
  { server, scopes, guessedAfter }: Discovery,
  redirectUri: string | undefined,
  signal?: AbortSignal,
): Promise<Registration> {
  const endpoint = server.registration_endpoint;
  if (!endpoint) throw new HopwiseError('LOGIN_FAILED', `${nameOf(server)} does not register clients.`, USE_OWN_CLIENT);

  const client_scope = formatScope(scopes);
  const isWeb = redirectUri?.startsWith('https:') && !isLoopback(new URL(redirectUri));
  const metadataWith = (scope: string | undefined, canRefresh: boolean) => ({
    client_name: 'Hopwise',
    application_type: isWeb ? 'web' : 'native',
    grant_types: [redirectUri ? 'authorization_code' : DEVICE_GRANT, ...(canRefresh ? ['refresh_token'] : [])],
    response_types: redirectUri ? ['code'] : [],
    token_endpoint_auth_method: pickMethod(REGISTERED_METHODS, server),
    scope,
    ...options.clientMetadata,
    redirect_uris: redirectUri ? [redirectUri] : [],
  });
  const headers = { 'content-type': 'application/json' };
  const post = (body: string): Promise<OAuthReply> =>
    request(options, endpoint, { method: 'POST', headers, body, signal });

  // Some servers allow a client only what it registers, listed or not. Others refuse what is not listed, or any scope.
  const listsRefresh = server.grant_types_supported?.includes('refresh_token') ?? true;
  const metadata = metadataWith(client_scope, true);
  const [most, least] = [JSON.stringify(metadata), JSON.stringify(metadataWith(undefined, listsRefresh))];
  let reply = await post(most);
  if (reply.status >= 400 && !isTransientReply(reply) && least !== most) reply = await post(least);

  const { status, body } = reply;
  const client_id = text(body.client_id);
  if (status < 300 && client_id) {
    const client_secret = text(body.client_secret);
    const asked = metadata.token_endpoint_auth_method;
    // A server that gives a secret to a client that asked for none expects to get it back.
    const method = client_secret && asked === 'none' ? pickMethod(CONFIGURED_METHODS, server) : asked;
    return {
      client_id,
      client_secret,
      token_endpoint_auth_method: text(body.token_endpoint_auth_method) ?? (client_secret && method),
      client_id_issued_at: Math.floor(Date.now() / 1000),
      client_secret_expires_at: number(body.client_secret_expires_at),
      client_scope,
      redirect_uri: redirectUri,
    };
  }

  const error = readErrorReply(reply, [text(options.clientMetadata?.software_statement)]);
  if (!guessedAfter || isTransientReply(reply) || /^invalid_(client_metadata|redirect_uri)$/.test(error.code ?? '')) {
    const advice = error.code === 'invalid_redirect_uri' ? USE_OTHER_REDIRECT : USE_OWN_CLIENT;
    throw loginError('the registration of a client', endpoint, { ...reply, error }, advice);
  }
  const tried = `${guessedAfter}, ${endpoint} (HTTP ${status})`;
  throw new HopwiseError('LOGIN_FAILED', `${displayUrl(options.url)} does not seem to offer OAuth. Tried ${tried}.`, {
    option: 'headers',
    advice: 'If it takes an API key, send that as a header; else set "authorizationServerUrl".',
  });
}

/** Tells whether {@link register} failed because of the server, so that an earlier client may still serve. */
export function wasNotRegistered(error: unknown): boolean {
  return isHopwiseError(error, 'LOGIN_FAILED') || isHopwiseError(error, 'AUTH_UNAVAILABLE');
}

/** Tells whether there is a client, and its secret has not expired. An expiry of 0 means never. */
export function isLive({ client_id, client_secret_expires_at }: Registration): boolean {
  return Boolean(client_id) && (client_secret_expires_at || Infinity) * 1000 > Date.now();
}

/** Returns the first of `preferred` that the server lists, or the very first if it lists none of them. */
function pickMethod(preferred: readonly string[], server: AuthorizationServer): string | undefined {
  return preferred.find((method) => server.token_endpoint_auth_methods_supported?.includes(method)) ?? preferred[0];
}
