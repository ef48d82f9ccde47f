import { unverifiedClaims } from '../protocol/jwt.ts';
import { type Entry, parseEntry } from './entry.ts';
import { hash } from './keys.ts';
import type { StoreEntry } from './token-store.ts';

// An entry's lineage is its `login_id` and its `generation`. The id tells a refresh from a new login, and the
// generation tells which of two copies of one login is the newer.

/**
 * Parses an entry, with a `login_id` and a `generation` that can be trusted.
 *
 * Release 0.1.0 and other tools keep fields that they do not know, even when they store another account's tokens. So
 * the stored lineage counts only while `token_hash` matches. Otherwise the entry is a new login, with an id that every
 * reader derives alike.
 */
export async function parseWithLineage(stored: StoreEntry): Promise<Entry> {
  const entry = parseEntry(stored);
  const actual = await tokenHash(entry);
  const isTrusted = actual === undefined || (entry.login_id && entry.token_hash === actual);
  return isTrusted ? entry : { ...entry, login_id: actual, generation: 0 };
}

/** Gives the `token_hash` of an entry, if it has a token. */
export async function tokenHash({ access_token, refresh_token, issued_at }: Entry): Promise<string | undefined> {
  const token = access_token ?? refresh_token;
  return token && hash(JSON.stringify([token, issued_at]), 16);
}

/** Gives the lineage of the tokens that replace those of `entry` within the same login. */
export function nextGeneration({ login_id, generation = 0 }: Entry): Entry {
  return { login_id, generation: generation + 1 };
}

/** Tells whether `stored` is an earlier state of the login in `ours`. */
export function isOlderGeneration(stored: Entry, ours: Entry): boolean {
  // When 0.1.0 ends a login that has no stored id, it removes the tokens that the id was derived from.
  const isSameLogin = stored.login_id
    ? stored.login_id === ours.login_id
    : stored.token_endpoint === ours.token_endpoint && (stored.issued_at ?? 0) <= (ours.issued_at ?? 0);
  return isSameLogin && (stored.generation ?? 0) < (ours.generation ?? 0);
}

/** Gives the account that an access token names, if it is a JWT (RFC 9068). The claim is not verified. */
export function subjectOf({ access_token }: Entry): string | undefined {
  return JSON.stringify(unverifiedClaims(access_token).sub);
}
