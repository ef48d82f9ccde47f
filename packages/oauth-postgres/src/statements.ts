import { LEASE_EXPIRY_MS, LONGEST_LEASE_STEP_MS } from '@hopwise/oauth/internal/database';

/** The most rows that one statement removes when they have expired, so that it stays short. */
export const SWEEP_SIZE = 1000;

export type Statements = Record<
  | 'createTable'
  | 'selectEntry'
  | 'selectNames'
  | 'selectEntries'
  | 'insertEntry'
  | 'updateEntry'
  | 'updateValue'
  | 'deleteEntry'
  | 'holdLease'
  | 'runDownLease'
  | 'takeOverLease'
  | 'deleteLease'
  | 'deleteExpired',
  string
>;

const IS_LIVE_ENTRY = `kind = 'entry' AND (expires_at IS NULL OR expires_at > now())`;
const LEASE_EXPIRY = `now() + interval '${LEASE_EXPIRY_MS} milliseconds'`;

/** A null parameter gives a null time. */
const afterMs = (parameter: string): string => `now() + ${parameter}::float8 * interval '1 millisecond'`;

/**
 * Returns the store's SQL for a table name that has been checked. Each statement is a transaction of its own, and all
 * times are the database's. `$1` is always the `id`. docs/store-formats.md describes the columns.
 */
export function statementsFor(tableName: string): Statements {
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
