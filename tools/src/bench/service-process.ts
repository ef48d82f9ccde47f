// A service with a client for each user, in a process of its own.
import { createHook } from 'node:async_hooks';
import { setTimeout } from 'node:timers/promises';
import { fileStore, McpClient, memoryStore, OAuthTokenProvider, type TokenStore } from '@hopwise/mcp-client';
import { redisStore } from '@hopwise/oauth-redis';
import type { SeededLogin } from '@hopwise/testkit/auth-server';
import { answerParent } from '@hopwise/testkit/worker';
import { createClient } from 'redis';
import { type Cost, costOf, heapBytes } from './measure.ts';

export interface Idle {
  bytesEach: number;
  /** Sockets and timers, with those that do not keep a process alive. */
  handles: number;
}

/** The sockets, which all clients share, are closed within the time in the server's `Keep-Alive` header. */
const KEEP_ALIVE_MS = 5000;

/** Opens the store at a Redis URL or a file's path, or else one in memory. */
async function openStore(location?: string): Promise<TokenStore> {
  if (location?.startsWith('redis:')) return redisStore(await createClient({ url: location }).connect());
  return location ? fileStore(location) : memoryStore();
}

const [url = '', storeLocation] = process.argv.slice(2);
const base = await openStore(storeLocation);
let storeReads = 0;
const store: TokenStore = Object.create(base, { read: { value: (key: string) => (storeReads++, base.read(key)) } });

const clients: McpClient[] = [];
function call(user: number): Promise<unknown> {
  clients[user] ??= new McpClient({
    url,
    serverName: `user-${user}`,
    oauth: { store },
    headers: () => ({ 'x-a': 'b' }),
    fetch,
  });
  return clients[user].callTool('small');
}

/** Has every user's login in use, and then refreshes them all at once. It sends the MCP server nothing. */
async function refreshAll(users: number): Promise<Cost> {
  const providers = Array.from(
    { length: users },
    (_, user) => new OAuthTokenProvider({ url, serverName: `user-${user}`, store }),
  );
  await costOf(users, 16, (user) => providers[user]!.token());
  return costOf(users, users, (user) => providers[user]!.onUnauthorized());
}

async function idle(users: number): Promise<Idle> {
  const handles = new Set<number>();
  createHook({
    init: (id, type) => /^(Timeout|TCPWRAP)$/.test(type) && handles.add(id),
    destroy: (id) => handles.delete(id),
  }).enable();
  // The first half pays for compiling the code, and the second half is measured.
  const settle = async (first: number): Promise<number> => {
    await costOf(users / 2, 16, (index) => call(first + index));
    await setTimeout(KEEP_ALIVE_MS);
    return heapBytes();
  };
  const [before, after] = [await settle(0), await settle(users / 2)];
  await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
  return { bytesEach: (after - before) / (users / 2), handles: handles.size };
}

answerParent({
  logIn: (logins: SeededLogin[]) => costOf(logins.length, 64, (user) => store.write(`user-${user}`, logins[user]!)),
  callAs: (users: number, atOnce = 16) => costOf(users, atOnce, call),
  refreshAll,
  peakBytes: () => process.resourceUsage().maxRSS * 1024,
  storeReads: () => storeReads,
  idle,
});
