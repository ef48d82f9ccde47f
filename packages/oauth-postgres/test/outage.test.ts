import { postgresStore } from '@hopwise/oauth-postgres';
import { hasPostgres, type OwnPostgres, startPostgres } from '@hopwise/testkit/postgres';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectLocked, lockWithoutRenewal } from '../../oauth/test/store-contract.ts';
import { createPool, uniqueName } from './pools.ts';

describe.runIf(hasPostgres('own', 'the tests that stop PostgreSQL'))('on a PostgreSQL of our own', () => {
  let postgres: OwnPostgres;

  beforeAll(async () => {
    postgres = await startPostgres();
    return () => postgres.close();
  });

  function setUp() {
    const [pool, table] = [createPool(postgres.url), uniqueName()];
    // `shortLimit` is for statements that must fail, and `store` for those that must not.
    const shortLimit = postgresStore(pool, { table, timeoutMs: 300 });
    return { pool, table, shortLimit, store: postgresStore(pool, { table, timeoutMs: 20_000 }) };
  }

  test('every method fails in time while it is down, and one with a long limit outlasts the restart', async () => {
    const { shortLimit, store } = setUp();
    await store.write('ada', { n: 1 });
    await postgres.stop();
    const entry = store.read('ada');
    const uses = [
      shortLimit.read('ada'),
      shortLimit.write('ada', {}),
      shortLimit.delete('ada'),
      shortLimit.list(),
      shortLimit.lock('ada'),
    ];
    const errors = await Promise.all(uses.map((use) => use.catch((error) => error.code)));
    await postgres.start();
    expect([new Set(errors), await entry]).toEqual([new Set(['STORE_UNAVAILABLE']), { n: 1 }]);
  });

  test('a write that a crash cuts off is sent again, under a lease that survives', async () => {
    const { pool, table, store } = setUp();
    await store.write('ada', { n: 1 });
    const lock = await lockWithoutRenewal(store, 'ada');
    const blocker = (await createPool(postgres.url).connect()).on('error', () => {});
    await blocker.query(`BEGIN; SELECT FROM ${table} FOR UPDATE`);
    const saved = store.write('ada', { n: 2 }, { lock });
    await expect.poll(async () => (await pool.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount).toBe(1);
    await postgres.stop();
    blocker.release(true);
    await postgres.start();
    await saved;
    await expectLocked(store, 'ada');
    await lock.release();
    expect(await store.read('ada')).toEqual({ n: 2 });
  });

  test('a connection that has become read-only, as to a former primary, is replaced', async () => {
    const pool = createPool(postgres.url, { max: 1 });
    const store = postgresStore(pool, { table: uniqueName() });
    await store.list();
    await pool.query('SET default_transaction_read_only = on');
    await store.write('ada', { n: 1 });
    expect(await store.read('ada')).toEqual({ n: 1 });
  });

  test('a role that may not create tables is told so, and works on a table that is made for it', async () => {
    const { pool, store } = setUp();
    await pool.query('CREATE ROLE app LOGIN; CREATE SCHEMA tokens; GRANT USAGE ON SCHEMA tokens TO app');
    const limited = postgresStore(createPool(postgres.url.replace('postgres@', 'app@')), { table: 'tokens.logins' });
    await expect(limited.list()).rejects.toMatchObject({
      serverText: 'permission denied for schema tokens',
      advice: expect.stringContaining('grant SELECT, INSERT, UPDATE and DELETE'),
    });
    await postgresStore(pool, { table: 'tokens.logins' }).list();
    await pool.query('GRANT SELECT, INSERT, UPDATE, DELETE ON tokens.logins TO app');
    const lock = await limited.lock('ada');
    await limited.write('ada', { n: 1 }, { lock });
    await lock.release();
    expect([await limited.list(), await store.list()]).toEqual([['ada'], []]);
  });
});
