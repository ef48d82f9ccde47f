import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServerResponse } from 'node:http';
import type { ConnectionEvent } from '@hopwise/connection';
import type { Guard, TestTool } from '@hopwise/testkit/mcp-server';
import { deferred, failureOf, never, textOf } from '@hopwise/testkit/test-utils';
import { ElicitResultSchema, EmptyResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test, vi } from 'vitest';
import { ask, connect, DONE, event, FORM, intercept, openStream, sent, serve, until } from './support.ts';

const answersTo = (server: Awaited<ReturnType<typeof serve>>) =>
  server.requests.filter(({ message }) => message && !message.method);

describe('onElicit', () => {
  test('is declared, runs and answers as the caller, and fills in defaults', async () => {
    const user = new AsyncLocalStorage<string>();
    const server = await serve({ tools: { ask } });
    const connection = connect({
      url: server.url,
      headers: () => ({ 'x-user': user.getStore() }),
      onElicit: ({ message }) => ({ action: 'accept', content: { seat: `${message} ${user.getStore()}` } }),
    });
    const results = await Promise.all(
      ['ann', 'bob'].map((name) =>
        user.run(name, () => connection.callTool('ask', {}, { headers: { 'x-call': name } })),
      ),
    );
    expect(results.map((result) => JSON.parse(textOf(result)).content)).toEqual([
      { seat: 'Which seat? ann', bags: 1 },
      { seat: 'Which seat? bob', bags: 1 },
    ]);
    const senders = answersTo(server).map(({ headers }) => [headers['x-user'], headers['x-call']].join());
    expect(new Set(senders)).toEqual(new Set(['ann,ann', 'bob,bob']));
    expect(server.handshakes[0].message?.params?.capabilities).toEqual({ elicitation: {} });
  });

  test('is told when the caller gives up, and its late answer is not sent', async () => {
    const server = await serve({ tools: { ask } });
    const controller = new AbortController();
    const withdrawn = deferred();
    const connection = connect({
      url: server.url,
      async onElicit(_, { signal }) {
        signal.addEventListener('abort', () => withdrawn.resolve());
        controller.abort();
        await withdrawn.promise;
        return { action: 'accept' };
      },
    });
    await failureOf(connection.callTool('ask', {}, { signal: controller.signal }));
    await withdrawn.promise;
    await connection.callTool('echo');
    expect(answersTo(server)).toEqual([]);
  });

  test('is told when the server withdraws the question', async () => {
    const [asked, withdrawn] = [new AbortController(), deferred()];
    const impatient: TestTool = async (_, { sendRequest }) => {
      const request = { method: 'elicitation/create', params: FORM } as const;
      await sendRequest(request, ElicitResultSchema, { signal: asked.signal }).catch(() => withdrawn.promise);
      return 'gave up';
    };
    const connection = connect({
      url: (await serve({ tools: { impatient } })).url,
      onElicit(_, { signal }) {
        signal.addEventListener('abort', () => withdrawn.resolve());
        asked.abort();
        return never();
      },
    });
    expect(textOf(await connection.callTool('impatient'))).toBe('gave up');
  });

  test('that throws, or is missing, gives the server an error that tells it nothing private', async () => {
    const server = await serve({ tools: { ask } });
    const throws = connect({ url: server.url, onElicit: () => Promise.reject(new Error('hunter2')) });
    expect(await failureOf(throws.callTool('ask'))).toMatchObject({ code: -32603 });
    expect(await failureOf(connect({ url: server.url }).callTool('ask'))).toMatchObject({ code: -32601 });
    expect(JSON.stringify(server.requests)).not.toContain('hunter2');
  });

  test('whose answer cannot be delivered fails the call at once', async () => {
    const server = await serve({
      tools: { ask },
      guard: ({ message }, response) => message?.result && response.writeHead(429).end(),
    });
    const call = connect({ url: server.url, onElicit: () => ({ action: 'decline' }) }).callTool('ask');
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(server.executions).toHaveLength(1);
  });
});

test("a server's ping is answered, and a notification can be sent", async () => {
  const pings: TestTool = (_, { sendRequest }) => sendRequest({ method: 'ping' }, EmptyResultSchema).then(() => 'pong');
  const server = await serve({ tools: { pings } });
  const connection = connect({ url: server.url });
  expect(textOf(await connection.callTool('pings'))).toBe('pong');
  await connection.notify('acme/hello', { to: 'you' });
  expect(server.requests.at(-1)?.message).toEqual({ jsonrpc: '2.0', method: 'acme/hello', params: { to: 'you' } });
});

