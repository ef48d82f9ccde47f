import { quoteServerText } from '@hopwise/core/internal';
import type { Fault } from '@hopwise/oauth/internal/database';

// The five-character codes are SQLSTATEs: https://www.postgresql.org/docs/current/errcodes-appendix.html

/** The faults that a restart, a failover or contention causes. A SQLSTATE matches by its start. */
const TRANSIENT_FAULTS = [
  '08', // connection_exception, which PgBouncer sends for all of its own errors
  '57P0', // admin_shutdown, crash_shutdown, cannot_connect_now
  '53300', // too_many_connections
  '25006', // read_only_sql_transaction, from a server that is no longer the primary
  '40', // serialization_failure and deadlock_detected
  'EAI_AGAIN',
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENOENT', // The Unix socket of a server that is down.
  'EPIPE',
  'ETIMEDOUT',
  'connection lost',
];

/** These classes are about connections, rights, names and resources. Messages of other classes can quote a value. */
const QUOTABLE_FAULTS = /^(08|25|28|3D|3F|42|53|57)/;

const ADVICE: Record<string, string> = {
  '42501': 'Let this role create the table, or create it and grant SELECT, INSERT, UPDATE and DELETE on it.',
  '42703': 'A table of that name has other columns. Give the store a table of its own.',
  '3F000': 'Create that schema first.',
};

export function classify(error: NodeJS.ErrnoException): Fault {
  const code = codeOf(error);
  return {
    code,
    isTransient: TRANSIENT_FAULTS.some((start) => code.startsWith(start)),
    serverText: QUOTABLE_FAULTS.test(code) ? quoteServerText(error.message, []) : undefined,
    advice: ADVICE[code] ?? 'Check that the database is up and writable, and that the pool can connect to it.',
  };
}

/** The errors of `pg` itself have no code. Their messages are fixed, and quote no statement. */
function codeOf({ code, message }: NodeJS.ErrnoException): string {
  if (typeof code === 'string') return code;
  return /^Connection terminated|not queryable/.test(message) ? 'connection lost' : quoteServerText(message, []);
}

/** undefined_table */
export function isMissingTable(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === '42P01';
}

/** Replicas that create the table at once lose the race with duplicate_table, duplicate_object or unique_violation. */
export function isTableCreatedMeanwhile(error: unknown): boolean {
  return ['42P07', '42710', '23505'].includes((error as NodeJS.ErrnoException).code ?? '');
}
