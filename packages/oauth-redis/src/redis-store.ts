import { checkOptions, invalidConfig, type Rules } from '@hopwise/core/internal';
import type { TokenStore } from '@hopwise/oauth';
import {
  DATABASE_STORE_RULES,
  type Database,
  type DatabaseStoreOptions,
  databaseStore,
  LEASE_EXPIRY_MS,
  type LeaseRequest,
  LONGEST_LEASE_STEP_MS,
} from '@hopwise/oauth/internal/database';
import { type RedisClient, RedisCommands } from './commands.ts';

/** Options of {@link redisStore}. */
export interface RedisStoreOptions extends DatabaseStoreOptions {
  /** Starts every key in Redis. It may hold no braces. Default: `hopwise:`. */
  prefix?: string;
}

const RULES: Rules<RedisStoreOptions> = {
  ...DATABASE_STORE_RULES,
  prefix: ['a string with no braces', (value) => typeof value === 'string' && !/[{}]/.test(value)],
};

/**
 * A store in Redis, for many users on many hosts. You connect and close `client`; the store holds no connection, and
 * no timer while it is idle. While Redis is down, every method rejects with `STORE_UNAVAILABLE` after `timeoutMs`,
 * or at most twice that in a burst.
 *
 * @throws `CONFIG_INVALID` for a bad client or option.
 * @example
 * const redis = await createClient({ url }).on('error', console.error).connect();
 * const store = redisStore(redis, { encryptionKey: process.env.TOKEN_KEY });
 */
export function redisStore(client: RedisClient, options: RedisStoreOptions = {}): TokenStore {
  checkOptions(options, RULES);
  const { prefix = 'hopwise:' } = options;
  if (typeof client?.withCommandOptions !== 'function') {
    throw invalidConfig(
      'redisStore needs a client of the "redis" package, version 5 or later.',
      'Make one with: await createClient({ url }).connect()',
    );
  }
  // A client with no listener ends the process when it loses its connection, and a refresh in progress would be lost.
  if (client.listenerCount?.('error') === 0) client.on?.('error', () => {});

  return databaseStore((timeoutMs) => redisDatabase(new RedisCommands(client, timeoutMs), prefix), options);
}

// The store's Lua scripts. In all of them, an empty string stands for no entry.

/** KEYS: the entry. */
const GET = `return redis.call('GET', KEYS[1]) or ''`;

/** KEYS: the entry. ARGV: the value expected, the new value, its time to live or 'keep'. */
const COMPARE_AND_SET = `
  if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
  if ARGV[2] == '' then redis.call('DEL', KEYS[1])
  elseif ARGV[3] == '' then redis.call('SET', KEYS[1], ARGV[2])
  elseif ARGV[3] == 'keep' then redis.call('SET', KEYS[1], ARGV[2], 'KEEPTTL')
  else redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
  return 1`;

// For the scripts below, KEYS: the lease, the entry. ARGV: the owner, the length of its lease, whether to take over.

const READ_LEASE = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local owner, left, at = unpack(redis.call('HMGET', KEYS[1], 'owner', 'left_ms', 'at'))
  local taken = owner and owner ~= ARGV[1]`;

const HOLD_LEASE = `
  redis.call('HSET', KEYS[1], 'owner', ARGV[1], 'left_ms', ARGV[2], 'at', now)
  redis.call('PEXPIRE', KEYS[1], ${LEASE_EXPIRY_MS})`;

/** Returns a list of the entry's value if it takes the lease, and otherwise an empty list. */
const TRY_LEASE: string = `${READ_LEASE}
  if taken then
    left = math.max(0, left - math.max(0, math.min(now - at, ${LONGEST_LEASE_STEP_MS})))
    if left > 0 or ARGV[3] ~= 'true' then
      redis.call('HSET', KEYS[1], 'left_ms', left, 'at', now)
      return {}
    end
  end
  local value = redis.call('GET', KEYS[2]) or ''
  ${HOLD_LEASE}
  return {value}`;

const RENEW_LEASE: string = `${READ_LEASE}
  if not taken then ${HOLD_LEASE} end`;

const RELEASE_LEASE = `if redis.call('HGET', KEYS[1], 'owner') == ARGV[1] then redis.call('DEL', KEYS[1]) end`;

const LONE_SURROGATE = /\p{Surrogate}/u;

/** Keeps each entry in a string, and its lease in a hash beside it. */
function redisDatabase(redis: RedisCommands, prefix: string): Database {
  // The braces put an entry and its lease in one slot of a cluster.
  const entryKey = (key: string): string => `${prefix}{${toHashTag(key)}}:entry`;
  const leaseKey = (key: string): string => `${prefix}{${toHashTag(key)}}:lease`;

  function runOnLease<T>(script: string, { key, owner, leaseMs, takeOver }: LeaseRequest): Promise<T> {
    return redis.run(script, [leaseKey(key), entryKey(key)], owner, leaseMs, String(takeOver));
  }

  return {
    name: 'Redis',
    // Commands are pipelined, so many share one round trip.
    maxRunning: 256,
    storedKey: entryKey,
    get: async (key) => (await redis.run<string>(GET, [entryKey(key)])) || undefined,
    async compareAndSet(key, expected, value, ttlMs) {
      const ttl = typeof ttlMs === 'number' ? Math.max(1, Math.ceil(ttlMs)) : (ttlMs ?? '');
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

/** Returns a list of the key, or an empty list for a tag that is not ours. */
function fromHashTag(tag: string): string[] {
  if (tag.startsWith('key:')) return [tag.slice('key:'.length)];
  return tag.startsWith('json:"') ? [JSON.parse(tag.slice('json:'.length))] : [];
}
