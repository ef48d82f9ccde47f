import { abortable } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import { createSend, type Fault } from '@hopwise/oauth/internal/database';

/** What the store needs of a `Pool` from the `pg` package. */
export interface PostgresPool {
  readonly totalCount: number;
  connect(): Promise<PoolClient>;
  on(event: 'error', listener: () => void): unknown;
  listenerCount(event: 'error'): number;
}

interface PoolClient {
  query(text: string, values?: unknown[]): Promise<Result>;
  release(destroy?: boolean): void;
  on(event: 'error', listener: () => void): unknown;
  off(event: 'error', listener: () => void): unknown;
}

/** The store selects only text, so a pool's own type parsers change nothing. */
interface Result {
  rows: { name: string; value: string }[];
  rowCount: number | null;
}

/** Runs one statement within a time limit. @throws `STORE_UNAVAILABLE` */
export type Query = (statement: string, values?: unknown[]) => Promise<Result>;

type TableStatements = { createTable: string; deleteExpired: string };

/** The table is created only once a statement has missed it, so a role that may not create tables works too. */
export function createQuery(pool: PostgresPool, sql: TableStatements, timeoutMs: number): Query {
  async function run(client: PoolClient, statement: string, values?: unknown[]): Promise<Result> {
    try {
      return await client.query(statement, values);
    } catch (error) {
      // A sweep runs in the background, and must not bring back a table that has just been dropped.
      if (!isMissingTable(error) || statement === sql.deleteExpired) throw error;
    }
    await client.query(sql.createTable).catch((error: unknown) => {
      if (!isTableCreatedMeanwhile(error)) throw error;
    });
    return client.query(statement, values);
  }

  const send = createSend('PostgreSQL', timeoutMs, classify);
  return (statement, values) => send((signal) => withClient(pool, signal, (client) => run(client, statement, values)));
}

/** The pool gave no connection. No statement was sent, so its error quotes none. */
class ConnectError extends Error {
  declare readonly cause: NodeJS.ErrnoException;
}

/** `pool.query` takes no signal: it would run a statement long after its caller gave up, or wait on it for good. */
async function withClient<T>(
  pool: PostgresPool,
  signal: AbortSignal,
  use: (client: PoolClient) => Promise<T>,
): Promise<T> {
  const client = await pool.connect().catch((cause: unknown) => {
    throw new ConnectError('Cannot connect.', { cause });
  });
  if (signal.aborted) {
    client.release();
    throw signal.reason;
  }
  // A lost connection fails the statement, and is also an `error` event, which must have a listener.
  const ignore = (): void => {};
  client.on('error', ignore);
  let hasFailed = true;
  try {
    const result = await abortable(use(client), signal);
    hasFailed = false;
    return result;
  } finally {
    client.off('error', ignore);
    // After a failure the connection may be hung, or lead to a former primary, so the pool replaces it.
    client.release(hasFailed);
  }
}

// The five-character codes are SQLSTATEs: https://www.postgresql.org/docs/current/errcodes-appendix.html

/** The faults that a restart, a failover or contention causes. A SQLSTATE matches by its start. */
const TRANSIENT_FAULTS = [
  '08', // connection_exception, which PgBouncer sends for all of its own errors
  '57P0', // admin_shutdown, crash_shutdown, cannot_connect_now
  '53300', // too_many_connections
  '25006', // read_only_sql_transaction, from a server that is no longer the primary
  '40', // serialization_failure and deadlock_detected
  'ECONNRESET',
  'EHOSTUNREACH',
  'EPIPE',
  'ETIMEDOUT',
  'connection lost',
];

/** These classes are about connections, rights, names and resources. Messages of other classes can quote a value. */
const QUOTABLE_FAULTS = /^(08|25|28|3D|3F|42|53|57)/;

/** A wrong password or database name does not pass, and poolers ban an address that keeps trying one. */
const LASTING_CONNECT_FAULTS = /^(28|3D|Cannot use a pool after calling end)/;

const ADVICE: Record<string, string> = {
  '42501': 'Let this role create the table, or create it and grant SELECT, INSERT, UPDATE and DELETE on it.',
  '42703': 'A table of that name has other columns. Give the store a table of its own.',
  '3F000': 'Create that schema first.',
};

function classify(error: NodeJS.ErrnoException): Fault {
  if (error instanceof ConnectError) return classifyConnectError(error.cause);
  const code = codeOf(error);
  return {
    code,
    isTransient: TRANSIENT_FAULTS.some((start) => code.startsWith(start)),
    serverText: QUOTABLE_FAULTS.test(code) ? quoteServerText(error.message, []) : undefined,
    advice: ADVICE[code] ?? 'Check that the database is up and writable, and that the pool can connect to it.',
  };
}

/** A pooler's code says little: Supabase's sends `XX000`, an internal error, when it is only full. */
function classifyConnectError(error: NodeJS.ErrnoException): Fault {
  const fault = classify(error);
  // Only the server's errors have a severity. The code of any other says it all.
  const serverText = 'severity' in error ? quoteServerText(error.message, []) : undefined;
  return { ...fault, serverText, isTransient: !LASTING_CONNECT_FAULTS.test(fault.code) };
}

/** The errors of `pg` itself have no code. Their messages are fixed, and quote no statement. */
function codeOf({ code, message }: NodeJS.ErrnoException): string {
  if (typeof code === 'string') return code;
  return /^Connection terminated|not queryable/.test(message) ? 'connection lost' : quoteServerText(message, []);
}

/** undefined_table */
function isMissingTable(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === '42P01';
}

/** Replicas that create the table at once lose the race with duplicate_table, duplicate_object or unique_violation. */
function isTableCreatedMeanwhile(error: unknown): boolean {
  return ['42P07', '42710', '23505'].includes((error as NodeJS.ErrnoException).code ?? '');
}
