import { setTimeout } from 'node:timers/promises';
import { memoryStore, originHeaders } from '@hopwise/mcp-client';
import { deferred, never } from '@hopwise/testkit/test-utils';
import { afterEach, expect, test, vi } from 'vitest';
import { codesOf, listingsAt, logIn, newPool, oauthServer, openServer } from './setup.ts';

afterEach(() => vi.restoreAllMocks());

function skipAhead(ms: number) {
  const now = performance.now() + ms;
  const offset = now - Date.now();
  vi.spyOn(performance, 'now').mockImplementation(() => Date.now() + offset);
}

test('a server that has died is asked once, and then in the background until it is back', async () => {
  const mcp = await openServer({ sessions: false });
  let sent = 0;
  const counting = (url, init) => (sent++, fetch(url, init));
  const user = newPool({ servers: { docs: { url: mcp.url, fetch: counting } }, listTimeoutMs: 1500 }).user('ada');
  await user.tools();
  await mcp.close();
  skipAhead(60_000);
  expect((await user.tools()).problems).toHaveLength(1);
  const before = sent;
  expect((await user.tools()).problems).toMatchObject([{ server: 'docs', error: { server: 'docs' } }]);
  expect(sent).toBe(before);

  const mayAnswer = deferred();
  const back = await openServer({ sessions: false, port: mcp.port, guard: () => mayAnswer.promise });
  skipAhead(5000);
  const during = await Promise.all([user.tools(), user.tools()]);
  expect(during.map(({ problems }) => problems.length)).toEqual([1, 1]);
  mayAnswer.resolve();
  await expect.poll(async () => (await user.tools()).tools).toHaveLength(2);
  expect(listingsAt(back)).toBe(1);
});

test('a user who returns minutes after an outage gets the tools of a server that is not quick', async () => {
  let isDown = true;
  const mcp = await openServer({
    guard: ({ message }, response) =>
      isDown ? response.writeHead(500).end() : message?.method === 'tools/list' && setTimeout(400),
  });
  const pool = newPool({ servers: { docs: { url: mcp.url, maxReplays: 0 } } });
  expect(codesOf(await pool.tools())).toEqual([['docs', 'HTTP_ERROR']]);
  isDown = false;
  skipAhead(240_000);
  expect(codesOf(await pool.tools())).toEqual([]);
});

test('a drain does not wait for a retry', async () => {
  let isHanging = false;
  const mcp = await openServer({ guard: (_, response) => (isHanging ? never() : response.writeHead(500).end()) });
  const pool = newPool({ servers: { docs: { url: mcp.url, maxReplays: 0 } }, listTimeoutMs: 600_000 });
  await pool.tools();
  isHanging = true;
  skipAhead(5000);
  expect(codesOf(await pool.tools())).toEqual([['docs', 'HTTP_ERROR']]);
  await expect(pool.close({ drainMs: 600_000 })).resolves.toBeUndefined();
});

test.for(['never made', 'ended', 'refused'])(
  'a login that was %s costs no second request, and a new one on another replica counts at once',
  async (state) => {
    const { auth, mcp, options } = await oauthServer();
    const shared = { servers: { work: options }, store: memoryStore() };
    const [here, there] = [newPool(shared).user('ada'), newPool(shared).user('ada')];
    if (state !== 'never made') await logIn(here, 'work', auth);
    auth.revokeGrants();
    if (state === 'refused') auth.onToken = () => [400, { error: 'invalid_request' }];
    expect(codesOf(await here.tools())).toEqual([['work', 'LOGIN_REQUIRED']]);
    const sent = () => mcp.requests.length + auth.received.length;
    const before = sent();
    expect(codesOf(await here.tools())).toEqual([['work', 'LOGIN_REQUIRED']]);
    expect(sent()).toBe(before);

    auth.onToken = undefined;
    await logIn(there, 'work', auth);
    expect(codesOf(await here.tools())).toEqual([]);
  },
);

test.for([
  ['fixed', (headers) => ({ headers })],
  ['in a function', (headers) => ({ headers: () => headers })],
  ['in middleware', (headers, url) => ({ middleware: [originHeaders({ url, headers })] })],
] as const)('a wrong key that is %s works as soon as it is corrected', async ([, optionsOf]) => {
  const mcp = await openServer({
    guard: ({ headers }, response) => headers['x-api-key'] !== 'right' && response.writeHead(401).end(),
  });
  let key = 'wrong';
  const servers = () => ({ crm: { url: mcp.url, ...optionsOf({ 'x-api-key': key }, mcp.url) } });
  const user = newPool({ servers }).user('ada');
  expect(codesOf(await user.tools())).toEqual([['crm', 'HTTP_ERROR']]);
  key = 'right';
  expect(codesOf(await user.tools())).toEqual([]);
});

test("one user's problem is not another's", async () => {
  const mcp = await openServer({
    guard: ({ headers }, response) => headers['x-user'] === 'ada' && response.writeHead(500).end(),
  });
  const pool = newPool({ servers: (id) => ({ crm: { url: mcp.url, headers: { 'x-user': id }, maxReplays: 0 } }) });
  expect(codesOf(await pool.user('ada').tools())).toEqual([['crm', 'HTTP_ERROR']]);
  expect(codesOf(await pool.user('bob').tools())).toEqual([]);
});
