import { getEventListeners } from 'node:events';
import { compose } from '@hopwise/core';
import { memoryStore, oauth } from '@hopwise/oauth';
import { originHeaders } from '@hopwise/origin-headers';
import { listenAndRecord } from '@hopwise/testkit/http';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import {
  challenge,
  fakeInternet,
  MCP,
  mswInternet,
  RESOURCE_METADATA,
  redirect,
  STALE,
  TOKEN,
} from './fake-internet.ts';
import { client } from './support.ts';

const GOOD = { ...STALE, access_token: 'at-0' };

test.each(['https://other.example/mcp', 'https://mcp.example:8443/mcp', 'http://mcp.example/mcp'])(
  '%s gets no token, and its 401 is its own affair',
  async (url) => {
    const net = mswInternet({ [url]: challenge() });
    const { send } = await net.seed(GOOD, { login: net.person });
    expect((await send(url, { headers: { authorization: 'theirs' } })).status).toBe(401);
    expect(net.sent).toMatchObject([{ url, headers: { authorization: 'theirs' } }]);
  },
);

test('the token follows a redirect on its origin, and not off it', async () => {
  await using other = await listenAndRecord((_, response) => response.end('arrived'));
  await using server = await listenAndRecord(({ path }, response) =>
    response.writeHead(307, { location: path === '/mcp' ? '/mcp/' : other.origin }).end(),
  );
  const store = memoryStore();
  await store.write('work', GOOD);
  expect(await client({ url: `${server.origin}/mcp`, store }).call()).toBe('arrived');
  const seen = [...server.received, ...other.received].map(({ headers }) => headers.authorization);
  expect(seen).toEqual(['Bearer at-0', 'Bearer at-0', undefined]);
});

test("under the README's example, a session id does not follow a redirect to another origin", async () => {
  const other = 'https://other.example/mcp';
  const net = mswInternet({ [MCP]: redirect(307, other), [other]: {} });
  const { provider } = await net.seed(GOOD);
  const send = compose(oauth(provider), originHeaders({ url: MCP, headers: { 'x-tenant': 'acme' } }))(net.fetch);
  await send(MCP, { method: 'POST', headers: { 'mcp-session-id': 's1' } });
  expect(net.sent.map(({ headers }) => headers['mcp-session-id'])).toEqual(['s1', undefined]);
});

test('a 401 after a 303 does not send the POST again', async () => {
  const result = 'https://mcp.example/result';
  const net = mswInternet();
  Object.assign(net.routes, { [result]: net.routes[MCP], [MCP]: redirect(303, result) });
  expect(await (await net.seed()).call()).toBe('Bearer at-1');
  expect(net.sent.map(({ url }) => url)).toEqual([MCP, result, TOKEN, result]);
});

test('a leftover Authorization never wins, in either order, and the arguments stay as they were', async () => {
  const net = mswInternet();
  const ours = oauth((await net.seed(GOOD)).provider);
  const theirs = originHeaders({ url: MCP, headers: { AUTHORIZATION: 'Bearer leftover' } });
  const init = Object.freeze({ headers: Object.freeze({ Authorization: 'Bearer leftover' }) });
  for (const stack of [compose(ours, theirs), compose(theirs, ours)]) {
    expect(await (await stack(net.fetch)(MCP, init)).text()).toBe('Bearer at-0');
  }
});

test("OAuth requests carry neither the token nor the request's headers, only what `fetch` adds", async () => {
  const net = mswInternet();
  const gateway = originHeaders({ url: MCP, headers: { 'x-gateway': 'g' } })(net.fetch);
  const { call } = await net.seed({ access_token: 'stale' }, { login: net.person, fetch: gateway });
  await call({ headers: { 'x-call': 'c' } });
  const oauthRequests = net.sent.filter(({ url }) => url !== MCP);
  expect(oauthRequests.filter(({ headers }) => headers['x-gateway']).map(({ url }) => url)).toEqual([
    RESOURCE_METADATA,
  ]);
  expect(oauthRequests.filter(({ headers }) => headers.authorization ?? headers['x-call'])).toEqual([]);
});

test('a Request is replayed with its body', async () => {
  const net = mswInternet();
  const bodies: string[] = [];
  const send = oauth((await net.seed()).provider)(async (url, init) => {
    bodies.push(await new Response(init?.body).text());
    return net.fetch(url, init);
  });
  expect((await send(new Request(MCP, { method: 'POST', body: 'hello' }))).status).toBe(200);
  expect(bodies).toEqual(['hello', 'hello']);
});

test('a stream is not replayed: its sender gets the 401, and the next attempt works', async () => {
  const net = mswInternet();
  const { send } = await net.seed();
  const streaming = { method: 'POST', duplex: 'half' };
  const post = async () => (await send(MCP, { ...streaming, body: new Blob(['x']).stream() })).status;
  expect([await post(), await post(), net.to(MCP).length]).toEqual([401, 200, 2]);
});

test('nothing is sent for a caller who has given up, or after close()', async () => {
  const net = mswInternet();
  const { call, provider } = await net.seed();
  expect(await failureOf(call({ signal: AbortSignal.abort('enough') }))).toBe('enough');
  await provider[Symbol.asyncDispose]();
  expect([(await failureOf(call())).code, net.sent]).toEqual(['CLOSED', []]);
});

test("no listener is left on the caller's signal", async () => {
  // The platform's fetch leaves listeners of its own.
  const net = fakeInternet();
  const { signal } = new AbortController();
  await (await net.seed({ access_token: 'stale' }, { login: net.person })).call({ signal });
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('an onEvent that throws affects nothing', async () => {
  const { call } = await mswInternet().seed(STALE, { onEvent: () => Promise.reject(new Error('oops')) });
  expect(await call()).toBe('Bearer at-1');
});
