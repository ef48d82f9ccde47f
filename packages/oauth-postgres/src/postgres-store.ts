import { createHash } from 'node:crypto';
import { checkOptions, invalidConfig, type Rules } from '@hopwise/core/internal';
import type { TokenStore } from '@hopwise/oauth';
import type { Database, DatabaseStoreOptions, LeaseRequest } from '@hopwise/oauth/internal/database';
import { DATABASE_STORE_RULES, databaseStore } from '@hopwise/oauth/internal/database';
import { createQuery, type PostgresPool, type Query } from './query.ts';
import { type Statements, SWEEP_SIZE, statementsFor } from './statements.ts';

/** Options of {@link postgresStore}. */
export interface PostgresStoreOptions extends DatabaseStoreOptions {
  /** The table, as `name` or `schema.name`. The store creates it on first use. Default: `hopwise_tokens`. */
  table?: string;
}

/** PostgreSQL would silently cut a longer name, and two stores could then share a table. */
const TABLE_NAME = /^([\w-]{1,63}\.)?[\w-]{1,63}$/;

const RULES: Rules<PostgresStoreOptions> = {
  ...DATABASE_STORE_RULES,
  table: [
    '"name" or "schema.name", each of at most 63 letters, digits, "_" or "-"',
    (value) => typeof value === 'string' && TABLE_NAME.test(value),
  ],
};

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
  checkOptions(options, RULES);
  const { table = 'hopwise_tokens' } = options;
  // A single `pg.Client` has `connect` too.
  if (typeof pool?.connect !== 'function' || typeof pool.totalCount !== 'number') {
    throw invalidConfig(
      'postgresStore needs a pool of the "pg" package.',
      'Make one with: new pg.Pool({ connectionString })',
    );
  }
  // A pool with no listener ends the process when the database restarts, and a refresh in progress would be lost.
  if (pool.listenerCount('error') === 0) pool.on('error', () => {});

  const sql = statementsFor(table);
  return databaseStore((timeoutMs) => postgresDatabase(createQuery(pool, sql, timeoutMs), sql), options);
}

const SWEEP_INTERVAL_MS = 60_000;

/** Keeps each entry in a row, and its lease in another row of the same table. */
function postgresDatabase(query: Query, sql: Statements): Database {
  let nextSweepAt = -Infinity;

  /** Runs a statement on the rows of `key`, and tells whether it changed one. */
  async function change(statement: string, key: string, ...values: unknown[]): Promise<boolean> {
    return (await query(statement, [toId(key), ...values])).rowCount === 1;
  }

  async function get(key: string): Promise<string | undefined> {
    return (await query(sql.selectEntry, [toId(key)])).rows[0]?.value;
  }

  function holdLease({ key, owner, leaseMs }: LeaseRequest): Promise<boolean> {
    return change(sql.holdLease, key, toName(key), owner, leaseMs);
  }

  /** Runs the holder's lease down, and takes it if it has lapsed and the request allows that. */
  async function takeOverLease({ key, owner, leaseMs, takeOver }: LeaseRequest): Promise<boolean> {
    const hadTimeLeft = await change(sql.runDownLease, key);
    return takeOver && !hadTimeLeft && change(sql.takeOverLease, key, owner, leaseMs);
  }

  /** Writes start a sweep now and then, so the store needs no timer. */
  async function sweepIfDue(): Promise<void> {
    if (performance.now() < nextSweepAt) return;
    nextSweepAt = performance.now() + SWEEP_INTERVAL_MS;
    let removed: number | null;
    do {
      removed = (await query(sql.deleteExpired)).rowCount;
    } while (removed === SWEEP_SIZE);
  }

  return {
    name: 'PostgreSQL',
    maxRunning: 16,
    storedKey: toName,
    get,
    keys: async () => (await query(sql.selectNames)).rows.map(({ name }) => fromName(name)),
    getAll: async () =>
      new Map((await query(sql.selectEntries)).rows.map(({ name, value }) => [fromName(name), value])),

    async compareAndSet(key, expected, value, ttlMs) {
      if (value === undefined) return expected === undefined || change(sql.deleteEntry, key, expected);
      if (ttlMs === 'keep') return change(sql.updateValue, key, expected, value);
      const isSet = await (expected === undefined
        ? change(sql.insertEntry, key, toName(key), value, ttlMs)
        : change(sql.updateEntry, key, expected, value, ttlMs));
      // Expired rows are never read, so a sweep that fails can wait for the next one.
      sweepIfDue().catch(() => {});
      return isSet;
    },

    async tryLease(request) {
      const isTaken = (await holdLease(request)) || (await takeOverLease(request));
      return isTaken ? { value: await get(request.key) } : undefined;
    },
    renewLease: holdLease,
    releaseLease: ({ key, owner }) => change(sql.deleteLease, key, owner),
  };
}

/** A key with JSON's escapes, since `text` can hold neither NUL nor a lone surrogate. Most keys stay as they are. */
function toName(key: string): string {
  return JSON.stringify(key).slice(1, -1);
}

function fromName(name: string): string {
  return JSON.parse(`"${name}"`);
}

/** The primary key is a hash, since an index cannot hold a long name. */
function toId(key: string): Buffer {
  return createHash('sha256').update(toName(key)).digest();
}
