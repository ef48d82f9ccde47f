import { createCipheriv, createDecipheriv, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { HopwiseError } from '@hopwise/core';

/** 32 random bytes, raw or in base64 or hex. `openssl rand -base64 32` makes one. */
export type EncryptionKey = string | Uint8Array;

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** @throws `CONFIG_INVALID` for anything but one or more keys. A password is rejected, since it can be guessed. */
export function parseKeys(given: EncryptionKey | readonly EncryptionKey[]): KeyObject[] {
  const keys = [given].flat().map((key) => (typeof key === 'string' ? bytesOf(key.trim()) : key));
  if (keys.length > 0 && keys.every((key): key is Uint8Array => key?.byteLength === 32)) {
    return keys.map((key) => createSecretKey(key));
  }
  throw new HopwiseError('CONFIG_INVALID', '"encryptionKey" must be 32 random bytes, raw or in base64 or hex.', {
    advice: 'Make one with: openssl rand -base64 32',
  });
}

function bytesOf(text: string): Uint8Array | undefined {
  if (/^[\da-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
  return /^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : undefined;
}

/** Gives the nonce, the ciphertext and the tag in base64. It opens only with the same `associatedData`. */
export function encrypt(text: string, key: KeyObject, associatedData: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(associatedData));
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

/** Gives `undefined` unless `sealed` was made with this key and associated data, and is unchanged. */
export function decrypt(sealed: string, key: KeyObject, associatedData: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
      .setAAD(Buffer.from(associatedData))
      .setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
