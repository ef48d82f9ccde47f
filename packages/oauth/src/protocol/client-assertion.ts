// Client authentication with a signed JWT: https://www.rfc-editor.org/rfc/rfc7523#section-2.2
import { HopwiseError } from '@hopwise/core';

/** A signing key: PKCS#8 PEM text (EC, RSA or Ed25519) or a `CryptoKey`, alone or with what identifies it. */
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
export async function addClientAssertion(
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
