import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import { isLoopback } from './address.ts';
import { type AuthorizationServer, nameOf } from './authorization-server.ts';
import { type Client, type ClientOptions, secretMethod } from './client-auth.ts';
import type { Discovery } from './discovery.ts';
import { loginError, readErrorReply } from './error-reply.ts';
import { number, text } from './fields.ts';
import { isOutage, request } from './http.ts';
import { covers, formatScope } from './scope.ts';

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

const USE_OWN_CLIENT = 'Register a client with the provider, and give it as "clientId" (--client-id).';

/** Gives the client that the options name, if the server can take it. Its secret stays in the options. */
export function configuredClient(config: ClientOptions, server: AuthorizationServer): Client | undefined {
  const { clientId, clientSecret, clientMetadataUrl } = config;
  if (!clientId) {
    const isTaken = clientMetadataUrl && server.client_id_metadata_document_supported;
    return isTaken ? { client_id: clientMetadataUrl } : undefined;
  }
  const method = clientSecret && secretMethod(server.token_endpoint_auth_methods_supported);
  return { client_id: clientId, token_endpoint_auth_method: method };
}

/** Gives `known` if it can serve this login too. It must come from the same authorization server. */
export function reusable(
  known: Registration | undefined,
  { server, scopes }: Discovery,
  redirectUri: string,
): Registration | undefined {
  if (!known?.client_id || known.redirect_uri !== redirectUri) return undefined;
  const { client_secret_expires_at, client_scope } = known;
  if (client_secret_expires_at && client_secret_expires_at * 1000 <= Date.now()) return undefined;
  if (!covers(client_scope, registrable(server, scopes))) return undefined;
  // `known` may be a whole entry, whose tokens must stay behind.
  return {
    client_id: known.client_id,
    client_secret: known.client_secret,
    token_endpoint_auth_method: known.token_endpoint_auth_method,
    client_id_issued_at: known.client_id_issued_at,
    client_secret_expires_at,
    client_scope,
    redirect_uri: redirectUri,
  };
}

/**
 * Registers a client (RFC 7591) for the code flow, or without a `redirectUri` for the device grant.
 * @throws `LOGIN_FAILED` if the server has no registration or refuses it. `AUTH_UNAVAILABLE` for an outage.
 */
export async function register(
  config: ClientOptions,
  { server, scopes, guessedAfter }: Discovery,
  redirectUri: string | undefined,
  signal?: AbortSignal,
): Promise<Registration> {
  const { registration_endpoint: endpoint, token_endpoint_auth_methods_supported: methods } = server;
  if (!endpoint) {
    const message = `${nameOf(server)} does not register clients by itself.`;
    throw new HopwiseError('LOGIN_FAILED', `${message} ${USE_OWN_CLIENT}`);
  }
  const client_scope = formatScope(registrable(server, scopes));
  const isWeb = redirectUri?.startsWith('https:') && !isLoopback(new URL(redirectUri));
  const metadata = {
    client_name: 'Hopwise',
    application_type: isWeb ? 'web' : 'native',
    grant_types: [redirectUri ? 'authorization_code' : DEVICE_GRANT, 'refresh_token'],
    response_types: redirectUri ? ['code'] : [],
    token_endpoint_auth_method: !methods?.length || methods.includes('none') ? 'none' : secretMethod(methods),
    scope: client_scope,
    ...config.clientMetadata,
    redirect_uris: redirectUri ? [redirectUri] : [],
  };
  const headers = { 'content-type': 'application/json' };
  const reply = await request(config, endpoint, { method: 'POST', headers, body: JSON.stringify(metadata), signal });

  const { body } = reply;
  const client_id = text(body.client_id);
  const client_secret = text(body.client_secret);
  if (reply.status < 300 && client_id) {
    return {
      client_id,
      client_secret,
      token_endpoint_auth_method: text(body.token_endpoint_auth_method) ?? (client_secret && secretMethod(methods)),
      client_id_issued_at: Math.floor(Date.now() / 1000),
      client_secret_expires_at: number(body.client_secret_expires_at),
      client_scope,
      redirect_uri: redirectUri,
    };
  }
  if (guessedAfter && !isOutage(reply)) {
    throw new HopwiseError(
      'LOGIN_FAILED',
      `${displayUrl(config.url)} does not seem to offer OAuth. Tried ${guessedAfter}, ${endpoint} (HTTP ` +
        `${reply.status}). If it takes an API key, send that as a header; else set "authorizationServerUrl".`,
    );
  }
  throw loginError(endpoint, { ...reply, error: readErrorReply(reply) }, `It did not register us. ${USE_OWN_CLIENT}`);
}

/** Some servers allow a client only the scopes that it registers, and some refuse a scope that they do not list. */
function registrable({ scopes_supported }: AuthorizationServer, scopes: string[]): string[] {
  return scopes.filter((scope) => scopes_supported?.includes(scope) ?? true);
}
