// Here, since no package depends on both the pool and a store that encrypts.
import { randomBytes } from 'node:crypto';
import { McpPool, type TokenStore } from '@hopwise/mcp-client';
import { redisStore } from '@hopwise/oauth-redis';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import { autoClose } from '@hopwise/testkit/test-utils';
import { createClient } from 'redis';
import { expect, test } from 'vitest';

test.runIf(hasRedis('own', 'the test of a late key'))(
  "a pool's users log in and out after a key is set late",
  async () => {
    const redis = autoClose(await createClient({ url: autoClose(await startRedis()).url }).connect());
    const auth = autoClose(await startAuthServer());
    const { url } = autoClose(await startMcpServer({ guard: auth.guard }));
    const poolOn = (store: TokenStore) =>
      autoClose(new McpPool({ servers: { work: { url, oauth: true } }, store, redirectUri: 'https://app.example/cb' }));
    const [plain, keyed] = [poolOn(redisStore(redis)), poolOn(redisStore(redis, { encryptionKey: randomBytes(32) }))];
    const logIn = async (pool: McpPool, id: string) =>
      pool.user(id).completeLogin(await auth.approve((await pool.user(id).beginLogin('work')).url, id));

    for (const id of ['ada', 'grace']) await logIn(plain, id);
    expect(await keyed.user('ada').status()).toMatchObject([{ error: { code: 'STORE_UNREADABLE' } }]);
    for (const id of ['new', 'ada']) await logIn(keyed, id);
    await keyed.user('grace').logout();
    const statuses = await Promise.all(['new', 'ada', 'grace'].map((id) => keyed.user(id).status()));
    expect(statuses.map(([status]) => status?.login?.loggedIn)).toEqual([true, true, false]);
  },
);
