// Each case runs on the platform's fetch and on undiciFetch, over http and https, and must give the same outcome.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { freePort, listenAndRecord, type Received } from '@hopwise/testkit/http';
import { startTlsFront } from '@hopwise/testkit/proxies';
import { failureOf } from '@hopwise/testkit/test-utils';
import { undiciFetch } from '@hopwise/undici-fetch';
import { Agent } from 'undici';
import { afterAll, describe, expect, test } from 'vitest';

let respond: (response: ServerResponse, request: Received) => unknown;
const server = await listenAndRecord((request, response) => respond(response, request));
const tls = await startTlsFront(server.port);
afterAll(() => Promise.all([server.close(), tls.close()]));

const dispatcher = new Agent({ connect: { ca: tls.ca } });
const platform: typeof fetch = (input, init) => fetch(input, { ...init, dispatcher } as RequestInit);
const ours: typeof fetch = undiciFetch({ tls: { ca: tls.ca } });

/** A browser's headers, which we leave out, and the list of codings, where ours differs on purpose. */
const IGNORED_HEADERS = ['accept-language', 'sec-fetch-mode', 'accept-encoding'];

function describeRequest({ headers, ...rest }: Received) {
  const compared = Object.entries(headers).filter(([name]) => !IGNORED_HEADERS.includes(name));
  const text = JSON.stringify({ ...rest, headers: Object.fromEntries(compared) });
  const boundary = /boundary=(.+)/.exec(headers['content-type'] ?? '')?.[1];
  return JSON.parse(boundary ? text.replaceAll(boundary, 'BOUNDARY') : text);
}

async function describeResponse(response: Response) {
  const { status, statusText, ok, url, redirected } = response;
  const headers = [...response.headers].filter(([name]) => name !== 'date');
  const body = response.body && (await response.text().catch(describeError));
  return { isStandard: response instanceof Response, status, statusText, ok, url, redirected, headers, body };
}

const describeError = ({ name, message, cause }) => ({ name, message, code: cause?.code });

/** Runs `use` on both fetches, expects the same requests and result, and gives those. */
async function compare(use: (send: typeof fetch) => Promise<unknown>) {
  const outcomes: any[] = [];
  for (const send of [platform, ours]) {
    const result = await use(send).then(
      (value) => (value instanceof Response ? describeResponse(value) : value),
      describeError,
    );
    const requests = server.received.splice(0).map(describeRequest);
    outcomes.push({ result, requests });
  }
  expect(outcomes[1]).toEqual(outcomes[0]);
  return outcomes[1];
}

/** Answers with these very bytes. */
const raw = (text: string) => (response: ServerResponse) => response.socket?.end(Buffer.from(text, 'latin1'));

function form() {
  const data = new FormData();
  data.set('name', 'é');
  data.set('file', new Blob(['contents'], { type: 'text/csv' }), 'a.csv');
  return data;
}

