import { AsyncLocalStorage } from 'node:async_hooks';
import { getEventListeners } from 'node:events';
import { inspect } from 'node:util';
import { compose } from '@hopwise/core';
import { originHeaders } from '@hopwise/origin-headers';
import { failureOf, never } from '@hopwise/testkit/test-utils';
import { applyMiddlewares, createMiddleware } from '@modelcontextprotocol/sdk/client/middleware.js';
import { HttpResponse, http } from 'msw';
import { setupServer } from 'msw/node';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';

const url = 'https://mcp.example/mcp';
let arrived: Record<string, string>[] = [];
const server = setupServer(
  http.all('*', ({ request }) => {
    arrived.push(Object.fromEntries(request.headers));
    const to = new URL(request.url).searchParams.get('to');
    return to ? HttpResponse.redirect(to, 307) : HttpResponse.text('ok');
  }),
);
beforeAll(() => server.listen({ onUnhandledRequest: 'error' }));
beforeEach(() => void (arrived = []));
afterAll(() => server.close());

const sending = (headers) => originHeaders({ url, headers })(fetch);

test.for([
  ['a record', { 'X-Key': 'k', 'x-none': undefined }],
  ['pairs', [['x-key', 'k']]],
  ['a Headers', new Headers({ 'x-key': 'k' })],
  ['a function', () => ({ 'x-key': 'k', 'x-none': undefined })],
  ['an async function', async () => new Headers({ 'x-key': 'k' })],
  ['a key read from a file that Windows saved', { 'x-key': '\ufeffk\r\n' }],
])('headers may be %s', async ([, headers]) => {
  await sending(headers)(url);
  expect(arrived).toEqual([{ 'x-key': 'k' }]);
});

test('a header that is given twice keeps both values', async () => {
  const next = vi.fn(async (_url, _init) => new Response());
  const headers = [
    ['x-a', '1'],
    ['X-A', '2'],
    ['cookie', 'a=1'],
    ['cookie', 'b=2'],
  ];
  await originHeaders({ url, headers })(next)(url);
  expect([...new Headers(next.mock.calls[0][1].headers)]).toEqual([
    ['cookie', 'a=1; b=2'],
    ['x-a', '1, 2'],
  ]);
});

test.for([{ 'X-Key': 'own' }, { 'x-key': 'own' }, [['X-KEY', 'own']]])("the request's own %j wins", async (headers) => {
  await sending({ 'x-key': 'k' })(url, { headers: headers as HeadersInit });
  expect(arrived).toEqual([{ 'x-key': 'own' }]);
});

test('many requests that wait on one signal add one listener to it, and leave none', async () => {
  const { signal } = new AbortController();
  const send = originHeaders({ url, headers: async () => ({}) })(async () => new Response());
  const requests = Array.from({ length: 50 }, () => send(url, { signal }));
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  await Promise.all(requests);
  expect(getEventListeners(signal, 'abort')).toHaveLength(0);
});

