import { HopwiseError } from '@hopwise/core';
import type { TokenStore } from '@hopwise/oauth';
import { type DatabaseStoreOptions, databaseStore } from '@hopwise/oauth/internal/database';
import { postgresDatabase } from './postgres-database.ts';
import { createQuery, type PostgresPool } from './query.ts';
import { statementsFor } from './statements.ts';

/** Options of {@link postgresStore}. */
export interface PostgresStoreOptions extends DatabaseStoreOptions {
  /** The table, as `name` or `schema.name`. The store creates it on first use. Default: `hopwise_tokens`. */
  table?: string;
}

/** PostgreSQL would silently cut a longer name, and two stores could then share a table. */
const TABLE_NAME = /^([\w-]{1,63}\.)?[\w-]{1,63}$/;

/**
 * A store in PostgreSQL, for many users on many hosts. You create and end `pool`. The store borrows a connection for
 * one statement at a time, so it works with a small pool and behind PgBouncer. While the database is down, every
 * method rejects with `STORE_UNAVAILABLE` after `timeoutMs`, or at most twice that in a burst.
 *
 * @throws `CONFIG_INVALID` for a bad pool or option.
 * @example
 * const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
 * const store = postgresStore(pool, { encryptionKey: process.env.TOKEN_KEY });
 */
export function postgresStore(pool: PostgresPool, options: PostgresStoreOptions = {}): TokenStore {
  const { table = 'hopwise_tokens' } = options;
  // A single `pg.Client` has `connect` too.
  if (typeof pool?.connect !== 'function' || typeof pool.totalCount !== 'number') {
    throw new HopwiseError('CONFIG_INVALID', 'postgresStore needs a pool of the "pg" package.', {
      advice: 'Make one with: new pg.Pool({ connectionString })',
    });
  }
  if (typeof table !== 'string' || !TABLE_NAME.test(table)) {
    const problem = '"table" must be "name" or "schema.name", each of at most 63 letters, digits, "_" or "-".';
    throw new HopwiseError('CONFIG_INVALID', problem);
  }
  // A pool with no listener ends the process when the database restarts, and a refresh in progress would be lost.
  if (pool.listenerCount('error') === 0) pool.on('error', () => {});

  const sql = statementsFor(table);
  return databaseStore((timeoutMs) => postgresDatabase(createQuery(pool, sql, timeoutMs), sql), options);
}
