import { inspect } from 'node:util';
import { listenAndRecord } from '@hopwise/testkit/http';
import { PROXIED_HOST, startProxy, startTlsFront } from '@hopwise/testkit/proxies';
import { failureOf } from '@hopwise/testkit/test-utils';
import { undiciFetch } from '@hopwise/undici-fetch';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { listenRaw } from './servers.ts';

const server = await listenAndRecord((_, response) => response.end('ok'));
const tls = await startTlsFront(server.port);
afterAll(() => Promise.all([server.close(), tls.close()]));

const [plainUrl, tlsUrl] = [server, tls].map(({ origin }) => origin.replace('127.0.0.1', PROXIED_HOST));
const lookup = (_, { all }, callback) => callback(null, all ? [{ address: '127.0.0.1', family: 4 }] : '127.0.0.1', 4);

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^(https?|no)_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  server.received.length = 0;
});
afterEach(() => vi.unstubAllEnvs());

test.for([
  [{ HTTPS_PROXY: 'PROXY' }, [tls.port]],
  [{ https_proxy: 'PROXY' }, [tls.port]],
  [{ https_proxy: '', HTTPS_PROXY: 'PROXY' }, [tls.port]],
  [{ HTTP_PROXY: 'PROXY' }, [tls.port], [server.port]],
  [{ HTTP_PROXY: 'PROXY', NO_PROXY: PROXIED_HOST }, []],
  [{ HTTP_PROXY: 'PROXY', NO_PROXY: 'other.test' }, [tls.port], [server.port]],
] as const)('heeds %j, and tunnels only https', async ([variables, tunnelled, forwarded = []]) => {
  await using proxy = await startProxy();
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value.replace('PROXY', proxy.origin));
  const send = undiciFetch({ tls: { ca: tls.ca }, lookup });
  for (const url of [plainUrl, tlsUrl]) expect(await (await send(url)).text()).toBe('ok');
  expect([[...proxy.tunnelled], [...proxy.forwarded]]).toEqual([tunnelled, forwarded]);
});

test.for(['127.0.0.1', 'localhost', 'app.localhost'])('%s never goes through a proxy', async (host) => {
  await using proxy = await listenRaw((socket) => socket.destroy());
  vi.stubEnv('HTTP_PROXY', proxy.origin);
  expect((await undiciFetch({ lookup })(`http://${host}:${server.port}`)).status).toBe(200);
  expect(proxy.sockets).toEqual([]);
});

test("a proxy's 407 to plain http is a request that did not run", async () => {
  const reply = 'HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 4\r\n\r\nWho?';
  await using proxy = await listenRaw((socket) => socket.once('data', () => socket.end(reply)));
  vi.stubEnv('HTTP_PROXY', proxy.origin);
  const error = await failureOf(undiciFetch()(plainUrl, { method: 'POST', body: 'once' }));
  expect(error).toMatchObject({ sent: false, cause: { message: expect.stringContaining('407') } });
});

test("the proxy's password does not reach the server", async () => {
  await using proxy = await startProxy();
  vi.stubEnv('HTTPS_PROXY', proxy.origin.replace('//', '//user:secret@'));
  await undiciFetch({ tls: { ca: tls.ca } })(tlsUrl);
  expect(server.received[0]?.headers).not.toHaveProperty('proxy-authorization');
});

test.for([
  ['answers 407', 'HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n', '407'],
  ['closes the connection', '', 'closed'],
] as const)('a request was not sent if the proxy %s', async ([, reply, reason]) => {
  await using proxy = await listenRaw((socket) => socket.once('data', () => socket.end(reply)));
  vi.stubEnv('HTTPS_PROXY', proxy.origin.replace('//', '//user:secret@'));
  const error = await failureOf(undiciFetch()(tlsUrl, { method: 'POST', body: 'once' }));
  expect(error).toMatchObject({ name: 'TypeError', sent: false });
  expect(inspect(error, { depth: 9 })).toContain(reason);
  expect(inspect(error, { depth: 9 })).not.toContain('secret');
  expect(proxy.sockets).toHaveLength(1);
});

test.for(['http://user:secret@', 'user:secret@127.0.0.1:8080'])(
  'the proxy URL %s is invalid, and is not quoted',
  async (url) => {
    vi.stubEnv('HTTPS_PROXY', url);
    const error = await failureOf(Promise.resolve({}).then(undiciFetch));
    expect(error).toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringContaining('HTTPS_PROXY') });
    expect(inspect(error)).not.toContain('secret');
  },
);

test.for(['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'])(
  'public addresses cannot be promised when %s is set',
  (name) => {
    vi.stubEnv(name, server.origin);
    const expected = expect.objectContaining({ code: 'CONFIG_INVALID', option: 'proxyEnforcesAddresses' });
    expect(() => undiciFetch({ addresses: 'public' })).toThrow(expected);
  },
);

test('a proxy that enforces public addresses is trusted, and connections that bypass it are still checked', async () => {
  await using proxy = await startProxy();
  vi.stubEnv('HTTPS_PROXY', proxy.origin);
  const send = undiciFetch({ addresses: 'public', proxyEnforcesAddresses: true, tls: { ca: tls.ca }, lookup });
  expect((await send(tlsUrl)).status).toBe(200);
  for (const url of [plainUrl, tls.origin])
    expect((await failureOf(send(url))).cause.code).toBe('ERR_ADDRESS_NOT_PUBLIC');
  vi.stubEnv('NO_PROXY', PROXIED_HOST);
  expect((await failureOf(send(tlsUrl))).cause.code).toBe('ERR_ADDRESS_NOT_PUBLIC');
  expect(server.received).toHaveLength(1);
});

test('a CONNECT that is never answered is given up, as a request that did not run', async () => {
  await using proxy = await listenRaw((socket) => socket.resume());
  vi.stubEnv('HTTPS_PROXY', proxy.origin);
  const error = await failureOf(undiciFetch()(tlsUrl, { method: 'POST', body: 'once' }));
  expect(error).toMatchObject({ sent: false, cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } });
});
