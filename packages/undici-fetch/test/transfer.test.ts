import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { getEventListeners } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGzip, gzipSync } from 'node:zlib';
import { freePort, listen, listenAndRecord } from '@hopwise/testkit/http';
import { startTlsFront } from '@hopwise/testkit/proxies';
import { failureOf, fakeClock } from '@hopwise/testkit/test-utils';
import { undiciFetch } from '@hopwise/undici-fetch';
import { Agent, RetryAgent } from 'undici';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { listenRaw } from './servers.ts';

const MiB = 2 ** 20;
const post = { method: 'POST', body: 'once' };
const decode = (bytes?: Uint8Array) => new TextDecoder().decode(bytes);

/** Collects the client's socket for each request, as undici publishes it. */
function watchSockets() {
  const sockets: Socket[] = [];
  const onSend = (message) => sockets.push(message.socket);
  subscribe('undici:client:sendHeaders', onSend);
  onTestFinished(() => void unsubscribe('undici:client:sendHeaders', onSend));
  return sockets;
}

/** Waits until a number stops growing, and gives it. */
async function settled(read: () => number) {
  for (let last = -1; ; await sleep(50)) {
    if (read() === last) return last;
    last = read();
  }
}

describe('a failure says whether the request was sent', () => {
  test('not to a closed port', async () => {
    const error = await failureOf(undiciFetch()(`http://127.0.0.1:${await freePort()}`, post));
    expect(error).toMatchObject({ sent: false, cause: { code: 'ECONNREFUSED' } });
  });

  test('not to a name that does not resolve', async () => {
    const lookup = (_name, _options, callback) => callback(Object.assign(new Error(), { code: 'ENOTFOUND' }));
    const error = await failureOf(undiciFetch({ lookup })('http://missing.test', post));
    expect(error).toMatchObject({ sent: false, cause: { code: 'ENOTFOUND' } });
  });

  test.for(['end', 'resetAndDestroy'])('not if the TLS handshake is cut (%s)', async (cut) => {
    await using server = await listenRaw((socket) => socket.once('data', () => socket[cut]()));
    const error = await failureOf(undiciFetch()(`https://127.0.0.1:${server.port}`, post));
    expect(error).toMatchObject({ sent: false, cause: { code: 'ECONNRESET' } });
    expect(server.sockets).toHaveLength(1);
  });

  test('not to a server whose certificate is not trusted', async () => {
    await using tls = await startTlsFront(await freePort());
    expect(await failureOf(undiciFetch()(tls.origin, post))).toMatchObject({ sent: false });
  });

  test.for(['GET', 'POST'])('a %s that is cut on a reused socket was sent, and only once', async (method) => {
    await using server = await listenAndRecord(({ path }, response) =>
      path === '/cut' ? response.destroy() : response.end(),
    );
    const send = undiciFetch();
    await send(server.origin);
    await sleep(0);
    expect(await failureOf(send(`${server.origin}/cut`, { method }))).toMatchObject({ sent: true });
    expect(server.received.map(({ path }) => path)).toEqual(['/', '/cut']);
  });

  test('a request that was redirected to a closed port was sent', async () => {
    const location = `http://127.0.0.1:${await freePort()}`;
    await using server = await listen((_, response) => response.writeHead(303, { location }).end());
    const error = await failureOf(undiciFetch()(server.origin, post));
    expect(error).toMatchObject({ sent: true, cause: { code: 'ECONNREFUSED' } });
  });
});

test.for([401, 407, 421, 503])('a %i is given to the caller, and not retried', async (status) => {
  await using server = await listenAndRecord((_, response) => response.writeHead(status).end());
  expect((await undiciFetch()(server.origin, post)).status).toBe(status);
  expect(server.received).toHaveLength(1);
});

test("a dispatcher of the caller's may retry a GET", async () => {
  await using server = await listenAndRecord((_, response) =>
    response.writeHead(server.received.length === 1 ? 503 : 200).end('text'),
  );
  const response = await undiciFetch({ dispatcher: new RetryAgent(new Agent(), { minTimeout: 1 }) })(server.origin);
  expect([response.status, await response.text()]).toEqual([200, 'text']);
});

test('a redirect from https to http is not followed', async () => {
  await using target = await listenAndRecord((_, response) => response.end());
  await using server = await listen((_, response) => response.writeHead(307, { location: target.origin }).end());
  await using tls = await startTlsFront(server.port);
  await expect(undiciFetch({ tls: { ca: tls.ca } })(tls.origin)).rejects.toMatchObject({ code: 'REDIRECT_REFUSED' });
  expect(target.received).toEqual([]);
});

test('a request that asks for an integrity check is rejected, since none would be made', async () => {
  await using server = await listen((_, response) => response.end());
  await expect(undiciFetch()(server.origin, { integrity: 'sha256-x' })).rejects.toThrow('integrity');
});

