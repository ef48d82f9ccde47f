import { writeFile } from 'node:fs/promises';
import { fileStore } from '@hopwise/oauth/node';
import { deferred, failureOf, temporaryFile, times } from '@hopwise/testkit/test-utils';
import { expect, test, vi } from 'vitest';
import { fakeInternet, MCP, STALE, TOKEN } from './fake-internet.ts';

const SERVERS = [MCP, 'https://second.example/mcp'];
const expired = (server_url: string) => ({ ...STALE, server_url, expires_at: 1 });

test('of 200 logins in one file that refresh at once, at most 32 are spent and not yet saved', async () => {
  const net = fakeInternet();
  net.routes[SERVERS[1]!] = net.routes[MCP];
  const path = await temporaryFile();
  const users = Array.from({ length: 200 }, (_, n) => ({ serverName: `user-${n}`, url: SERVERS[n % 2]! }));
  await writeFile(path, JSON.stringify(Object.fromEntries(users.map((user) => [user.serverName, expired(user.url)]))));

  const counts = { unsaved: 0, peak: 0 };
  const full = deferred();
  net.routes[TOKEN] = async () => {
    counts.peak = Math.max(counts.peak, ++counts.unsaved);
    if (counts.unsaved === 32) full.resolve();
    return full.promise.then(net.issue);
  };
  const open = () => {
    const store = fileStore(path);
    const write: typeof store.write = async (key, entry, options) => {
      await store.write(key, entry, options);
      if (entry.refresh_token !== STALE.refresh_token) counts.unsaved--;
    };
    return { ...store, write };
  };
  const answers = await Promise.all(users.map((user) => net.connect({ ...user, store: open() }).call()));
  expect([new Set(answers).size, counts]).toEqual([200, { unsaved: 0, peak: 32 }]);
}, 90_000);

test('a refresh waits its turn for longer than timeoutMs, as long as others finish', async () => {
  const net = fakeInternet({ [TOKEN]: () => new Promise((resolve) => setTimeout(() => resolve(net.issue()), 20_000)) });
  await times(100, (n) => net.store.write(`user-${n}`, expired(MCP)));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    const answers = times(100, (n) => net.connect({ serverName: `user-${n}` }).call());
    for (const sent of [28, 56, 84, 100]) {
      await vi.waitFor(() => expect(net.to(TOKEN)).toHaveLength(sent), { interval: 1, timeout: 5000 });
      await vi.advanceTimersByTimeAsync(20_000);
    }
    expect(new Set(await answers).size).toBe(100);
  } finally {
    vi.useRealTimers();
  }
});

test('refreshes behind a token endpoint that stalls fail on time, and those of another server go ahead', async () => {
  const reply = deferred();
  const [otherServer, otherEndpoint] = [SERVERS[1]!, 'https://second.example/token'];
  const net = fakeInternet({ [TOKEN]: () => reply.promise.then(net.issue) });
  Object.assign(net.routes, { [otherServer]: net.routes[MCP], [otherEndpoint]: net.issue });
  await times(40, (n) => net.store.write(`user-${n}`, expired(MCP)));
  const errors = await times(40, (n) => failureOf(net.connect({ serverName: `user-${n}`, timeoutMs: 500 }).call()));
  expect([new Set(errors.map(({ code }) => code)), net.to(TOKEN).length]).toEqual([new Set(['AUTH_UNAVAILABLE']), 28]);

  const other = await net.seed({ ...expired(otherServer), token_endpoint: otherEndpoint }, { url: otherServer });
  expect(await other.call()).toBe('Bearer at-1');
  reply.resolve();
});

test.each([
  ['on an origin of its own', 'https://third.example/mcp'],
  ['behind the same gateway', 'https://mcp.example/third'],
])('when two stalled servers hold every slot, a third %s refreshes all its logins', async (_, url) => {
  const reply = deferred();
  const token_endpoint = 'https://third.example/token';
  const net = fakeInternet({ [TOKEN]: () => reply.promise.then(net.issue) });
  Object.assign(net.routes, { [SERVERS[1]!]: net.routes[MCP], [url]: net.routes[MCP], [token_endpoint]: net.issue });
  const call = async (serverName: string, entry: { server_url: string }) => {
    await net.store.write(serverName, entry);
    return net.connect({ serverName, url: entry.server_url }).call();
  };
  const stalled = times(40, (n) => call(`stalled-${n}`, expired(SERVERS[n % 2]!)));
  await expect.poll(() => net.to(TOKEN)).toHaveLength(32);

  const answers = await times(5, (n) => call(`healthy-${n}`, { ...expired(url), token_endpoint } as never));
  expect([new Set(answers).size, net.to(TOKEN).length]).toEqual([5, 32]);
  reply.resolve();
  await stalled;
});
