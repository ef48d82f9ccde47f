import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { postgresStore } from '@hopwise/oauth-postgres';
import { hasPostgres, type OwnPostgres, startPostgres } from '@hopwise/testkit/postgres';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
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

  /** Stands in for a pooler. It refuses so many connections with this SQLSTATE, and passes later ones on. */
  async function refusingPooler(code: string, refusals: number) {
    const fields = Buffer.from(`SFATAL\0C${code}\0Mmax clients reached\0\0`);
    const refusal = Buffer.concat([Buffer.from([0x45, 0, 0, 0, fields.length + 4]), fields]);
    const seen = { connections: 0 };
    const server = createServer((socket) => {
      socket.on('error', () => {});
      if (++seen.connections <= refusals) socket.once('data', () => socket.end(refusal));
      else socket.pipe(connect(Number(new URL(postgres.url).port), '127.0.0.1')).pipe(socket);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const pool = createPool(`postgres://postgres@127.0.0.1:${(server.address() as AddressInfo).port}/postgres`);
    return { seen, open: (timeoutMs: number) => postgresStore(pool, { table: uniqueName(), timeoutMs }) };
  }

  test("a pooler's refusal to connect is retried whatever its code, and quoted if it lasts", async () => {
    expect(await (await refusingPooler('XX000', 2)).open(20_000).list()).toEqual([]);
    await expect((await refusingPooler('XX000', Infinity)).open(1000).list()).rejects.toMatchObject({
      code: 'STORE_UNAVAILABLE',
      serverText: 'max clients reached',
    });
  });

  test('a wrong password is tried only once', async () => {
    const { seen, open } = await refusingPooler('28P01', Infinity);
    await expect(open(20_000).list()).rejects.toThrow('28P01');
    expect(seen.connections).toBe(1);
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
