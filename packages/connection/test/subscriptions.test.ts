import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServerResponse } from 'node:http';
import { startEverything } from '@hopwise/testkit/everything';
import type { Guard } from '@hopwise/testkit/mcp-server';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose, deferred, failureOf, fakeClock, textOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import {
  all,
  connect,
  event,
  intercept,
  methodsOf,
  openStream,
  rawStdio,
  runFixture,
  sent,
  serve,
  status,
  until,
  withResult,
} from './support.ts';

const URI = 'test://greeting';
const updated = (uri = URI) => ({ method: 'notifications/resources/updated', params: { uri } }) as const;
const subscriptions = all(
  intercept('resources/subscribe', withResult({})),
  intercept('resources/unsubscribe', withResult({})),
);

describe('a subscription under revision 2025-11-25', () => {
  test('is restored after a restart, though its stream never showed its headers', async () => {
    const held = deferred<ServerResponse>();
    const server = await serve({ guard: all(subscriptions, intercept('GET', held.resolve, 1)) });
    await connect({ url: server.url }).subscribe(URI, () => {});
    server.loseSessions();
    (await held.promise).destroy();
    await until(() => expect(sent(server, 'resources/subscribe')).toHaveLength(2));
    expect(server.handshakes).toHaveLength(2);
  });

  test('is no longer being restored once the connection is closed', async () => {
    const hungUp = deferred();
    const guard = all(
      intercept('resources/subscribe', withResult({}), 1),
      intercept('resources/subscribe', (response) => response.once('close', hungUp.resolve)),
    );
    const server = await serve({ guard });
    const connection = connect({ url: server.url });
    await connection.subscribe(URI, () => {});
    server.loseSessions();
    await connection.listTools();
    await connection.close();
    await expect(hungUp.promise).resolves.toBeUndefined();
  });

  test('gets the updates of its resource, until its last handler unsubscribes', async () => {
    const server = await serve({ guard: subscriptions });
    const connection = connect({ url: server.url });
    const [first, second] = [vi.fn(), vi.fn()];
    const [stopFirst, stopSecond] = [await connection.subscribe(URI, first), await connection.subscribe(URI, second)];
    await stopFirst();
    for (const uri of [`${URI}s`, `${URI}/part`, URI]) await server.notify(updated(uri));
    await until(() => expect(second.mock.calls).toEqual([[{ uri: `${URI}/part` }], [{ uri: URI }]]));
    expect([first.mock.calls, sent(server, 'resources/unsubscribe')]).toEqual([[], []]);
    await stopSecond();
    expect(sent(server, 'resources/unsubscribe')).toHaveLength(1);
  });

  test('and the log level are restored on a new shared session, as whoever set them, before the next call', async () => {
    const server = await serve({ guard: subscriptions });
    const user = new AsyncLocalStorage<string>();
    const connection = connect({
      url: server.url,
      headers: () => ({ 'x-user': user.getStore() }),
      identity: () => undefined,
    });
    await user.run('ann', () =>
      connection.request('resources/subscribe', { uri: URI }, { headers: { 'x-call': 'a' } }),
    );
    await connection.request('resources/subscribe', { uri: 'test://dropped' });
    await connection.request('resources/unsubscribe', { uri: 'test://dropped' });
    for (const level of ['error', 'debug']) await connection.request('logging/setLevel', { level });
    server.loseSessions();
    await user.run('bob', () => connection.callTool('echo'));

    const onNewSession = {
      requests: server.requests.filter(({ headers }) => headers['mcp-session-id'] === server.sessionIds()[0]),
    };
    expect(sent(onNewSession, 'resources/subscribe')).toMatchObject([
      { headers: { 'x-user': 'ann', 'x-call': 'a' }, message: { params: { uri: URI } } },
    ]);
    expect(sent(onNewSession, 'logging/setLevel')).toMatchObject([{ message: { params: { level: 'debug' } } }]);
    expect(methodsOf(onNewSession).at(-1)).toBe('tools/call');
  });

  test('that a new session rejects is reported, and fails no call', async () => {
    const server = await serve({ guard: intercept('resources/subscribe', withResult({}), 1) });
    const onEvent = vi.fn();
    const connection = connect({ url: server.url, onEvent });
    await connection.subscribe(URI, () => {});
    server.loseSessions();
    await connection.callTool('echo');
    expect(onEvent).toHaveBeenCalledWith({ type: 'restore-failed', method: 'resources/subscribe' });
  });

  test('outlives a restart of server-everything, with no call to notice it', async () => {
    const first = autoClose(await startEverything());
    const onEvent = vi.fn();
    const connection = connect({ url: first.url, onEvent });
    const [{ uri }] = (await connection.listResources()).resources;
    const onUpdate = vi.fn();
    await connection.subscribe(uri, onUpdate);
    await first.close();
    autoClose(await startEverything({ port: first.port }));
    await until(() => expect(onEvent.mock.calls.filter(([{ type }]) => type === 'connected')).toHaveLength(2));
    await connection.callTool('toggle-subscriber-updates');
    await until(() => expect(onUpdate).toHaveBeenCalledWith({ uri }));
  });

  test('keeps its program alive, until it unsubscribes', async () => {
    const server = await serve({ guard: subscriptions });
    const running = runFixture('finishes.js', server.url, 'subscriber');
    await until(async () => {
      if (sent(server, 'resources/subscribe').length > 0) await server.notify(updated());
      expect(sent(server, 'resources/unsubscribe')).toHaveLength(1);
    });
    expect((await running).stdout).toContain('updated');
  });

  test('is an error where no update could come', async () => {
    const { url } = await serve();
    expect(await failureOf(connect({ url }).subscribe(URI, () => {}))).toMatchObject({ code: -32601 });
    expect(await failureOf(connect({ url, listen: false }).subscribe(URI, () => {}))).toMatchObject({
      code: 'CONFIG_INVALID',
    });
  });
});