test('a status text that a Response cannot hold is dropped', async () => {
  await using server = await listenRaw((socket) => socket.end('HTTP/1.1 200 成功\r\ncontent-length: 2\r\n\r\nok'));
  const response = await undiciFetch()(server.origin);
  expect([response.statusText, await response.text()]).toEqual(['', 'ok']);
});

test('a header that a Response cannot hold is dropped', async () => {
  const dispatch = (_options, handler) => {
    handler.onConnect(() => {});
    handler.onHeaders(
      204,
      ['x y', '1', 'z', '2'].map((text) => Buffer.from(text)),
    );
    return true;
  };
  const response = await undiciFetch({ dispatcher: Object.assign(new Agent(), { dispatch }) })('http://127.0.0.1');
  expect([...response.headers]).toEqual([['z', '2']]);
});

test("a response overrides each of the platform's methods, which would read an empty body", async () => {
  await using server = await listen((_, response) => response.end());
  const response = await undiciFetch()(server.origin);
  const methods = Object.entries(Object.getOwnPropertyDescriptors(Response.prototype));
  expect(methods.filter(([name, { value }]) => value && response[name] === value)).toEqual([]);
});

describe('an abort', () => {
  test('while connecting rejects at once, and the request is never written', async () => {
    await using server = await listenRaw((socket) => socket.resume());
    const controller = new AbortController();
    let finishLookup = () => {};
    const lookup = (_name, _options, callback) => {
      finishLookup = () => callback(null, [{ address: '127.0.0.1', family: 4 }]);
      controller.abort('my reason');
    };
    const request = undiciFetch({ lookup })(`http://slow.test:${server.port}`, { ...post, signal: controller.signal });
    expect(await failureOf(request)).toBe('my reason');
    finishLookup();
    await expect.poll(() => server.sockets[0]?.closed).toBe(true);
    expect(server.sockets.map((socket) => socket.bytesRead)).toEqual([0]);
  });

  test('listener is removed however the request ends', async () => {
    const endings: Record<string, (response: ServerResponse) => unknown> = {
      '/whole': (response) => response.end('text'),
      '/no-body': (response) => response.writeHead(204).end(),
      '/gzip': (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('text')),
      '/cut': (response) => response.destroy(),
      '/cut-body': (response) => response.write('half', () => response.destroy()),
    };
    await using server = await listen(({ url = '' }, response) => endings[url]?.(response));
    const { signal } = new AbortController();
    const send = undiciFetch();
    for (const path of Object.keys(endings)) {
      await send(server.origin + path, { signal })
        .then((response) => response.text())
        .catch(() => {});
      expect(getEventListeners(signal, 'abort'), path).toEqual([]);
    }
  });
});

describe.for(['identity', 'gzip'])('a body in the coding %s', (coding) => {
  const headers = { 'content-encoding': coding };
  const encode = (text: string) => (coding === 'gzip' ? gzipSync(text, { finishFlush: 2 }) : text);

  test('is read from the socket only as fast as the reader takes it', async () => {
    const chunks = Array(4096).fill(Buffer.alloc(8192));
    await using server = await listen((_, response) => {
      const source = Readable.from(chunks);
      return pipeline(
        coding === 'gzip' ? source.pipe(createGzip({ level: 0 })) : source,
        response.writeHead(200, headers),
      );
    });
    const sockets = watchSockets();
    const response = await undiciFetch()(server.origin);
    expect(await settled(() => sockets[0]?.bytesRead ?? 0)).toBeLessThan(MiB);
    let [length, mostBuffered] = [0, 0];
    for await (const chunk of response.body ?? []) {
      length += chunk.length;
      mostBuffered = Math.max(mostBuffered, sockets[0]?.readableLength ?? 0);
    }
    expect(length).toBe(32 * MiB);
    expect(mostBuffered).toBeLessThan(MiB);
  });

  test('gives each event as it arrives', async () => {
    await using server = await listen((_, response) => response.writeHead(200, headers).write(encode('data: 1\n\n')));
    const reader = (await undiciFetch()(server.origin)).body?.getReader();
    expect(decode((await reader?.read())?.value)).toBe('data: 1\n\n');
  });

  test('gives what arrived before a cut, and then the error', async () => {
    await using server = await listen((_, response) => {
      response.writeHead(200, headers).write(encode('answer'), () => response.destroy());
    });
    const sockets = watchSockets();
    const reader = (await undiciFetch()(server.origin)).body?.getReader();
    await expect.poll(() => sockets[0]?.closed).toBe(true);
    expect(decode((await reader?.read())?.value)).toBe('answer');
    await expect(reader?.read()).rejects.toMatchObject({ message: 'terminated', cause: { code: 'UND_ERR_SOCKET' } });
  });
});

