import { createCipheriv, createDecipheriv, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { HopwiseError } from '@hopwise/core';
import { invalidConfig, isRecord, parseJson } from '@hopwise/core/internal';
import { displayName } from '@hopwise/core/internal/http';
import { REPLACEABLE, type StoreEntry } from '../token-store.ts';
import type { Database } from './database.ts';

const VERSION = 1;

/** Why a value does not open, and what to do about it. */
const FAULTS = {
  damaged: ['is damaged', 'Delete it and log in again.'],
  tooNew: ['has a newer format', 'Upgrade the Hopwise packages.'],
  plain: ['is not encrypted', 'To keep such entries, give "encryptionKey" as [key, false].', 'encryptionKey'],
  noKey: ['is encrypted', 'Pass the "encryptionKey" that it was written with.', 'encryptionKey'],
  wrongKey: ['was altered, moved or written with another key', 'Check "encryptionKey".', 'encryptionKey'],
} as const;

/** Turns entries into the values that a database holds, and back. FORMATS.md describes them. */
export class ValueFormat {
  readonly #database: Database;
  readonly #encryptionKeys: readonly (KeyObject | false)[];

  /** The first of `encryptionKeys` encrypts, and any of them decrypts. `false` stands for plain text. */
  constructor(database: Database, encryptionKeys: readonly (KeyObject | false)[]) {
    this.#database = database;
    this.#encryptionKeys = encryptionKeys;
  }

  encode(key: string, entry: StoreEntry): string {
    const [encryptionKey] = this.#encryptionKeys;
    if (!encryptionKey) return JSON.stringify({ version: VERSION, entry });
    const sealed = encrypt(JSON.stringify(entry), encryptionKey, this.#associatedData(key));
    return JSON.stringify({ version: VERSION, sealed });
  }

  /** @throws `STORE_UNREADABLE`, which never quotes the value. */
  decode(key: string, value: string | undefined): StoreEntry | undefined {
    const entry = this.tryDecode(key, value);
    if (entry instanceof HopwiseError) throw entry;
    return entry;
  }

  /** Like {@link decode}, but it returns the error. */
  tryDecode(key: string, value: string | undefined): StoreEntry | HopwiseError | undefined {
    if (value === undefined) return undefined;
    const { version, sealed, entry } = parseObject(value) ?? {};
    if (typeof version === 'number' && version > VERSION) return this.#unreadable(key, 'tooNew');
    if (version !== VERSION) return this.#unreadable(key, 'damaged');

    if (typeof sealed !== 'string') {
      if (!isRecord(entry)) return this.#unreadable(key, 'damaged');
      if (this.#encryptionKeys.includes(false)) return entry;
      // Otherwise whoever can write to the database could plant a login.
      return Object.defineProperty(this.#unreadable(key, 'plain'), REPLACEABLE, { value: true });
    }
    for (const encryptionKey of this.#encryptionKeys) {
      const text = encryptionKey && decrypt(sealed, encryptionKey, this.#associatedData(key));
      if (text) return parseObject(text) ?? this.#unreadable(key, 'damaged');
    }
    return this.#unreadable(key, this.#encryptionKeys.some(Boolean) ? 'wrongKey' : 'noKey');
  }

  /** Binds a ciphertext to its key, so that one user's entry does not open under another's name. */
  #associatedData(key: string): string {
    return `${VERSION}:${this.#database.storedKey(key)}`;
  }

  #unreadable(key: string, fault: keyof typeof FAULTS): HopwiseError {
    const [reason, advice, option] = FAULTS[fault];
    const problem = `${describeEntry(this.#database, key)} ${reason}, and was left as it is.`;
    return new HopwiseError('STORE_UNREADABLE', problem, { advice, option });
  }
}

/** Names an entry at the start of a sentence. */
export function describeEntry(database: Database, key: string): string {
  return `The entry ${JSON.stringify(database.storedKey(displayName(key)))} in ${database.name}`;
}

function parseObject(text: string): Record<string, unknown> | undefined {
  const value = parseJson(text);
  return isRecord(value) ? value : undefined;
}

/** 32 random bytes, raw or in base64 or hex. `openssl rand -base64 32` makes one. */
export type EncryptionKey = string | Uint8Array;

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** @throws `CONFIG_INVALID` for anything but keys, and `false` in a list. A password can be guessed, so it is no key. */
export function parseKeys(given: EncryptionKey | readonly (EncryptionKey | false)[]): (KeyObject | false)[] {
  const keys = [given].flat().map((key) => (typeof key === 'string' ? bytesOf(key.trim()) : key));
  const isKey = (key: Uint8Array | false | undefined): key is Uint8Array | false =>
    key === false ? Array.isArray(given) : key?.byteLength === 32;
  if (keys.length > 0 && keys.every(isKey)) return keys.map((key) => key && createSecretKey(key));
  throw invalidConfig(
    '"encryptionKey" must be 32 random bytes, raw or in base64 or hex.',
    'Make one with: openssl rand -base64 32',
  );
}

function bytesOf(text: string): Uint8Array | undefined {
  if (/^[\da-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
  return /^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : undefined;
}

/** Returns the nonce, the ciphertext and the tag in base64. It opens only with the same `associatedData`. */
function encrypt(text: string, key: KeyObject, associatedData: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(associatedData));
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

/** Returns `undefined` unless `sealed` was made with this key and associated data, and is unchanged. */
function decrypt(sealed: string, key: KeyObject, associatedData: string): string | undefined {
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
