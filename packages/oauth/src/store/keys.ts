import { baseUrl } from '@hopwise/core/internal/http';

/** Every key that is not a `serverName` begins with this. */
export const RESERVED_PREFIX = 'hopwise:';

const QUERY_HASH = /^#query-[\da-f]{16}$/;

/** The key of an entry that no `serverName` names: a displaced login, a shared client or a pending web login. */
export async function reservedKey(kind: 'login' | 'client' | 'pending', ...parts: unknown[]): Promise<string> {
  return `${RESERVED_PREFIX}${kind}:${await hash(JSON.stringify(parts), 16)}`;
}

/** Tells whether a key is one that a login is kept under. */
export function isLoginKey(key: string): boolean {
  return !key.startsWith(RESERVED_PREFIX) || key.startsWith(`${RESERVED_PREFIX}login:`);
}

/**
 * Returns a server's URL in a form that can be shown: with a hash in place of a query, which can hold a key. A command
 * that is given this form finds the same entry.
 */
export async function shownUrl(url: URL): Promise<string> {
  if (url.search) return `${baseUrl(url)}#query-${await hash(url.search, 8)}`;
  return baseUrl(url) + (QUERY_HASH.test(url.hash) ? url.hash : '');
}

/** The same for all spellings of one server's URL. People add a trailing slash to save a redirect. */
export function serverId(url: string | URL): Promise<string> {
  const bare = new URL(url);
  bare.pathname = bare.pathname.replace(/\/$/, '');
  return shownUrl(bare);
}

/** Returns the first `bytes` of the SHA-256 of `content`, in hex. */
export async function hash(content: string, bytes: number): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(content));
  return Array.from(new Uint8Array(digest, 0, bytes), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