test('a body in chunks of one byte is read in far fewer', async () => {
  const reply = `HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n${'1\r\nx\r\n'.repeat(50_000)}0\r\n\r\n`;
  await using server = await listenRaw((socket) => socket.once('data', () => socket.write(reply)));
  const chunks: Uint8Array[] = [];
  for await (const chunk of (await undiciFetch()(server.origin)).body ?? []) chunks.push(chunk);
  expect(chunks.length).toBeLessThan(500);
  expect(decode(Buffer.concat(chunks))).toBe('x'.repeat(50_000));
});

test('a whole body that is read late is not failed by the closing of its socket', async () => {
  const body = 'x'.repeat(128 * 1024 + 1);
  const reply = `HTTP/1.1 200 OK\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
  await using server = await listenRaw((socket) => socket.once('data', () => socket.end(reply)));
  const sockets = watchSockets();
  const response = await undiciFetch()(server.origin);
  await expect.poll(() => sockets[0]?.closed).toBe(true);
  expect(await response.text()).toHaveLength(body.length);
});

describe('compression', () => {
  test('a body that expands to 64 GiB is decoded only as far as it is read', async () => {
    const repeat = (bytes: Buffer, times: number) => Buffer.concat(Array(times).fill(bytes));
    const bomb = repeat(gzipSync(repeat(gzipSync(Buffer.alloc(MiB)), 256)), 256);
    await using server = await listen((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip, gzip' }).write(bomb),
    );
    const sockets = watchSockets();
    const reader = (await undiciFetch()(server.origin)).body?.getReader({ mode: 'byob' });
    await sleep(100);
    // A read into a large buffer takes all that is queued.
    const { value } = (await reader?.read(new Uint8Array(16 * MiB))) ?? {};
    expect(value?.length).toBeLessThan(MiB);
    await reader?.cancel();
    expect(sockets[0]?.destroyed).toBe(true);
  });

  test('a body that cannot be decoded closes its socket', async () => {
    await using server = await listen((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).write('plain'),
    );
    const sockets = watchSockets();
    await expect((await undiciFetch()(server.origin)).text()).rejects.toThrow('terminated');
    expect(sockets[0]?.destroyed).toBe(true);
  });

  test('more than five codings are an error', async () => {
    const codings = Array(6).fill('gzip').join();
    await using server = await listen((_, response) =>
      response.writeHead(200, { 'content-encoding': codings }).end('x'),
    );
    const error = await failureOf(undiciFetch()(server.origin));
    expect(error).toMatchObject({ sent: true, cause: { message: expect.stringContaining('5 content codings') } });
  });

  test('is asked for, except on a request for a range', async () => {
    await using server = await listenAndRecord((_, response) => response.end());
    await undiciFetch()(server.origin);
    await undiciFetch()(server.origin, { headers: { range: 'bytes=1-2' } });
    expect(server.received.map(({ headers }) => headers['accept-encoding'])).toEqual(['gzip, br', 'identity']);
  });
});

describe('a connection', () => {
  test.for([
    ['one second', '', 1000],
    ["one second less than the server's Keep-Alive header allows", 'keep-alive: timeout=30\r\n', 29_000],
  ] as const)('is kept while idle for %s', async ([, header, idleMs]) => {
    const reply = `HTTP/1.1 200 OK\r\n${header}content-length: 2\r\n\r\nok`;
    await using server = await listenRaw((socket) => socket.on('data', () => socket.write(reply)));
    const sockets = watchSockets();
    fakeClock({ toFake: ['setTimeout', 'clearTimeout'] });
    // The body is not read, and a small one need not be.
    await undiciFetch()(server.origin);
    await sleep(5);
    vi.advanceTimersByTime(idleMs - 1);
    expect(sockets[0]?.destroyed).toBe(false);
    vi.advanceTimersByTime(1);
    expect(sockets[0]?.destroyed).toBe(true);
  });

  test('is used again after a compressed body', async () => {
    await using server = await listen((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('ok')),
    );
    const sockets = watchSockets();
    const send = undiciFetch();
    await (await send(server.origin)).text();
    await sleep(5);
    await send(server.origin);
    expect(sockets[1]).toBe(sockets[0]);
  });

  test("has no limit on silence, even with a dispatcher of the caller's", async () => {
    await using server = await listen((_, response) => response.end('ok'));
    const dispatcher = new Agent();
    const dispatch = vi.spyOn(dispatcher, 'dispatch');
    expect(await (await undiciFetch({ dispatcher })(server.origin)).text()).toBe('ok');
    expect(dispatch.mock.calls[0]?.[0]).toMatchObject({ headersTimeout: 0, bodyTimeout: 0 });
  });
});