test('a call outlives a refused answer to a ping on its stream', async () => {
  const refused = deferred();
  const guard: Guard = async ({ message }, response) => {
    if (message?.id === 'ping') return response.writeHead(400).end(refused.resolve);
    if (message?.method !== 'tools/call') return false;
    openStream(response).write(event({ id: 'ping', method: 'ping' }));
    await refused.promise;
    // Time for the refusal to arrive first.
    await new Promise((resolve) => setTimeout(resolve, 100));
    return response.end(event({ id: message.id, result: DONE }));
  };
  expect(await connect({ url: (await serve({ guard })).url }).callTool('work')).toEqual(DONE);
});

describe('the standalone stream', () => {
  const CHANGED = { method: 'notifications/tools/list_changed' } as const;

  test('stays closed if listen is false, and else gives a handler its notifications', async () => {
    const server = await serve();
    await connect({ url: server.url, listen: false, onNotification() {} }).callTool('echo');
    expect(sent(server, 'GET')).toEqual([]);

    const onNotification = vi.fn();
    await connect({ url: server.url, onNotification }).callTool('echo');
    await until(() => expect(sent(server, 'GET')).toHaveLength(1));
    await server.notify(CHANGED);
    await until(() => expect(onNotification.mock.calls).toEqual([[CHANGED]]));
  });

  test.for([400, 404, 405, 406])('may be refused with %i, which is no lost session', async (status) => {
    const server = await serve({ guard: intercept('GET', (response) => response.writeHead(status).end('No session')) });
    const events: string[] = [];
    const connection = connect({ url: server.url, onNotification() {}, onEvent: ({ type }) => events.push(type) });
    await connection.callTool('echo');
    await until(() => expect(events).toContain('stream-refused'));
    await connection.callTool('echo');
    expect([server.handshakes.length, sent(server, 'GET').length]).toEqual([1, 1]);
  });

  test('reopens where it left off, through an outage, and fails no call', async () => {
    const release = deferred<string>();
    const turns = [
      (response: ServerResponse) => openStream(response).write(event(CHANGED, 'seen'), () => response.socket?.end()),
      (response: ServerResponse) => response.writeHead(503).end(),
      (response: ServerResponse) => openStream(response).write(event(CHANGED)),
    ];
    const server = await serve({
      tools: { slow: () => release.promise },
      guard: intercept('GET', (response) => turns.shift()?.(response)),
    });
    const onNotification = vi.fn();
    const running = connect({ url: server.url, onNotification }).callTool('slow');
    await until(() => expect(onNotification).toHaveBeenCalledTimes(2));
    release.resolve('finished');
    expect(textOf(await running)).toBe('finished');
    expect(sent(server, 'GET').map(({ headers }) => headers['last-event-id'])).toEqual([undefined, 'seen', 'seen']);
  });

  test('backs off from a server that ends it at once', async () => {
    const server = await serve();
    let opened = 0;
    const endsAtOnce = (url: string | URL, init?: RequestInit) => {
      if (init?.method !== 'GET') return fetch(url, init);
      if (opened++ === 0) vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
      return Promise.resolve(new Response('', { headers: { 'content-type': 'text/event-stream' } }));
    };
    await connect({ url: server.url, fetch: endsAtOnce, onNotification() {} }).connect();
    await vi.advanceTimersByTimeAsync(120_000);
    vi.useRealTimers();
    expect(opened).toBeGreaterThan(8);
    expect(opened).toBeLessThan(17);
  });

  test('that finds its session gone has the next call start a new one, with a new stream', async () => {
    let stream!: ServerResponse;
    const server = await serve({ guard: intercept('GET', (response) => (stream = openStream(response)), 1) });
    const events: ConnectionEvent[] = [];
    const connection = connect({ url: server.url, onNotification() {}, onEvent: (each) => events.push(each) });
    await connection.connect();
    await until(() => expect(stream).toBeDefined());
    server.loseSessions();
    stream.end();
    await until(() => expect(events).toContainEqual({ type: 'session-lost' }));
    await connection.callTool('echo');
    expect(sent(server, 'tools/call')).toHaveLength(1);
    await until(() => expect(sent(server, 'GET').at(-1)?.headers['mcp-session-id']).toBe(server.sessionIds()[0]));
  });
});
