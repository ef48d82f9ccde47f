import { writeFile } from 'node:fs/promises';
import { fileStore, listLogins } from '@hopwise/mcp-client';
import { fakeClock, temporaryFile } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { CALLBACK, fakeFetch, MCP } from '../../../oauth/test/fixtures/0.1.0/servers.mjs';
import { readFixture } from '../../../oauth/test/released-data.ts';
import { newPool } from './setup.ts';

const { writtenAt, callbacks } = JSON.parse(readFixture('0.2.0', 'expected.json'));

async function setUp(filesUrl = `${MCP}?key=7`) {
  fakeClock({ toFake: ['Date'], now: writtenAt + 1000 });
  const path = await temporaryFile();
  await writeFile(path, readFixture('0.2.0', 'pool.json'));
  const store = fileStore(path);
  const server = (url: string) => ({ url, fetch: fakeFetch, oauth: true });
  const servers = { work: server(MCP), 'my files': server(filesUrl) };
  return { store, pool: newPool({ servers, store, redirectUri: CALLBACK }) };
}

describe('in what a pool of release 0.2.0 stored', () => {
  test("a user's logins are found", async () => {
    const { pool } = await setUp();
    const login = { loggedIn: true, canRefresh: true, scopes: ['read'] };
    expect(await pool.user('ада').status()).toMatchObject([{ login }, { login }]);
  });

  test('a login in progress completes', async () => {
    const user = (await setUp()).pool.user('grace');
    expect(await user.completeLogin(callbacks.pool)).toEqual({ server: 'work', data: '/inbox' });
    expect(await user.status()).toMatchObject([{ login: { loggedIn: true } }, { login: { loggedIn: false } }]);
  });

  test("a logout finds, by the user's list, the login to a server whose URL has changed", async () => {
    const { pool, store } = await setUp('https://moved.example/mcp');
    expect(await listLogins(store)).toHaveLength(2);
    await pool.user('ада').logout();
    expect(await listLogins(store)).toEqual([]);
  });
});
