import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { onTestFinished } from 'vitest';

/** Makes a pool of two connections that lasts until the end of the test. */
export function createPool(url: string, options: pg.PoolConfig = {}) {
  const pool = new pg.Pool({ connectionString: url, max: 2, ...options });
  onTestFinished(() => (pool.ending ? undefined : pool.end()));
  return pool;
}

export const uniqueName = () => `hopwise_test_${randomUUID().replaceAll('-', '')}`;
