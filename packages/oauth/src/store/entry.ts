import { isRecord } from '@hopwise/core/internal';
import { headerText, number, text } from '../protocol/fields.ts';
import type { Registration } from '../protocol/registration.ts';
import { type Tokens, unverifiedClaims } from '../protocol/replies.ts';
import { hash } from './keys.ts';
import type { StoreEntry } from './token-store.ts';

export const ENTRY_VERSION = 1;

/** A login as it is stored. Times are in Unix seconds. FORMATS.md describes each field. */
export interface Entry extends Registration, Tokens {
  version?: number;
  server_url?: string;
  server_name?: string;
  grant_type?: string;
  requested_scope?: string;
  resource?: string;
  issuer?: string;
  token_endpoint?: string;
  revocation_endpoint?: string;
  dpop_key?: JsonWebKey;
  /** Names one login through all its refreshes. See {@link parseWithLineage} for this field and the next two. */
  login_id?: string;
  generation?: number;
  token_hash?: string;
  /** When a refresh was refused in a way that does not prove its token dead, and the `token_hash` at that time. */
  refused_at?: number;
  refused_hash?: string;
  /** Of a shared client: when it replaced one that the server may have forgotten. */
  replaced_at?: number;
}

/** A login that lacks only its tokens: where to ask, who asks, and for what. Every grant starts from one. */
export type PendingLogin = Entry & { token_endpoint: string };

/** As seconds, this is over 3,000 years away. As milliseconds, it is in 1973. */
const MIN_TIME_IN_MS = 1e11;

/** A value that a person pasted may have spaces around it, or, if it is all digits, no quotes. */
function pasted(value: unknown): string | undefined {
  return Number.isSafeInteger(value) ? String(value) : text(text(value)?.trim());
}

function url(value: unknown): string | undefined {
  const written = pasted(value);
  return written && URL.canParse(written) ? written : undefined;
}

/** Other tools write a time in milliseconds, or as an ISO date. */
function time(value: unknown): number | undefined {
  if (typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value)) return number(Date.parse(value) / 1000);
  const count = number(value);
  return count && count >= MIN_TIME_IN_MS ? count / 1000 : count;
}

const FIELDS: { [Name in keyof Required<Entry>]: (value: unknown) => Entry[Name] } = {
  version: number,
  server_url: text,
  server_name: text,
  grant_type: text,
  access_token: (value) => headerText(pasted(value)),
  refresh_token: pasted,
  token_type: text,
  bearer: text,
  issued_at: time,
  expires_at: time,
  scope: text,
  requested_scope: text,
  resource: text,
  issuer: text,
  token_endpoint: url,
  revocation_endpoint: url,
  client_id: pasted,
  client_secret: pasted,
  token_endpoint_auth_method: text,
  client_id_issued_at: number,
  client_secret_expires_at: number,
  client_scope: text,
  client_metadata_hash: text,
  redirect_uri: url,
  dpop_key: (value) => (isRecord(value) ? value : undefined),
  login_id: text,
  generation: number,
  token_hash: text,
  refused_at: number,
  refused_hash: text,
  replaced_at: number,
};

/** Returns every field that we know. One that is missing or of the wrong type is `undefined`. */
export function parseEntry(stored: StoreEntry): Entry {
  return Object.fromEntries(Object.entries(FIELDS).map(([name, read]) => [name, read(stored[name])]));
}

/** As changes, it removes every field that we know. */
export const BLANK_ENTRY: Entry = parseEntry({});

/** Applies `changes`, in which `undefined` removes a field. Fields that we do not know stay as they are. */
export function applyChanges(stored: StoreEntry | undefined, changes: Entry): StoreEntry {
  return Object.fromEntries(Object.entries({ ...stored, ...changes }).filter(([, value]) => value !== undefined));
}

export function isExpired({ access_token, expires_at = Infinity }: Entry): boolean {
  return !access_token || expires_at * 1000 <= Date.now();
}

/** Tells whether a new access token can be had without the user. */
export function canRefresh({ refresh_token, grant_type, access_token }: Entry): boolean {
  return Boolean(refresh_token || (grant_type && access_token));
}

/** Tells whether a stored time is within `ms` of now. One from a clock that is far ahead does not count for long. */
export function isWithin(ms: number, time: number = -Infinity): boolean {
  return Math.abs(Date.now() - time * 1000) < ms;
}

/** Returns the changes that mark this login's refresh as refused now. */
export async function refusalOf(login: Entry): Promise<Entry> {
  return { refused_at: Date.now() / 1000, refused_hash: await tokenHash(login) };
}

/** Returns the key that the access token is bound to. A server may answer a proof with a bearer token all the same. */
export function proofKey(login: Entry | undefined): JsonWebKey | undefined {
  return login?.token_type === 'DPoP' ? login.dpop_key : undefined;
}

/** The time counts too, since some servers answer a refresh with the same token and a new lifetime. */
export function isSameToken(one: Entry | undefined, other: Entry | undefined): boolean {
  return one?.access_token === other?.access_token && one?.issued_at === other?.issued_at;
}

/** When to refresh, in milliseconds: a minute before expiry, or for a short-lived token in its last quarter. */
export function refreshTime({ access_token, issued_at = -Infinity, expires_at }: Entry): number {
  if (!access_token) return 0;
  if (expires_at === undefined) return Infinity;
  return (expires_at - Math.min(60, Math.max(0, expires_at - issued_at) / 4)) * 1000;
}

// An entry's lineage is its `login_id` and its `generation`. The id tells a refresh from a new login, and the
// generation tells which of two copies of one login is the newer.

/**
 * Parses an entry, with a `login_id`, a `generation` and a `refused_at` that can be trusted.
 *
 * Earlier releases and other tools keep fields that they do not know, even when they store another account's tokens. So
 * the stored lineage counts only while `token_hash` matches. Otherwise the entry is a new login, with an id that every
 * reader derives alike.
 */
export async function parseWithLineage(stored: StoreEntry): Promise<Entry> {
  const entry = parseEntry(stored);
  const actual = await tokenHash(entry);
  if (entry.refused_hash !== actual) entry.refused_at = undefined;
  const isTrusted = actual === undefined || (entry.login_id && entry.token_hash === actual);
  return isTrusted ? entry : { ...entry, login_id: actual, generation: 0 };
}

/** Returns the `token_hash` of an entry, if it has a token. */
export async function tokenHash({ access_token, refresh_token, issued_at }: Entry): Promise<string | undefined> {
  const token = access_token ?? refresh_token;
  return token && hash(JSON.stringify([token, issued_at]), 16);
}

/** Returns the lineage of the tokens that replace those of `entry` within the same login. None has been refused. */
export function nextGeneration({ login_id, generation = 0 }: Entry): Entry {
  return { login_id, generation: generation + 1, refused_at: undefined, refused_hash: undefined };
}

/** Tells whether `stored` is an earlier state of the login in `ours`. */
export function isOlderGeneration(stored: Entry, ours: Entry): boolean {
  // When 0.1.0 ends a login that has no stored id, it removes the tokens that the id was derived from.
  const isSameLogin = stored.login_id
    ? stored.login_id === ours.login_id
    : stored.token_endpoint === ours.token_endpoint && (stored.issued_at ?? 0) <= (ours.issued_at ?? 0);
  return isSameLogin && (stored.generation ?? 0) < (ours.generation ?? 0);
}

/** Returns the account that an access token names, if it is a JWT (RFC 9068). The claim is not verified. */
export function subjectOf({ access_token }: Entry): string | undefined {
  return JSON.stringify(unverifiedClaims(access_token).sub);
}
