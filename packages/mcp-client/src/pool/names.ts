import { createHash } from 'node:crypto';

/** Databases limit the length of an indexed key. */
const MAX_KEY_PART_LENGTH = 128;
const MAX_PREFIX_LENGTH = 32;
const PLAIN_PREFIX = /^[a-z][a-z\d-]*(_[a-z\d-]+)*$/i;
const HASH_SUFFIX = /-[\da-f]{10}$/;

/**
 * Returns the `serverName` that a user's login is stored under. Stored logins depend on it, so it must never change.
 * A server that the user added has other names than a configured one, and so can never reach that one's login.
 */
export function loginName(userId: string, server: string, isUserServer: boolean): string {
  return joinKey('user', userId, isUserServer ? 'added' : 'configured', server);
}

/** Returns the key of a user's list of logins, or with `state` of a pending login. `listLogins` skips the prefix. */
export function recordKey(userId: string, ...state: [string] | []): string {
  return joinKey('hopwise', 'pool', userId, ...state.map(hashCodeUnits));
}

/**
 * Returns what a server's tool names begin with. Its only `__` is at its end, and different servers get different ones,
 * so tool names never collide, and none depends on what the other servers list.
 */
export function toolPrefix(server: string): string {
  const isPlain = server.length <= MAX_PREFIX_LENGTH && PLAIN_PREFIX.test(server) && !HASH_SUFFIX.test(server);
  if (isPlain) return `${server}__`;
  const legal = server.replace(/[^a-z\d]+/gi, '-').replace(/^[^a-z]*/i, '') || 'server';
  return `${legal.slice(0, 20)}-${hashCodeUnits(server).slice(0, 10)}__`;
}

/** It has no `__`, so it is never the name of a server's own tool. */
export function loginToolName(server: string): string {
  return `${toolPrefix(server).slice(0, -1)}login`;
}

/** Hashes the UTF-16 code units, since UTF-8 would make all lone surrogates the same. */
export function hashCodeUnits(text: string): string {
  return createHash('sha256').update(text, 'utf16le').digest('hex');
}

/** Different parts give different keys, in printable ASCII, whatever characters they hold. */
function joinKey(...parts: string[]): string {
  return parts.map(escapeKeyPart).join(':');
}

function escapeKeyPart(part: string): string {
  const escaped = part.replace(/[^\w.@-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return escaped.length <= MAX_KEY_PART_LENGTH ? escaped : `#${hashCodeUnits(part)}`;
}
