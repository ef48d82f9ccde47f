import { randomUUID } from 'node:crypto';
import { redisStore } from '@hopwise/oauth-redis';
import { hasRedis, startRedis } from '@hopwise/testkit/redis';
import { createClient, createCluster, type RedisClusterType } from 'redis';
import { beforeAll, describe, vi } from 'vitest';
import { testStore } from '../../oauth/test/store-contract.ts';

describe.runIf(hasRedis('own', 'the tests of Redis Cluster'))('on a cluster of two nodes', () => {
  let cluster: RedisClusterType;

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
    cluster = await createCluster({ rootNodes: servers.map(({ url }) => ({ url })) }).connect();
    return async () => {
      cluster.destroy();
      for (const server of servers) await server.close();
    };
  });

  testStore('redisStore', {
    open() {
      const prefix = randomUUID();
      return [redisStore(cluster, { prefix }), redisStore(cluster, { prefix })];
    },
  });
});
