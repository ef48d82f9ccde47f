import { randomUUID } from 'node:crypto';
import { type RedisClient, redisStore } from '@hopwise/oauth-redis';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import { createClient, createCluster } from 'redis';
import { createCluster as createCluster5 } from 'redis-5';
import { beforeAll, describe, vi } from 'vitest';
import { testStore } from '../../oauth/test/store-contract.ts';

describe.runIf(hasRedis('own', 'the tests of Redis Cluster'))('on a cluster of two nodes', () => {
  const clients: Record<number, RedisClient> = {};

  beforeAll(async () => {
    const servers = [await startRedis({ cluster: true }), await startRedis({ cluster: true })];
    const nodes = await Promise.all(servers.map(({ url }) => createClient({ url }).connect()));
    for (const [n, node] of nodes.entries()) {
      await node.clusterAddSlotsRange({ start: n * 8192, end: n * 8192 + 8191 });
      const [, port, busPort] = /:(\d+)@(\d+).*myself/.exec(await node.clusterNodes())!;
      await nodes[0]!.sendCommand(['CLUSTER', 'MEET', '127.0.0.1', port!, busPort!]);
    }
    for (const node of nodes) {
      await vi.waitUntil(async () => (await node.clusterInfo()).includes('cluster_state:ok'), 30_000);
    }
    for (const node of nodes) node.destroy();
    const rootNodes = servers.map(({ url }) => ({ url }));
    const clusters = {
      5: await createCluster5({ rootNodes }).connect(),
      6: await createCluster({ rootNodes }).connect(),
    };
    Object.assign(clients, clusters satisfies typeof clients);
    return async () => {
      for (const cluster of Object.values(clusters)) cluster.destroy();
      for (const server of servers) await server.close();
    };
  });

  for (const version of [5, 6]) {
    testStore(`redisStore on version ${version} of the client`, {
      open() {
        const prefix = randomUUID();
        return [redisStore(clients[version]!, { prefix }), redisStore(clients[version]!, { prefix })];
      },
    });
  }
});
