import { HopwiseError } from '@hopwise/core';
import { type ErrorReply, readErrorReply } from './error-reply.ts';
import { toParams } from './fields.ts';
import { type Reply, request, type Transport } from './http.ts';

/** A signing key: PKCS#8 PEM text (EC, RSA or Ed25519) or a `CryptoKey`, with its `kid` if the server needs one. */
export type PrivateKey = string | CryptoKey | { key: string | CryptoKey; kid?: string };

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
}

/** A reply to a form, and what it says if it is a refusal. */
export type FormReply = Reply & { error: ErrorReply };

const SECRET_PARAMS = /^(refresh_token|token|subject_token|code|code_verifier|device_code|assertion|client_secret)$/;

/**
 * Posts a form to an authorization server, as `client`. A configured secret or key is used only for the client that
 * it was configured for.
 * @throws `AUTH_UNAVAILABLE` when no reply came. `CONFIG_INVALID` for a key that cannot sign.
 */
export async function postAsClient(
  options: ClientOptions,
  client: Client & { issuer?: string },
  url: string,
  params: Record<string, string | undefined>,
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
    await addAssertion(form, options.privateKey, client_id, issuer);
  } else if (secret && method === 'client_secret_post') {
    form.set('client_secret', secret);
  } else if (client_id && secret && method !== 'none') {
    // Not oauth4webapi's encoding, which also escapes "-._~": many servers do not undo that.
    headers.set('authorization', `Basic ${btoa([client_id, secret].map(encodeURIComponent).join(':'))}`);
    form.delete('client_id');
  }

  const reply = await request(options, url, { method: 'POST', headers, body: String(form), signal: init.signal });
  const sent = [...form].filter(([name]) => SECRET_PARAMS.test(name)).map(([, value]) => value);
  return { ...reply, error: readErrorReply(reply, secret ? [...sent, secret] : sent) };
}

/** Picks how to send a secret, from what the server's metadata lists. */
export function secretMethod(supported: readonly string[] | undefined): string {
  const methods = ['client_secret_basic', 'client_secret_post', 'none'];
  return methods.find((method) => supported?.includes(method)) ?? 'client_secret_basic';
}

async function addAssertion(
  form: URLSearchParams,
  given: PrivateKey,
  client_id: string,
  issuer: string,
): Promise<void> {
  const { PrivateKeyJwt } = await import('oauth4webapi');
  const { key, kid } = typeof given === 'object' && 'key' in given ? given : { key: given, kid: undefined };
  try {
    const sign = PrivateKeyJwt({ key: typeof key === 'string' ? await importPem(key) : key, kid });
    await sign({ issuer }, { client_id }, form, new Headers());
  } catch {
    throw new HopwiseError(
      'CONFIG_INVALID',
      '"privateKey" must be a CryptoKey that can sign, or PEM text that begins with "-----BEGIN PRIVATE KEY-----". ' +
        'Convert other PEM forms with `openssl pkcs8 -topk8 -nocrypt`.',
    );
  }
}

const PEM_ALGORITHMS = [
  ...['P-256', 'P-384', 'P-521'].map((namedCurve) => ({ name: 'ECDSA', namedCurve })),
  { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' },
  { name: 'Ed25519' },
];

/** Web Crypto has to be told a key's algorithm, and refuses the key under any other. */
async function importPem(pem: string): Promise<CryptoKey> {
  // A key from an environment variable often has "\n" in place of its line breaks.
  const base64 = /BEGIN PRIVATE KEY-----([^-]+)/.exec(pem)?.[1]?.replaceAll('\\n', '') ?? '';
  const der = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  for (const algorithm of PEM_ALGORITHMS) {
    const key = await crypto.subtle.importKey('pkcs8', der, algorithm, false, ['sign']).catch(() => undefined);
    if (key) return key;
  }
  throw new TypeError('Not a PKCS#8 key');
}