test('a function is asked for each request and each hop on the origin, and for no other', async () => {
  let asked = 0;
  const send = sending(() => ({ 'x-key': `k${++asked}` }));
  await send(url);
  await send(`${url}?to=${encodeURIComponent(`https://other.example/?to=${url}`)}`);
  expect(arrived.map((headers) => headers['x-key'])).toEqual(['k1', 'k2', undefined, 'k3']);
});

test("a function is told of the request, and runs in its caller's context", async () => {
  const user = new AsyncLocalStorage<string>();
  const headers = vi.fn(async (_context) => ({ 'x-user': user.getStore() }));
  const send = sending(headers);
  const { signal } = new AbortController();
  await Promise.all(['ann', 'bo'].map((name) => user.run(name, send, url, { method: 'post', body: '', signal })));
  expect(headers.mock.calls[0][0]).toEqual({ url: new URL(url), method: 'POST', signal });
  expect(new Set(arrived.map((sent) => sent['x-user']))).toEqual(new Set(['ann', 'bo']));
});

test('a header that the request has is never replaced, and the request is not changed', async () => {
  const own = { 'content-type': 'application/json', 'mcp-session-id': 's', authorization: 'Bearer own' };
  const init = Object.freeze({ headers: new Headers(own) });
  await sending({ 'Content-Type': 'x/y', 'Mcp-Session-Id': 'x', Authorization: 'x', 'x-key': 'k' })(url, init);
  expect(arrived).toEqual([{ ...own, 'x-key': 'k' }]);
  expect(Object.fromEntries(init.headers)).toEqual(own);
});

test.for([
  'http://mcp.example/mcp',
  'https://mcp.example:8443/mcp',
  'https://api.mcp.example/mcp',
  'https://mcp.example.evil.example/mcp',
  'https://evil.example/https://mcp.example/mcp',
])('the look-alike %s gets nothing', async (other) => {
  await sending({ 'x-key': 'k', traceparent: '00-1-2-01' })(other);
  expect(arrived).toEqual([{}]);
});

test('another spelling of the origin is the origin', async () => {
  await sending({ 'x-key': 'k' })('https://MCP.example:443/other');
  expect(arrived).toEqual([{ 'x-key': 'k' }]);
});

test('redirect: manual turns off the following, not the headers', async () => {
  const response = await sending({ 'x-key': 'k' })(new Request(`${url}?to=${url}`, { redirect: 'manual' }));
  expect([response.status, arrived]).toEqual([307, [{ 'x-key': 'k' }]]);
});

test("it mixes with the SDK's middleware, both ways round", async () => {
  const ours = originHeaders({ url, headers: { 'x-key': 'k' } });
  const theirs = createMiddleware((next, input, init) =>
    next(input, { ...init, headers: [...new Headers(init?.headers), ['x-sdk', '1']] }),
  );
  await applyMiddlewares(ours, theirs)(fetch)(url);
  await compose(ours, theirs)(fetch)(url);
  expect(arrived).toEqual(Array(2).fill({ 'x-key': 'k', 'x-sdk': '1' }));
});

describe('nothing is sent', () => {
  test('when the function throws', async () => {
    const failure = new Error('vault is sealed');
    await expect(sending(() => Promise.reject(failure))(url)).rejects.toBe(failure);
    expect(arrived).toEqual([]);
  });

  test('when the caller gives up on a function that hangs', async () => {
    const controller = new AbortController();
    const request = sending(never)(url, { signal: controller.signal });
    controller.abort('gave up');
    await expect(request).rejects.toBe('gave up');
    expect(arrived).toEqual([]);
  });

  test.for(['SECRET\r\nx-admin: 1', 'SECRET\0', 'SECRET\x7f', 'SECRET€', Promise.resolve('SECRET')])(
    'for the illegal value %j, which the error does not show',
    async (value) => {
      const headers = { 'x-key': value };
      const error = await failureOf(sending(() => headers)(url));
      expect(error).toMatchObject({ code: 'HEADER_INVALID', message: expect.stringContaining('"x-key"') });
      expect(inspect(error)).not.toContain('SECRET');
      expect(() => sending(headers)).toThrow(error.message);
      expect(arrived).toEqual([]);
    },
  );
});

test.for([[{ 'Authorization: Bearer SECRET': '' }], ['x-key: SECRET'], [['x-key: SECRET']], [Promise.resolve({})]])(
  'the misshapen headers %j are refused and not quoted',
  ([headers]) => {
    const refusal = { code: 'HEADER_INVALID', message: expect.not.stringContaining('SECRET') };
    expect(() => sending(headers)).toThrow(expect.objectContaining(refusal));
  },
);

test.for(['ftp://mcp.example/', 'mcp.example', 'https://me:SECRET@mcp.example/'])('the url %s is refused', (bad) => {
  const refusal = { code: 'CONFIG_INVALID', message: expect.not.stringContaining('SECRET') };
  expect(() => originHeaders({ url: bad, headers: {} })).toThrow(expect.objectContaining(refusal));
});

test.for(['Content-Length', 'transfer-encoding'])('%s, which only fetch can get right, is refused', (name) => {
  const refusal = { code: 'HEADER_INVALID', message: expect.stringContaining(name) };
  expect(() => sending({ [name]: '3' })).toThrow(expect.objectContaining(refusal));
});
