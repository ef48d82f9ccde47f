import { HopwiseError } from '@hopwise/core';
import { baseUrl } from '@hopwise/core/internal/http';

const ES256 = { name: 'ECDSA', namedCurve: 'P-256' };

/** Makes a key to bind tokens to, in the form that an entry keeps. */
export async function generateDpopKey(): Promise<JsonWebKey> {
  const { privateKey } = await crypto.subtle.generateKey(ES256, true, ['sign']);
  const { kty, crv, x, y, d } = await crypto.subtle.exportKey('jwk', privateKey);
  return { kty, crv, x, y, d };
}

async function importKeyPair({ d, ...publicPart }: JsonWebKey): Promise<CryptoKeyPair> {
  try {
    return {
      privateKey: await crypto.subtle.importKey('jwk', { ...publicPart, d }, ES256, false, ['sign']),
      publicKey: await crypto.subtle.importKey('jwk', publicPart, ES256, true, ['verify']),
    };
  } catch {
    throw new HopwiseError('STORE_UNREADABLE', 'The stored login has a damaged "dpop_key".', {
      advice: 'Log in again to replace it.',
    });
  }
}

/**
 * Signs DPoP proofs, and remembers the nonce that each of the two servers last gave.
 * https://www.rfc-editor.org/rfc/rfc9449#section-4
 */
export class DpopProver {
  /** Whether the MCP server has refused a request for want of a proof. */
  isRequired = false;
  /** Kept by role and not by origin, since the two servers may share one. */
  readonly #nonces: { authorization?: string; resource?: string } = {};
  #imported?: { key: JsonWebKey; pair: Promise<CryptoKeyPair> };

  /** Returns the `DPoP` header for one request: to the resource server with `accessToken`, else for a token. */
  async prove(key: JsonWebKey, method: string, url: string | URL, accessToken?: string): Promise<string> {
    const { generateProof } = await import('dpop');
    if (this.#imported?.key !== key) this.#imported = { key, pair: importKeyPair(key) };
    const nonce = this.#nonces[accessToken ? 'resource' : 'authorization'];
    // A proof names its URL without the query and fragment, which the library would leave in.
    return generateProof(await this.#imported.pair, baseUrl(url), method.toUpperCase(), nonce, accessToken);
  }

  /** Takes the nonce from a response, and tells whether it had one. */
  noteNonce(role: 'authorization' | 'resource', headers: Headers): boolean {
    const nonce = headers.get('dpop-nonce');
    if (nonce) this.#nonces[role] = nonce;
    return Boolean(nonce);
  }
}
