// Pools that only list tools, in a process of their own.
import assert from 'node:assert/strict';
import { McpPool, memoryStore, type Next } from '@hopwise/mcp-client';
import { freePort } from '@hopwise/testkit/http';
import { answerParent } from '@hopwise/testkit/worker';
import { costOf, heapBytes } from './measure.ts';

export interface SecondListing {
  requests: number;
  ms: number;
}

const [origin = ''] = process.argv.slice(2);

answerParent({
  async secondListing(loggedOut: number): Promise<SecondListing> {
    let requests = 0;
    const counting: Next = (url, init) => {
      requests++;
      return fetch(url, init);
    };
    const needsLogin = { url: `${origin}/locked`, oauth: true, fetch: counting };
    const servers = {
      ...Object.fromEntries(Array.from({ length: loggedOut }, (_, index) => [`server-${index}`, needsLogin])),
      dead: { url: `http://127.0.0.1:${await freePort()}/mcp`, fetch: counting },
    };
    await using pool = new McpPool({ servers, store: memoryStore() });
    await pool.user('ada').tools();

    const before = requests;
    const { wallUs } = await costOf(1, 1, async () => {
      assert.equal((await pool.user('ada').tools()).problems.length, loggedOut + 1);
    });
    return { requests: requests - before, ms: wallUs / 1000 };
  },

  async heapWithLargeLists(users: number): Promise<number> {
    const pool = new McpPool({
      servers: (userId) => ({ large: { url: `${origin}/large`, headers: { authorization: `Bearer key-${userId}` } } }),
      idleMs: Infinity,
    });
    await costOf(users, 8, async (user) => assert.deepEqual((await pool.user(String(user)).tools()).problems, []));
    const bytes = await heapBytes();
    await pool.close();
    return bytes;
  },
});
