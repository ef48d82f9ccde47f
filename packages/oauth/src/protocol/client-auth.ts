import { addClientAssertion, type PrivateKey } from './client-assertion.ts';
import { type ErrorReply, readErrorReply } from './error-reply.ts';
import { type Params, toParams } from './fields.ts';
import { type Reply, request, type Transport } from './http.ts';

/** Who asks, under the names that a stored entry uses. */
export interface Client {
  client_id?: string;
  client_secret?: string;
  token_endpoint_auth_method?: string;
}

/** The options that say who asks. */
export interface ClientOptions extends Transport {
  clientId?: string;
  clientSecret?: string;
  clientMetadataUrl?: string;
  clientMetadata?: Readonly<Record<string, unknown>>;
  privateKey?: PrivateKey;
  assertionAudience?: 'issuer' | 'endpoint';
}

/** A reply to a form, and what it says if it is an error. */
export type FormReply = Reply & { error: ErrorReply };

/** The parameters that describe a request, and are worth reading in an error. All others are redacted. */
const PUBLIC_PARAMS = /^(client_id|scope|resource|audience|redirect_uri|prompt|token_type_hint|\w+_type)$/;

/**
 * Posts a form to an authorization server, as `client`. A configured secret or key is used only for the client that
 * it was configured for. https://www.rfc-editor.org/rfc/rfc6749#section-2.3
 * @throws `AUTH_UNAVAILABLE` when no reply came. `CONFIG_INVALID` for a key that cannot sign.
 */
export async function postAsClient(
  options: ClientOptions,
  client: Client & { issuer?: string; access_token?: string; refresh_token?: string },
  url: string,
  params: Params,
  init: Pick<RequestInit, 'headers' | 'signal'> = {},
): Promise<FormReply> {
  const { client_id, issuer = url } = client;
  const isConfigured = client_id === options.clientId || client_id === options.clientMetadataUrl;
  const secret = (isConfigured && options.clientSecret) || client.client_secret;
  const method =
    (isConfigured && options.clientMetadata?.token_endpoint_auth_method) || client.token_endpoint_auth_method;
  const form = toParams({ ...params, client_id });
  const headers = new Headers(init.headers);
  headers.set('content-type', 'application/x-www-form-urlencoded');

  if (client_id && isConfigured && options.privateKey) {
    await addClientAssertion(
      form,
      options.privateKey,
      client_id,
      options.assertionAudience === 'endpoint' ? url : issuer,
    );
  } else if (secret && method === 'client_secret_post') {
    form.set('client_secret', secret);
  } else if (client_id && secret && method !== 'none') {
    headers.set('authorization', `Basic ${basicCredentials(client_id, secret)}`);
    // Some servers take a `client_id` beside the header for a second way to authenticate, which is forbidden.
    form.delete('client_id');
  }

  const reply = await request(options, url, { method: 'POST', headers, body: String(form), signal: init.signal });
  const basic = client_id && secret && basicCredentials(client_id, secret);
  const secrets = [...secretParams(form), secret, basic, client.access_token, client.refresh_token];
  return { ...reply, error: readErrorReply(reply, secrets) };
}

/** Gives the values of a form or query that must not show in an error. */
export function secretParams(params: Iterable<[string, string]>): string[] {
  return [...params].filter(([name]) => !PUBLIC_PARAMS.test(name)).map(([, value]) => value);
}

/** Not oauth4webapi's encoding, which also escapes "-._~": many servers do not undo that. */
function basicCredentials(clientId: string, secret: string): string {
  return btoa([clientId, secret].map(encodeURIComponent).join(':'));
}
