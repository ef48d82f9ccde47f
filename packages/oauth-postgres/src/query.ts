import { abortable } from '@hopwise/core/internal';
import { runWithRetries, unavailable } from '@hopwise/oauth/internal/database';
import { classify, isMissingTable, isTableCreatedMeanwhile } from './faults.ts';
import { StatementQueue } from './statement-queue.ts';
import type { Statements } from './statements.ts';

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

/** The table is created only once a statement has missed it, so a role that may not create tables works too. */
export function createQuery(pool: PostgresPool, sql: Statements, timeoutMs: number): Query {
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

  const options = { databaseName: 'PostgreSQL', timeoutMs, classify };
  const queue = new StatementQueue(timeoutMs, () => unavailable(options));
  return (statement, values) => {
    const attempt = (signal: AbortSignal): Promise<Result> =>
      withClient(pool, signal, (client) => run(client, statement, values));
    return queue.run(() => runWithRetries(attempt, options));
  };
}

/** `pool.query` takes no signal: it would run a statement long after its caller gave up, or wait on it for good. */
async function withClient<T>(
  pool: PostgresPool,
  signal: AbortSignal,
  use: (client: PoolClient) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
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