describe('under revision 2026-07-28', () => {
  async function serveModern(subscribe: boolean, guard?: Guard) {
    const setUp = (server: any) =>
      server.registerTool('log', {}, async ({ mcpReq }: any) => {
        await mcpReq.log('info', 'Working');
        return { content: [] };
      });
    const options = { capabilities: { resources: { subscribe }, logging: {} } };
    return autoClose(await startModernServer({ setUp, guard, options, legacy: 'stateless' }));
  }

  test('a subscription moves the client to this revision, is reopened after a cut, and ends its stream', async () => {
    const streams: ServerResponse[] = [];
    const server = await serveModern(
      true,
      ({ message }, response) => message?.method === 'subscriptions/listen' && streams.push(response),
    );
    const [onUpdate, onEvent] = [vi.fn(), vi.fn()];
    const connection = connect({ url: server.url, onEvent });
    await connection.connect();
    const unsubscribe = await connection.subscribe(URI, onUpdate);
    streams[0].destroy();
    await until(() => expect(onEvent).toHaveBeenCalledWith({ type: 'stream-reopened' }));
    server.notify.resourceUpdated(URI);
    await until(() => expect(onUpdate.mock.calls).toMatchObject([[{ uri: URI }]]));
    await unsubscribe();
    await until(() => expect(streams[1].closed).toBe(true));
  });

  test('a server with no subscriptions says so', async () => {
    const { url } = await serveModern(false);
    expect(await failureOf(connect({ url }).subscribe(URI, () => {}))).toMatchObject({ code: -32601 });
  });

  test('the log level goes with each later request', async () => {
    const onNotification = vi.fn();
    const connection = connect({ url: (await serveModern(true)).url, onNotification });
    await connection.callTool('log');
    await connection.request('logging/setLevel', { level: 'info' });
    await connection.callTool('log');
    expect(onNotification.mock.calls).toMatchObject([[{ params: { data: 'Working' } }]]);
  });
});

