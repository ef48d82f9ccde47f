// A service on a pool, whose users are all logged in, in a process of its own.
import assert from 'node:assert/strict';
import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { McpPool, memoryStore, type Next } from '@hopwise/mcp-client';
import { answerParent } from '@hopwise/testkit/worker';
import { undiciFetch } from '@hopwise/undici-fetch';
import { costOf, heapBytes } from './measure.ts';

export interface Footprint {
  heapBytes: number;
  sockets: number;
}

const [origin = '', ...counts] = process.argv.slice(2);
const [users = 0, serverCount = 0, maxClients] = counts.map(Number);

let sockets = 0;
subscribe('undici:client:connected', (message) => {
  sockets++;
  (message as { socket: Socket }).socket.once('close', () => sockets--);
});

let requests = 0;
const send = undiciFetch();
const fetch: Next = (url, init) => {
  requests++;
  return send(url, init);
};

const store = memoryStore();
const names = Array.from({ length: serverCount }, (_, index) => `server-${index}`);
const servers = Object.fromEntries(names.map((name) => [name, { url: `${origin}/${name}`, oauth: true, fetch }]));
const pool = new McpPool({ servers, store, maxClients });

// All logins are stored first, in their final form, so that the store does not grow while the heap is watched.
for (let user = 0; user < users; user++) {
  for (const name of names) {
    const login = { version: 1, server_url: `${origin}/${name}`, access_token: `token-${user}-${name}` };
    await store.write(`user:${user}:configured:${name}`, login);
  }
}

let turn = 0;

/** One turn of an agent, for the next user in a circle. */
async function serveNext(): Promise<void> {
  const { tools, problems } = await pool.user(String(turn++ % users)).tools();
  assert.deepEqual(problems, []);
  await tools[turn % tools.length]!.execute();
}

answerParent({
  serveNext: (count: number) => costOf(count, 8, serveNext),
  footprint: async (): Promise<Footprint> => ({ heapBytes: await heapBytes(), sockets }),
  async requestsInWarmList(): Promise<number> {
    const before = requests;
    const { tools } = await pool.user(String((turn - 1) % users)).tools();
    assert.equal(tools.length, serverCount);
    return requests - before;
  },
});
