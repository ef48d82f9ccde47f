import { HopwiseError } from '@hopwise/core';
import { type Params, toParams } from './fields.ts';
import { request, type Transport } from './http.ts';
import { type FormReply, readErrorReply } from './replies.ts';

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
  const basic = client_id && secret && basicCredentials(client_id, secret);
  const form = toParams({ ...params, client_id });
  const headers = new Headers(init.headers);
  headers.set('content-type', 'application/x-www-form-urlencoded');

  if (client_id && isConfigured && options.privateKey) {
    const audience = options.assertionAudience === 'endpoint' ? url : issuer;
    await addClientAssertion(form, options.privateKey, client_id, audience);
  } else if (secret && method === 'client_secret_post') {
    form.set('client_secret', secret);
  } else if (basic && method !== 'none') {
    headers.set('authorization', `Basic ${basic}`);
    // Some servers take a `client_id` beside the header for a second way to authenticate, which is forbidden.
    form.delete('client_id');
  }

  const reply = await request(options, url, { method: 'POST', headers, body: String(form), signal: init.signal });
  const secrets = [...secretParams(form), secret, basic, client.access_token, client.refresh_token];
  return { ...reply, error: readErrorReply(reply, secrets) };
}

/** Returns the values of a form or query that must not show in an error. */
export function secretParams(params: Iterable<[string, string]>): string[] {
  return [...params].filter(([name]) => !PUBLIC_PARAMS.test(name)).map(([, value]) => value);
}

/** Not oauth4webapi's encoding, which also escapes "-._~": many servers do not undo that. */
function basicCredentials(clientId: string, secret: string): string {
  return btoa([clientId, secret].map(encodeURIComponent).join(':'));
}

// Client authentication with a signed JWT: https://www.rfc-editor.org/rfc/rfc7523#section-2.2

/**
 * A signing key: PKCS#8 PEM text (EC, RSA or Ed25519) or a `CryptoKey`, alone or with what identifies it. PEM keys sign
 * with ES256, ES384, ES512, RS256 or Ed25519. For another algorithm, pass a `CryptoKey`.
 */
export type PrivateKey =
  | string
  | CryptoKey
  | {
      key: string | CryptoKey;
      /** Sent as the header `kid`. */
      kid?: string;
      /** The key's certificate, as PEM text. Its thumbprint is sent as the header `x5t#S256`, which Entra needs. */
      certificate?: string;
    };

const PEM_ALGORITHMS = [
  ...['P-256', 'P-384', 'P-521'].map((namedCurve) => ({ name: 'ECDSA', namedCurve })),
  { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' },
  { name: 'Ed25519' },
];

/** Adds a fresh assertion to a token request. @throws `CONFIG_INVALID` for a key that cannot sign. */
async function addClientAssertion(
  form: URLSearchParams,
  privateKey: PrivateKey,
  client_id: string,
  audience: string,
): Promise<void> {
  const { PrivateKeyJwt, modifyAssertion } = await import('oauth4webapi');
  const { key, kid, certificate } =
    typeof privateKey === 'object' && 'key' in privateKey ? privateKey : { key: privateKey };
  try {
    const thumbprint = certificate && (await thumbprintOf(certificate));
    const sign = PrivateKeyJwt(
      { key: typeof key === 'string' ? await importKey(key) : key, kid },
      { [modifyAssertion]: (header: object) => void Object.assign(header, { 'x5t#S256': thumbprint }) },
    );
    await sign({ issuer: audience }, { client_id }, form, new Headers());
  } catch {
    throw new HopwiseError('CONFIG_INVALID', '"privateKey" cannot sign.', {
      advice:
        'Give a CryptoKey that can, or PEM text that begins with "-----BEGIN PRIVATE KEY-----". Convert other PEM ' +
        `forms with \`openssl pkcs8 -topk8 -nocrypt\`.${certificate ? ' Its "certificate" must be PEM text too.' : ''}`,
    });
  }
}

/** Web Crypto has to be told a key's algorithm, and rejects the key under any other. */
async function importKey(pem: string): Promise<CryptoKey> {
  const der = decodePem(pem, 'PRIVATE KEY');
  for (const algorithm of PEM_ALGORITHMS) {
    const key = await crypto.subtle.importKey('pkcs8', der, algorithm, false, ['sign']).catch(() => undefined);
    if (key) return key;
  }
  throw new TypeError('Not a PKCS#8 key');
}

/** https://www.rfc-editor.org/rfc/rfc7515#section-4.1.8 */
async function thumbprintOf(certificate: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', decodePem(certificate, 'CERTIFICATE'));
  const base64 = btoa(String.fromCharCode(...new Uint8Array(digest)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function decodePem(pem: string, label: string): Uint8Array<ArrayBuffer> {
  // Text from an environment variable often has "\n" in place of its line breaks.
  const base64 = new RegExp(`BEGIN ${label}-----([^-]+)`).exec(pem)?.[1]?.replaceAll('\\n', '');
  if (!base64) throw new TypeError(`No ${label} in the PEM text`);
  return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
}
