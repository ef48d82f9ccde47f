import { postgresStore } from '@hopwise/oauth-postgres';
import { hasPostgres, type OwnPostgres, startPostgres } from '@hopwise/testkit/postgres';
import { startSlowLink } from '@hopwise/testkit/proxies';
import { autoClose } from '@hopwise/testkit/test-utils';
import { beforeAll, describe } from 'vitest';
import { testDatabase } from '../../oauth/test/database-cases.ts';
import { ENCRYPTION_KEY } from '../../oauth/test/fixtures/0.1.0/servers.mjs';
import { readFixture, testReleasedData } from '../../oauth/test/released-data.ts';
import { createPool, uniqueName } from './pools.ts';

describe.runIf(hasPostgres('own', 'the tests of providers on PostgreSQL'))('on PostgreSQL', () => {
  let postgres: OwnPostgres;

  beforeAll(async () => {
    postgres = await startPostgres();
    return () => postgres.close();
  });

  testDatabase(() => {
    const table = uniqueName();
    const select = `SELECT value, expires_at AS expiry FROM ${table} WHERE kind = 'entry' ORDER BY name`;
    return {
      open: async (options) => postgresStore(createPool(postgres.url), { table, ...options }),
      async openSlow(options) {
        const { url } = autoClose(await startSlowLink(postgres.url, { latencyMs: 50 }));
        return postgresStore(createPool(url, { max: 10 }), { table, ...options });
      },
      rows: async () => (await createPool(postgres.url).query(select)).rows,
    };
  });

  describe.each([
    ['plain', {}],
    ['encrypted', { encryptionKey: ENCRYPTION_KEY }],
  ])('in %s rows that release 0.2.0 wrote', (kind, options) => {
    testReleasedData('0.2.0', async (writtenAt) => {
      const [pool, table] = [createPool(postgres.url), uniqueName()];
      const { columns, [kind]: rows } = JSON.parse(readFixture('0.2.0', 'postgres.json'));
      await pool.query(`CREATE TABLE ${table} (${columns}, PRIMARY KEY (id, kind))`);
      await pool.query(`INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`, [
        JSON.stringify(rows),
      ]);
      // The database's clock cannot be set back, so each row gets the time that it had left.
      await pool.query(`UPDATE ${table} SET expires_at = expires_at + (now() - $1)`, [new Date(writtenAt)]);
      return postgresStore(pool, { table, ...options });
    });
  });
});
