import { createHash } from 'node:crypto';
import { checkOptions, invalidConfig, type Rules } from '@hopwise/core/internal';
import type { TokenStore } from '@hopwise/oauth';
import type { Database, DatabaseStoreOptions, LeaseRequest } from '@hopwise/oauth/internal/database';
import {
  DATABASE_STORE_RULES,
  databaseStore,
  LEASE_EXPIRY_MS,
  LONGEST_LEASE_STEP_MS,
} from '@hopwise/oauth/internal/database';
import { createQuery, type PostgresPool, type Query } from './query.ts';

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
 * const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, connectionTimeoutMillis: 5000 });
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

/** The most rows that one statement removes when they have expired, so that it stays short. */
const SWEEP_SIZE = 1000;

type Statements = ReturnType<typeof statementsFor>;

const IS_LIVE_ENTRY = `kind = 'entry' AND (expires_at IS NULL OR expires_at > now())`;
const LEASE_EXPIRY = `now() + interval '${LEASE_EXPIRY_MS} milliseconds'`;

/** A null parameter gives a null time. */
const afterMs = (parameter: string): string => `now() + ${parameter}::float8 * interval '1 millisecond'`;

/**
 * Returns the store's SQL for a table name that has been checked. Each statement is a transaction of its own, and all
 * times are the database's. `$1` is always the `id`. FORMATS.md describes the columns.
 */
function statementsFor(tableName: string) {
  const table = `"${tableName.replace('.', '"."')}"`;
  return {
    // Sent as one query, these are one transaction.
    createTable: `
      CREATE TABLE ${table} (
        id bytea NOT NULL,
        kind text NOT NULL,
        name text NOT NULL,
        value text NOT NULL,
        expires_at timestamptz,
        left_ms double precision,
        checked_at timestamptz,
        PRIMARY KEY (id, kind)
      );
      CREATE INDEX ON ${table} (expires_at) WHERE expires_at IS NOT NULL`,

    selectEntry: `SELECT value FROM ${table} WHERE id = $1 AND ${IS_LIVE_ENTRY}`,
    selectNames: `SELECT name FROM ${table} WHERE ${IS_LIVE_ENTRY}`,
    selectEntries: `SELECT name, value FROM ${table} WHERE ${IS_LIVE_ENTRY}`,

    // $2: the name, $3: the value, $4: its time to live. An expired entry counts as absent.
    insertEntry: `
      INSERT INTO ${table} AS stored (id, kind, name, value, expires_at) VALUES ($1, 'entry', $2, $3, ${afterMs('$4')})
      ON CONFLICT (id, kind) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at
      WHERE stored.expires_at <= now()`,

    // $2: the value expected, $3: the new value, $4: its time to live.
    updateEntry: `
      UPDATE ${table} SET value = $3, expires_at = ${afterMs('$4')} WHERE id = $1 AND kind = 'entry' AND value = $2`,

    // $2: the value expected, $3: the new value.
    updateValue: `UPDATE ${table} SET value = $3 WHERE id = $1 AND kind = 'entry' AND value = $2`,

    // $2: the value expected.
    deleteEntry: `DELETE FROM ${table} WHERE id = $1 AND kind = 'entry' AND value = $2`,

    // $2: the name, $3: the owner, $4: the length of its lease. It changes nothing if another owner has the lease.
    holdLease: `
      INSERT INTO ${table} AS stored (id, kind, name, value, left_ms, checked_at, expires_at)
      VALUES ($1, 'lease', $2, $3, $4, now(), ${LEASE_EXPIRY})
      ON CONFLICT (id, kind) DO UPDATE SET left_ms = excluded.left_ms, checked_at = now(), expires_at = ${LEASE_EXPIRY}
      WHERE stored.value = excluded.value`,

    runDownLease: `
      UPDATE ${table}
      SET checked_at = clock_timestamp(), left_ms = left_ms - least(
        greatest(extract(epoch FROM clock_timestamp() - checked_at) * 1000, 0),
        ${LONGEST_LEASE_STEP_MS}
      )
      WHERE id = $1 AND kind = 'lease' AND left_ms > 0`,

    // $2: the new owner, $3: the length of its lease.
    takeOverLease: `
      UPDATE ${table} SET value = $2, left_ms = $3, checked_at = now(), expires_at = ${LEASE_EXPIRY}
      WHERE id = $1 AND kind = 'lease' AND left_ms <= 0`,

    // $2: the owner.
    deleteLease: `DELETE FROM ${table} WHERE id = $1 AND kind = 'lease' AND value = $2`,

    // Locked rows are skipped, so that two replicas that sweep at once cannot deadlock.
    deleteExpired: `
      DELETE FROM ${table} WHERE (id, kind) IN (
        SELECT id, kind FROM ${table} WHERE expires_at <= now() LIMIT ${SWEEP_SIZE} FOR UPDATE SKIP LOCKED
      )`,
  };
}
