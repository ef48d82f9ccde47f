import type { Database, LeaseRequest } from '@hopwise/oauth/internal/database';
import type { RedisCommands } from './commands.ts';
import { COMPARE_AND_SET, GET, RELEASE_LEASE, RENEW_LEASE, TRY_LEASE } from './scripts.ts';

const LONE_SURROGATE = /\p{Surrogate}/u;

/** Keeps each entry in a string, and its lease in a hash beside it. */
export function redisDatabase(redis: RedisCommands, prefix: string): Database {
  // The braces put an entry and its lease in one slot of a cluster.
  const entryKey = (key: string): string => `${prefix}{${toHashTag(key)}}:entry`;
  const leaseKey = (key: string): string => `${prefix}{${toHashTag(key)}}:lease`;

  function runOnLease<Reply>(script: string, { key, owner, leaseMs, takeOver }: LeaseRequest): Promise<Reply> {
    return redis.run(script, [leaseKey(key), entryKey(key)], owner, leaseMs, String(takeOver));
  }

  return {
    name: 'Redis',
    storedKey: entryKey,
    get: async (key) => (await redis.run<string>(GET, [entryKey(key)])) || undefined,
    async compareAndSet(key, expected, value, ttlMs) {
      const ttl = ttlMs === undefined ? '' : Math.max(1, Math.ceil(ttlMs));
      return (await redis.run(COMPARE_AND_SET, [entryKey(key)], expected ?? '', value ?? '', ttl)) === 1;
    },
    keys: async () => (await redis.keysBetween(`${prefix}{`, '}:entry')).flatMap(fromHashTag),
    async tryLease(request) {
      const [value] = await runOnLease<[value?: string]>(TRY_LEASE, request);
      return value === undefined ? undefined : { value: value || undefined };
    },
    renewLease: (request) => runOnLease(RENEW_LEASE, request),
    releaseLease: (request) => runOnLease(RELEASE_LEASE, request),
  };
}

/** UTF-8 turns every lone surrogate into U+FFFD, which would give two users one entry. Such a key is written as JSON. */
function toHashTag(key: string): string {
  return LONE_SURROGATE.test(key) ? `json:${JSON.stringify(key)}` : `key:${key}`;
}

/** Gives a list of the key, or an empty list for a tag that is not ours. */
function fromHashTag(tag: string): string[] {
  if (tag.startsWith('key:')) return [tag.slice('key:'.length)];
  return tag.startsWith('json:"') ? [JSON.parse(tag.slice('json:'.length))] : [];
}
