import { randomUUID } from 'node:crypto';
import { redisStore } from '@hopwise/oauth-redis';
import { startSlowLink } from '@hopwise/testkit/proxies';
import { hasRedis, type OwnRedis, startRedis } from '@hopwise/testkit/redis';
import { autoClose } from '@hopwise/testkit/test-utils';
import { beforeAll, describe } from 'vitest';
import { testDatabase } from '../../oauth/test/database-cases.ts';
import { connect } from './clients.ts';

describe.runIf(hasRedis('own', 'the tests of providers on Redis'))('on Redis', () => {
  let redis: OwnRedis;

  beforeAll(async () => {
    redis = await startRedis();
    return () => redis.close();
  });

  testDatabase(() => {
    const prefix = `${randomUUID()}:`;
    return {
      open: async (options) => redisStore(await connect(redis.url), { prefix, ...options }),
      async openSlow(options) {
        // Commands are pipelined, so latency alone makes no queue.
        const { url } = autoClose(await startSlowLink(redis.url, { latencyMs: 50, bytesPerSecond: 150_000 }));
        return redisStore(await connect(url), { prefix, ...options });
      },
      async rows() {
        const client = await connect(redis.url);
        const keys = (await client.keys(`${prefix}*:entry`)).toSorted();
        return Promise.all(
          keys.map(async (key) => ({ value: String(await client.get(key)), expiry: await client.pExpireTime(key) })),
        );
      },
    };
  });
});
