import { redisStore } from '@hopwise/oauth-redis';
import { hasRedis, type OwnRedis, startRedis } from '@hopwise/testkit/redis';
import { beforeAll, describe } from 'vitest';
import { ENCRYPTION_KEY } from '../../oauth/test/fixtures/0.1.0/servers.mjs';
import { readFixture, testReleasedData } from '../../oauth/test/released-data.ts';
import { connect } from './clients.ts';

// An encrypted value opens only under its own key, so these tests cannot keep to a random prefix in a shared Redis.
describe.runIf(hasRedis('own', 'the tests of released data'))('in Redis values that release 0.1.0 wrote', () => {
  let redis: OwnRedis;

  beforeAll(async () => {
    redis = await startRedis();
    return () => redis.close();
  });

  describe.each([
    ['plain', {}],
    ['encrypted', { prefix: 'encrypted:', encryptionKey: ENCRYPTION_KEY }],
  ])('%s', (_, options) => {
    testReleasedData(async () => {
      const client = await connect(redis.url);
      await client.flushDb();
      await client.mSet(JSON.parse(readFixture('redis.json')));
      return redisStore(client, options);
    });
  });
});