describe.for([
  ['http', server.origin],
  ['https', tls.origin],
] as const)('over %s', ([, origin]) => {
  const url = `${origin}/path`;

  test.for(['GET', 'get', 'HEAD', 'POST', 'post', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'PROPFIND'])(
    'sends the method %s',
    async (method) => {
      respond = (response) => response.end('done');
      const { requests } = await compare((send) => send(url, { method }));
      expect(requests).toMatchObject([{ method: method.toUpperCase() }]);
    },
  );

  test.for(['', '/a b/é?q=ü#part', '//double', '/a/../b?x=1&x=2'])('sends the path "%s"', async (path) => {
    respond = (response) => response.end();
    expect((await compare((send) => send(new URL(origin + path)))).result.status).toBe(200);
  });

  test.for<[string, () => unknown]>([
    ['text', () => 'naïve 😀 \ud800'],
    ['empty text', () => ''],
    ['bytes within a larger buffer', () => new TextEncoder().encode('--bytes--').subarray(2, 7)],
    ['an ArrayBuffer', () => new TextEncoder().encode('buffer').buffer],
    ['a form', () => new URLSearchParams({ a: 'b c', d: '&' })],
    ['multipart data', form],
    ['a Blob', () => new Blob(['blob'], { type: 'text/x-blob' })],
    ['a Blob with no type', () => new Blob(['blob'])],
    ['a web stream', () => new Blob(['one', 'two']).stream()],
    ['a Node stream', () => Readable.from([Buffer.from('one'), Buffer.from('two')])],
    ['a megabyte', () => 'x'.repeat(2 ** 20)],
  ])('sends %s as the body', async ([, body]) => {
    respond = (response) => response.end();
    for (const headers of [{}, { 'Content-Type': 'text/x-given' }]) {
      // Under another content type, a multipart body's random boundary cannot be told from its data.
      if (body === form && 'Content-Type' in headers) continue;
      const init = () => ({ method: 'POST', body: body(), headers, duplex: 'half' }) as RequestInit;
      expect((await compare((send) => send(url, init()))).requests).toHaveLength(1);
    }
  });

  test.for<[string, HeadersInit]>([
    ['a record', { 'X-Key': ' padded\n', 'x-key': 'again', accept: 'a/b', 'User-Agent': 'mine', 'x-latin': 'é' }],
    [
      'pairs',
      [
        ['x-key', '1'],
        ['X-Key', '2'],
        ['constructor', '3'],
        ['x-empty', ''],
      ],
    ],
    ['a Headers', new Headers({ 'x-key': '1', cookie: 'a=1' })],
    ['a record with a Host', { 'x-key': '1', Host: 'elsewhere.test' }],
  ])('sends headers given as %s', async ([, headers]) => {
    respond = (response) => response.end();
    const { requests } = await compare((send) => send(url, { headers }));
    expect(requests[0].headers).toHaveProperty('x-key');
  });

  test('takes a Request, with overrides', async () => {
    respond = (response) => response.end();
    const request = () => new Request(url, { method: 'POST', body: 'text', headers: { 'x-key': '1' } });
    const { requests } = await compare((send) => send(request(), { method: 'PUT' }));
    expect(requests).toMatchObject([{ method: 'PUT', body: 'text' }]);
  });

  test.for<[string, string, RequestInit]>([
    ['a relative URL', '/path', {}],
    ['a URL with a password', url.replace('//', '//user:secret@'), {}],
    ['another scheme', url.replace(/^\w+/, 'ftp'), {}],
    ['a GET with a body', url, { body: 'text' }],
    ['a forbidden method', url, { method: 'CONNECT' }],
    ['an illegal method', url, { method: 'A B' }],
    ['an illegal header name', url, { headers: { 'a b': 'secret' } }],
    ['a line break in a header', url, { headers: { a: 'secret\r\nb: 2' } }],
    ['a header that is not Latin-1', url, { headers: { a: 'secret€' } }],
  ])('rejects %s with a TypeError, and sends nothing', async ([, target, init]) => {
    const outcome = await compare(async (send) => (await failureOf(send(target, init))).name);
    expect(outcome).toEqual({ result: 'TypeError', requests: [] });
    const error = await failureOf(ours(target, init));
    expect(`${error} ${error.cause}`).not.toContain('secret');
  });

  test.for([200, 201, 204, 205, 304, 400, 404, 429, 500, 503, 599, 999])('gives the status %i', async (status) => {
    respond = (response) => response.writeHead(status).end(status === 205 ? undefined : 'text');
    const { result } = await compare((send) => send(url));
    expect(result).toMatchObject({ status, body: [204, 205, 304].includes(status) ? null : 'text' });
  });

  test('gives repeated and unusual headers', async () => {
    const headers = ['Set-Cookie', 'a=1', 'Set-Cookie', 'b=2', 'X-Twice', '1', 'x-twice', '2', 'X-Empty', ''];
    respond = (response) => response.writeHead(200, 'Fine', [...headers, 'X-Latin', 'é', 'Constructor', '1']).end();
    expect((await compare((send) => send(url))).result.headers).toContainEqual(['x-twice', '1, 2']);
    expect((await compare(async (send) => (await send(url)).headers.getSetCookie())).result).toEqual(['a=1', 'b=2']);
  });

  test('skips an informational response', async () => {
    respond = (response) => response.writeEarlyHints({ link: '</a>; rel=preload' }, () => response.end('final'));
    expect((await compare((send) => send(url))).result).toMatchObject({ status: 200, body: 'final' });
  });

  test('clones a response', async () => {
    respond = (response) => response.writeHead(999).end('text');
    expect((await compare(async (send) => (await send(url)).clone())).result).toMatchObject({ url, body: 'text' });
  });

  test("reads a body into the reader's own buffer", async () => {
    respond = (response) => response.end('12345');
    const { result } = await compare(async (send) => {
      const reader = (await send(url)).body?.getReader({ mode: 'byob' });
      const reads = [1, 2, 3].map(async () => reader?.read(new Uint8Array(3)));
      return (await Promise.all(reads)).map((read) => new TextDecoder().decode(read?.value));
    });
    expect(result).toEqual(['123', '45', '']);
  });

  const text = randomBytes(200_000).toString('hex');
  test.for<[string, Buffer]>([
    ['gzip', gzipSync(text)],
    ['X-GZIP', gzipSync(text)],
    ['deflate', deflateSync(text)],
    ['br', brotliCompressSync(text, { params: { 1: 1 } })],
    ['deflate, gzip', gzipSync(deflateSync(text))],
    ['gzip', gzipSync(text).subarray(0, -8)],
    ['identity', Buffer.from(text)],
    ['unknown, gzip', Buffer.from(text)],
  ])('decodes a body whose coding is "%s"', async ([coding, bytes]) => {
    respond = (response) => response.writeHead(200, { 'content-encoding': coding }).end(bytes);
    expect((await compare((send) => send(url))).result.body).toBe(text);
  });

  test.for([
    ['an empty body', 200, ''],
    ['no body', 204, null],
  ] as const)('takes %s that is labelled as gzip', async ([, status, body]) => {
    respond = (response) => response.writeHead(status, { 'content-encoding': 'gzip' }).end();
    expect((await compare((send) => send(url))).result.body).toBe(body);
  });

  test('fails a body that is not in its coding', async () => {
    respond = (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end('plain text');
    const expected = { name: 'TypeError', message: 'terminated', code: 'Z_DATA_ERROR' };
    expect((await compare((send) => send(url))).result.body).toEqual(expected);
  });

  test.for([
    ['before the response', '', { message: 'fetch failed', code: 'UND_ERR_SOCKET' }],
    ['in the headers', 'HTTP/1.1 200 OK\r\nx-half', { message: 'fetch failed' }],
    ['after bytes that are not HTTP', 'SSH-2.0\r\n', { message: 'fetch failed' }],
    ['short of the length', 'HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf', { body: { message: 'terminated' } }],
    [
      'between chunks',
      'HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n',
      { body: { message: 'terminated' } },
    ],
    ['to end a body that has no length', 'HTTP/1.0 200\r\n\r\nwhole', { body: 'whole' }],
  ] as const)('reports a connection that closes %s', async ([, bytes, expected]) => {
    respond = raw(bytes);
    const { result, requests } = await compare((send) => send(url, { method: 'POST', body: 'once' }));
    expect(result).toMatchObject(expected);
    expect(requests).toHaveLength(1);
  });

  test('reports a closed port', async () => {
    const closed = origin.replace(/\d+$/, String(await freePort()));
    const expected = { name: 'TypeError', message: 'fetch failed', code: 'ECONNREFUSED' };
    expect((await compare((send) => send(closed))).result).toEqual(expected);
  });

  test('sends nothing once the signal has aborted', async () => {
    const outcome = await compare((send) => send(url, { signal: AbortSignal.abort() }));
    expect(outcome).toMatchObject({ result: { name: 'AbortError' }, requests: [] });
  });

  test.for(['an abort before the response', 'an abort in the body', 'a cancelled body'])(
    'closes the socket on %s',
    async (when) => {
      const { result } = await compare(async (send) => {
        const controller = new AbortController();
        const abort = () => controller.abort(new RangeError('my reason'));
        let closed: Promise<unknown> | undefined;
        respond = (response) => {
          closed = once(response, 'close');
          if (when === 'an abort before the response') abort();
          else response.write('start');
        };
        try {
          const reader = (await send(url, { signal: controller.signal })).body?.getReader();
          await reader?.read();
          const next = reader?.read();
          if (when === 'a cancelled body') await reader?.cancel();
          else abort();
          return await next;
        } finally {
          await closed;
        }
      });
      expect(result).toMatchObject(when === 'a cancelled body' ? { done: true } : { message: 'my reason' });
    },
  );

  describe.for([301, 302, 303, 307, 308])('a %i', (status) => {
    const init = { method: 'POST', body: 'text', headers: { authorization: 'Bearer secret' } };
    const redirectTo =
      (location: string) =>
      (response: ServerResponse, { path }: Received) =>
        path === '/path' ? response.writeHead(status, { location }).end('moved') : response.end('arrived');

    test.for([
      ['follow', { status: 200, redirected: true, url: `${origin}/next` }],
      ['manual', { status, redirected: false, body: 'moved' }],
      ['error', { name: 'TypeError', message: 'fetch failed' }],
    ] as const)('under redirect: %s', async ([redirect, expected]) => {
      respond = redirectTo('/next');
      expect((await compare((send) => send(url, { ...init, redirect }))).result).toMatchObject(expected);
    });

    test('to another origin takes no credential along', async () => {
      respond = redirectTo(`${tls.origin}/next`);
      const { requests } = await compare((send) => send(`${server.origin}/path`, init));
      expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer secret', undefined]);
    });
  });
});

test('neither trusts an unknown certificate', async () => {
  const [theirs, mine] = await Promise.all([fetch, undiciFetch()].map((send) => send(tls.origin).catch(describeError)));
  expect(mine).toEqual(theirs);
  expect(mine).toMatchObject({ code: 'DEPTH_ZERO_SELF_SIGNED_CERT' });
});

test('both read a data: URL', async () => {
  expect((await compare((send) => send('data:application/json,{}'))).result).toMatchObject({ body: '{}' });
});
