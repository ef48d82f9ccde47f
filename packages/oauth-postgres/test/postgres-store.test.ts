import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { inspect } from 'node:util';
import { listLogins } from '@hopwise/oauth';
import { type PostgresPool, type PostgresStoreOptions, postgresStore } from '@hopwise/oauth-postgres';
import { findPostgres, hasPostgres, type SharedPostgres } from '@hopwise/testkit/postgres';
import { deferred, failureOf, fakeClock, times } from '@hopwise/testkit/test-utils';
import pg from 'pg';
import { beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectLocked, lockWithoutRenewal, testStore } from '../../oauth/test/store-contract.ts';
import { createPool, uniqueName } from './pools.ts';

const encryptionKey = randomBytes(32);

describe.runIf(hasPostgres('any', 'the tests of postgresStore'))('on PostgreSQL', () => {
  let postgres: SharedPostgres;
  let admin: pg.Pool;
  let table: string;

  beforeAll(async () => {
    postgres = await findPostgres();
    admin = new pg.Pool({ connectionString: postgres.url });
    return () => admin.end().finally(() => postgres.close());
  });

  beforeEach(() => {
    table = uniqueName();
    return () => admin.query(`DROP TABLE IF EXISTS ${table}`);
  });

  const open = (options?: PostgresStoreOptions, pool?: pg.PoolConfig) =>
    postgresStore(createPool(postgres.url, pool), { table, ...options });
  const select = async (columns: string) => (await admin.query(`SELECT ${columns} FROM ${table} ORDER BY 1`)).rows;

  for (const [name, options] of Object.entries({ postgresStore: {}, 'with encryption': { encryptionKey } })) {
    testStore(name, {
      open: () => [open(options), open(options)],
      lockAndStall: (_, key) => lockWithoutRenewal(open({ ...options, leaseMs: 200 }), key),
    });
  }

  describe('the table', () => {
    test('holds one versioned row for each entry, and a released lock leaves none', async () => {
      const store = open();
      const lock = await store.lock('work:ada');
      await store.write('work:ada', { n: 1 }, { lock });
      await lock.release();
      expect(await select('*')).toEqual([
        {
          id: createHash('sha256').update('work:ada').digest(),
          kind: 'entry',
          name: 'work:ada',
          value: '{"version":1,"entry":{"n":1}}',
          expires_at: null,
          left_ms: null,
          checked_at: null,
        },
      ]);
    });

    test('is created once by replicas that all start at once', async () => {
      const stores = Array.from({ length: 8 }, () => open());
      await Promise.all(stores.map((store, n) => store.write(`user-${n}`, {})));
      const indexes = await admin.query('SELECT FROM pg_indexes WHERE tablename = $1', [table]);
      expect([(await select('name')).length, indexes.rowCount]).toEqual([8, 2]);
    });

    test('is the one that the manual tells an operator to create', async () => {
      const manual = await readFile(new URL('../../../FORMATS.md', import.meta.url), 'utf8');
      const shape = async () =>
        (
          await admin.query(
            `SELECT concat_ws(' ', column_name, data_type, is_nullable) FROM information_schema.columns
             WHERE table_name = $1 UNION SELECT indexdef FROM pg_indexes WHERE tablename = $1 ORDER BY 1`,
            [table],
          )
        ).rows;
      await admin.query(/```sql(.*?)```/s.exec(manual)![1]!.replaceAll('hopwise_tokens', table));
      const documented = await shape();
      await admin.query(`DROP TABLE ${table}`);
      await open().list();
      expect([await shape(), documented.length]).toEqual([documented, 9]);
    });

    test('can be in a schema, and have a name that is a keyword', async () => {
      const schema = uniqueName();
      const store = open({ table: `${schema}.User` });
      await expect(store.list()).rejects.toThrow('Create that schema first.');
      await admin.query(`CREATE SCHEMA ${schema}`);
      onTestFinished(async () => {
        await admin.query(`DROP SCHEMA ${schema} CASCADE`);
      });
      await store.write('ada', {});
      expect((await admin.query(`SELECT name FROM ${schema}."User"`)).rows).toEqual([{ name: 'ada' }]);
    });

    test("is left alone if it is another program's", async () => {
      await admin.query(`CREATE TABLE ${table} AS SELECT 1 AS n`);
      await expect(open().write('ada', {})).rejects.toThrow('Give the store a table of its own.');
      expect(await select('*')).toEqual([{ n: 1 }]);
    });

    test('loses its expired rows after a write, however many they are', async () => {
      await open().list();
      await admin.query(`
        INSERT INTO ${table} (id, kind, name, value, expires_at)
        SELECT int4send(n), CASE WHEN n % 2 = 0 THEN 'entry' ELSE 'lease' END, 'old', '{}', now() - interval '1 second'
        FROM generate_series(1, 2500) AS n`);
      const store = open();
      await store.write('pending', {}, { ttlMs: 600_000 });
      await expect.poll(() => select('name')).toEqual([{ name: 'pending' }]);

      await admin.query(`UPDATE ${table} SET expires_at = now()`);
      const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 61_000);
      await store.write('ada', {}).finally(() => now.mockRestore());
      await expect.poll(() => select('name')).toEqual([{ name: 'ada' }]);
    });
  });

  describe('a lease', () => {
    test('is renewed for as long as it is held', async () => {
      const lock = await open({ leaseMs: 1000 }).lock('ada');
      await expectLocked(open(), 'ada', 1500);
      await lock.release();
    });

    test('is not restored by a renewal that is still waiting for a connection at its release', async () => {
      const pool = createPool(postgres.url);
      const lock = await postgresStore(pool, { table, leaseMs: 200 }).lock('ada');
      const [isRenewing, resume] = [deferred(), deferred()];
      vi.spyOn(pool as PostgresPool, 'connect').mockImplementationOnce(async () => {
        isRenewing.resolve();
        await resume.promise;
        return pool.connect();
      });
      await isRenewing.promise;
      const released = lock.release();
      await pool.query('SELECT pg_sleep(0.05)');
      resume.resolve();
      await released;
      await pool.end();
      expect(await select('kind')).toEqual([]);
    });

    test.each(['-', '+'])("neither lapses nor sticks when the database's clock jumps (%s1 hour)", async (sign) => {
      const lock = await lockWithoutRenewal(open({ leaseMs: 1200 }), 'ada');
      await admin.query(`UPDATE ${table} SET checked_at = checked_at ${sign} interval '1 hour'`);
      await expectLocked(open(), 'ada', 50);
      await (await open().lock('ada')).release();
      await lock.release();
    });
  });

  test('concurrent changes all succeed where transactions are serializable by default', async () => {
    const stores = [1, 2, 3].map(() => open({}, { options: '-c default_transaction_isolation=serializable' }));
    const increment = async (store) => {
      const lock = await store.lock('count');
      await store.write('count', { n: ((await store.read('count'))?.n ?? 0) + 1 }, { lock });
      await lock.release();
    };
    await Promise.all([...stores, ...stores, ...stores, ...stores].map(increment));
    expect(await open().read('count')).toEqual({ n: 12 });
  });

  test("an entry opens under no other key or name, and affects no other's listing", async () => {
    const store = open({ encryptionKey });
    for (const name of ['ada', 'eve']) await store.write(name, { refresh_token: 'SECRET' });
    await admin.query(`UPDATE ${table} SET value = (SELECT value FROM ${table} WHERE name = 'ada')`);
    const before = await select('name, value');
    expect(inspect(before)).not.toContain('SECRET');

    const unreadable = { code: 'STORE_UNREADABLE', option: 'encryptionKey' };
    await expect(store.read('eve')).rejects.toMatchObject(unreadable);
    await expect(open({ encryptionKey: randomBytes(32) }).write('ada', {})).rejects.toMatchObject(unreadable);
    await expect(open().delete('ada')).rejects.toMatchObject(unreadable);
    expect(await select('name, value')).toEqual(before);
    const logins = (await listLogins(store)).map(({ serverName, loggedIn }) => [serverName, loggedIn]);
    expect(Object.fromEntries(logins)).toEqual({ ada: true, eve: false });
  });

  test('an encrypted entry still opens after its table is renamed', async () => {
    const oldName = uniqueName();
    await open({ encryptionKey, table: oldName }).write('ada', { n: 1 });
    await admin.query(`ALTER TABLE ${oldName} RENAME TO ${table}`);
    expect(await open({ encryptionKey }).read('ada')).toEqual({ n: 1 });
  });

  test('an error of the database never quotes an entry', async () => {
    const store = open();
    await store.list();
    await admin.query(`ALTER TABLE ${table} ALTER value TYPE integer USING 0`);
    const error = await failureOf(store.write('ada', { refresh_token: 'SECRET' }));
    expect(error).toMatchObject({ code: 'STORE_UNAVAILABLE', problem: expect.stringContaining('22P02') });
    expect(inspect(error, { showHidden: true })).not.toContain('SECRET');
  });

  test('a statement that hangs fails in time, and gives its connection up', async () => {
    const store = open({ timeoutMs: 1000 }, { max: 1 });
    await store.write('ada', { n: 1 });
    const blocker = await admin.connect();
    await blocker.query(`BEGIN; SELECT FROM ${table} FOR UPDATE`);
    try {
      await expect(store.write('ada', { n: 2 })).rejects.toThrow('no answer in 1 second');
      expect(await store.read('ada')).toEqual({ n: 1 });
    } finally {
      blocker.release(true);
    }
  });

  test('a statement that got no connection in time does not run late', async () => {
    const pool = createPool(postgres.url, { max: 1 });
    const busy = await pool.connect();
    await expect(postgresStore(pool, { table, timeoutMs: 50 }).list()).rejects.toMatchObject({
      code: 'STORE_UNAVAILABLE',
    });
    busy.release();
    expect((await pool.query('SELECT to_regclass($1) AS found', [table])).rows).toEqual([{ found: null }]);
  });
});

