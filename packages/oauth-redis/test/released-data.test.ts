import { redisStore } from '@hopwise/oauth-redis';
import { hasRedis, type OwnRedis, startRedis } from '@hopwise/testkit/redis';
import { beforeAll, describe } from 'vitest';
import { ENCRYPTION_KEY } from '../../oauth/test/fixtures/0.1.0/servers.mjs';
import { RELEASES, readFixture, testReleasedData } from '../../oauth/test/released-data.ts';
import { connect } from './clients.ts';

// An encrypted value opens only under its own key, so these tests cannot keep to a random prefix in a shared Redis.
describe.runIf(hasRedis('own', 'the tests of released data'))('in Redis values that a release wrote', () => {
  let redis: OwnRedis;

  beforeAll(async () => {
    redis = await startRedis();
    return () => redis.close();
  });

  describe.each(
    RELEASES.flatMap((release): [string, string, object][] => [
      [release, 'plain', {}],
      [release, 'encrypted', { prefix: 'encrypted:', encryptionKey: ENCRYPTION_KEY }],
    ]),
  )('%s, %s', (release, _, options) => {
    testReleasedData(release, async () => {
      const client = await connect(redis.url);
      await client.flushDb();
      await client.mSet(JSON.parse(readFixture(release, 'redis.json')));
      return redisStore(client, options);
    });
  });
});
