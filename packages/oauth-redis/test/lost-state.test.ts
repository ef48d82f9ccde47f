import { cp, rm } from 'node:fs/promises';
import { type RedisStoreOptions, redisStore } from '@hopwise/oauth-redis';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import { deferred, temporaryFile } from '@hopwise/testkit/test-utils';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectServed, startForTest } from '../../oauth/test/replicas.ts';
import { realServers } from '../../oauth/test/support.ts';
import { connect } from './clients.ts';

async function setUp(fields = {}) {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const { auth, url } = await realServers();
  const client = await connect(redis.url);
  const store = redisStore(client);
  await store.write('ada', { ...auth.seed(), ...fields });
  const program = new URL('redis-replica.mjs', import.meta.url);
  const startReplica = (options: RedisStoreOptions = {}) =>
    startForTest(program, [url, redis.url, JSON.stringify(options)]);
  return { redis, client, store, auth, startReplica };
}

describe.runIf(hasRedis('own', 'the tests of a Redis that is behind its clients'))('replicas on one Redis', () => {
  test('keep a login when it restarts from a snapshot that holds a spent token', async () => {
    const { redis, client, store, auth, startReplica } = await setUp();
    const [holder, newcomer] = await Promise.all([startReplica(), startReplica()]);
    await expectServed([holder], ['ada']);
    const [data, backup] = [String((await client.configGet('dir')).dir), await temporaryFile('backup')];
    await cp(data, backup, { recursive: true });
    auth.expireAccessTokens();
    await expectServed([holder], ['ada']);

    await redis.stop();
    await rm(data, { recursive: true });
    await cp(backup, data, { recursive: true });
    await redis.start();
    expect((await store.read('ada'))?.refresh_token).toBe(auth.issued[1]);

    await holder.call('advanceClock', 5000);
    await expectServed([holder], ['ada']);
    await expect.poll(async () => (await store.read('ada'))?.refresh_token).toBe(auth.issued[3]);
    auth.expireAccessTokens();
    await expectServed([newcomer, holder], ['ada']);
    expect([auth.refreshes, auth.reuses]).toEqual([['ada', 'ada'], []]);
  });

  test('do not take the lease of a frozen holder while their token is still good', async () => {
    const { auth, startReplica } = await setUp({ expires_at: Date.now() / 1000 + 3600 });
    const [holder, other] = await Promise.all([startReplica({ leaseMs: 300 }), startReplica()]);
    await expectServed([holder, other], ['ada']);
    const [rotated, reply] = [deferred(), deferred()];
    auth.onToken = async ({ handle }) => {
      handle();
      rotated.resolve();
      await reply.promise;
    };
    await holder.call('advanceClock', 3_600_000);
    const served = expectServed([holder], ['ada']);
    await rotated.promise;
    holder.signal('SIGSTOP');
    reply.resolve();

    // Into the token's last minute. The wait for the lock outlasts the lease.
    await other.call('advanceClock', 3_541_000);
    await expectServed([other], ['ada']);
    holder.signal('SIGCONT');
    await served;
    expect([auth.refreshes, auth.reuses]).toEqual([['ada'], []]);
  });

  test('stop acting as an account within 5 seconds of its logout elsewhere', async () => {
    const { store, auth, startReplica } = await setUp();
    const replica = await startReplica();
    await expectServed([replica], ['ada']);
    await store.delete('ada');
    await replica.call('advanceClock', 5000);
    await expect.poll(() => replica.call('request', ['ada']), { timeout: 3000 }).toEqual(['LOGIN_REQUIRED']);
    await store.write('ada', auth.seed('bob'));
    expect(await replica.call('request', ['ada'])).toEqual(['bob']);
  });
});