describe('the standalone stream', () => {
  test("answers a server's ping, and reports a changed list, with no handler", async () => {
    const guard = intercept('GET', (response) =>
      openStream(response).write(
        event({ method: 'notifications/tools/list_changed' }) + event({ id: 'beat', method: 'ping' }),
      ),
    );
    const server = await serve({ guard });
    const onEvent = vi.fn();
    await connect({ url: server.url, onEvent }).connect();
    await until(() => expect(server.requests.at(-1)?.message).toEqual({ jsonrpc: '2.0', id: 'beat', result: {} }));
    expect(onEvent).toHaveBeenCalledWith({ type: 'list-changed', list: 'tools' });
  });

  test.for([
    ['is open', 'global', undefined],
    ['is open on another fetch', 'node:http', undefined],
    ['is waiting to reopen', 'global', intercept('GET', status(503, { 'retry-after': '100' }))],
  ] as const)('lets a finished program exit while it %s', async ([, kind, guard]) => {
    const server = await serve({ guard });
    expect(await runFixture('finishes.js', server.url, kind)).toEqual({ stdout: 'done\n', stderr: '' });
    expect(sent(server, 'GET')).toHaveLength(1);
  });

  test.for([String(Math.round(Date.now() / 1000) + 86_400), '99999999'])(
    'waits five minutes after a Retry-After of %s',
    async (value) => {
      let opened = 0;
      const throttled = (url: string | URL, init?: RequestInit) => {
        if (init?.method !== 'GET') return fetch(url, init);
        if (opened++ === 0) fakeClock();
        return Promise.resolve(new Response('', { status: 429, headers: { 'retry-after': value } }));
      };
      const connecting = connect({ url: (await serve()).url, fetch: throttled, onNotification() {} }).connect({
        timeoutMs: Infinity,
      });
      while (opened === 0) await new Promise(setImmediate);
      await vi.advanceTimersByTimeAsync(299_000);
      expect(opened).toBe(1);
      await vi.advanceTimersByTimeAsync(2000);
      await connecting;
      while (opened === 1) await new Promise(setImmediate);
      vi.useRealTimers();
    },
  );

  test('drops an event id that the server rejects, and says that it reopened', async () => {
    let opened = 0;
    const guard = intercept('GET', (response, { headers }) => {
      if (headers['last-event-id']) return status(400, {}, 'Invalid event ID for this session')(response);
      return opened++ === 0 ? openStream(response).end('id: old\ndata:\n\n') : openStream(response);
    });
    const server = await serve({ guard });
    const onEvent = vi.fn();
    await connect({ url: server.url, onEvent }).connect();
    await until(() => expect(onEvent).toHaveBeenCalledWith({ type: 'stream-reopened' }));
    expect(onEvent).not.toHaveBeenCalledWith({ type: 'session-lost' });
    expect(sent(server, 'GET').map(({ headers }) => headers['last-event-id'])).toEqual([undefined, 'old', undefined]);
  });
});

describe('a slow onNotification', () => {
  const flood = intercept('tools/call', (response, { message }) => {
    const note = event({ method: 'acme/note', params: { text: 'x'.repeat(1000) } });
    openStream(response).end(note.repeat(3000) + event({ id: message?.id, result: { content: [] } }));
  });

  test.for(['http', 'stdio'])('stops the reading over %s until it catches up', async (kind) => {
    let gate = deferred();
    let [waiting, mostWaiting, handled] = [0, 0, 0];
    async function onNotification() {
      mostWaiting = Math.max(mostWaiting, ++waiting);
      // Unless reading has stopped, many more arrive before this opens.
      if (waiting === 1024) setTimeout(() => (gate.resolve(), (gate = deferred())), 200);
      await gate.promise;
      waiting--;
      handled++;
    }
    const target = kind === 'http' ? { url: (await serve({ guard: flood })).url } : { transport: rawStdio };
    await connect({ ...target, onNotification }).callTool('flood');
    expect(handled + waiting).toBe(3000);
    expect(mostWaiting).toBeLessThan(2000);
  });

  test('can wait for a call whose answer is on the same stream', async () => {
    const connection = connect({ url: autoClose(await startEverything({ mode: 'sse' })).url, onNotification });
    const answered = deferred<string>();
    async function onNotification() {
      answered.resolve(textOf(await connection.callTool('echo', { message: 'inner' })));
    }
    await connection.callTool('toggle-simulated-logging');
    expect(await answered.promise).toBe('Echo: inner');
  });
});