test.each<[PostgresStoreOptions, string]>([
  [{ table: '' }, '"table"'],
  [{ table: 'a.b.c' }, '"table"'],
  [{ table: 'with "quotes"' }, '"table"'],
  [{ table: 't'.repeat(64) }, '"table"'],
  [{ encryptionKey: 'SECRET' }, '"encryptionKey"'],
  [{ encryption_key: 'SECRET' } as never, '"encryption_key"'],
  [{ leaseMs: 0 }, '"leaseMs"'],
])('a bad option is rejected by name, and not quoted (%#)', (options, name) => {
  const message = expect.stringMatching(`^${name}(?!.*SECRET)`);
  expect(() => postgresStore(new pg.Pool(), options)).toThrow(
    expect.objectContaining({ code: 'CONFIG_INVALID', message }),
  );
});

test.each([new pg.Client(), 'postgres://127.0.0.1/app', undefined])('only a pool is accepted (%#)', (pool) => {
  expect(() => postgresStore(pool as never)).toThrow('needs a pool of the "pg" package');
});

describe('a burst of reads', () => {
  /** A pool of one connection, on a fake clock, whose statements each take `ms`. */
  function slowPool(ms: number): PostgresPool {
    fakeClock();
    const query = () => new Promise((resolve) => setTimeout(resolve, ms, { rows: [] }));
    let free: Promise<unknown> = Promise.resolve();
    async function connect() {
      const [previous, released] = [free, deferred()];
      free = released.promise;
      await previous;
      return { query, release: released.resolve, on() {}, off() {} };
    }
    return Object.assign(new pg.Pool(), { connect });
  }

  async function outcomesAfter(pool: PostgresPool, ms: number) {
    const store = postgresStore(pool);
    const outcomes: string[] = [];
    void times(1000, async () =>
      outcomes.push(
        await store.read('ada').then(
          () => 'read',
          (error) => error.code,
        ),
      ),
    );
    await vi.advanceTimersByTimeAsync(ms);
    return outcomes;
  }

  test('succeeds though it takes longer than timeoutMs, and leaves no timer', async () => {
    expect(await outcomesAfter(slowPool(100), 100_000)).toEqual(Array(1000).fill('read'));
    expect(vi.getTimerCount()).toBe(0);
  });

  test('fails on a database that does not answer, in at most twice timeoutMs', async () => {
    expect(await outcomesAfter(slowPool(600_000), 10_000)).toEqual(Array(1000).fill('STORE_UNAVAILABLE'));
  });
});

test('a pool that has ended is reported', async () => {
  const pool = new pg.Pool();
  await pool.end();
  await expect(postgresStore(pool).read('ada')).rejects.toThrow('Cannot use a pool after calling end');
});
