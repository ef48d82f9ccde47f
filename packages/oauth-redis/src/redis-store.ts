import { HopwiseError } from '@hopwise/core';
import type { TokenStore } from '@hopwise/oauth';
import { type DatabaseStoreOptions, databaseStore } from '@hopwise/oauth/internal/database';
import { type RedisClient, RedisCommands } from './commands.ts';
import { redisDatabase } from './redis-database.ts';

/** Options of {@link redisStore}. */
export interface RedisStoreOptions extends DatabaseStoreOptions {
  /** Starts every key in Redis. It may hold no braces. Default: `hopwise:`. */
  prefix?: string;
}

/**
 * A store in Redis, for many users on many hosts. You connect and close `client`; the store holds no connection, and
 * no timer while it is idle. While Redis is down, every method rejects with `STORE_UNAVAILABLE` within `timeoutMs`.
 *
 * @throws `CONFIG_INVALID` for a bad client or option.
 * @example
 * const redis = await createClient({ url }).on('error', console.error).connect();
 * const store = redisStore(redis, { encryptionKey: process.env.TOKEN_KEY });
 */
export function redisStore(client: RedisClient, options: RedisStoreOptions = {}): TokenStore {
  const { prefix = 'hopwise:' } = options;
  if (typeof client?.withCommandOptions !== 'function') {
    throw new HopwiseError('CONFIG_INVALID', 'redisStore needs a client of the "redis" package, version 5 or later.', {
      advice: 'Make one with: await createClient({ url }).connect()',
    });
  }
  if (typeof prefix !== 'string' || /[{}]/.test(prefix)) {
    throw new HopwiseError('CONFIG_INVALID', '"prefix" must be a string with no braces.');
  }
  return databaseStore((timeoutMs) => redisDatabase(new RedisCommands(client, timeoutMs), prefix), options);
}
