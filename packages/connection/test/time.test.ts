import { getEventListeners } from 'node:events';
import type { Next } from '@hopwise/core';
import { type HopwiseInit, USER_INTERACTION } from '@hopwise/core/internal/http';
import { startEverything } from '@hopwise/testkit/everything';
import { createSdkServer, type TestTool } from '@hopwise/testkit/mcp-server';
import { autoClose, deferred, failureOf, fakeClock, never, textOf } from '@hopwise/testkit/test-utils';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  ask,
  connect,
  DONE,
  event,
  intercept,
  openStream,
  runFixture,
  sent,
  serve,
  until,
  withResult,
} from './support.ts';

/** A connection with no sockets, on a fake clock. */
async function inMemory(tools: Record<string, TestTool>, options = {}) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createSdkServer(tools).connect(far);
  const connection = connect({ transport: () => near, ...options });
  await connection.connect();
  fakeClock();
  return connection;
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

describe('the deadline', () => {
  test('is 60 s by default, and the server is told when it passes', async () => {
    let signal!: AbortSignal;
    const connection = await inMemory({
      hang: (_, context) => {
        signal = context.signal;
        return never();
      },
    });
    const settled = vi.fn();
    connection.callTool('hang').catch(settled);
    await vi.advanceTimersByTimeAsync(59_999);
    expect(settled).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(settled.mock.calls).toMatchObject([[{ code: 'TIMEOUT', message: expect.stringContaining('may have run') }]]);
    expect(signal.aborted).toBe(true);
    expect(vi.getTimerCount()).toBe(0);
  });

  test.for([
    [{}, 3_600_000],
    [{ timeoutMs: 7_200_000 }, 7_200_000],
    [{ maxTotalTimeoutMs: 100_000 }, 100_000],
  ] as const)('with %j ends endless progress after %i ms', async ([options, totalMs]) => {
    const work: TestTool = async (_, { _meta, sendNotification, signal }) => {
      const params = { progressToken: _meta?.progressToken as string, progress: 1 };
      while (!signal.aborted)
        await sendNotification({ method: 'notifications/progress', params }).then(() => pause(50_000));
      return 'cancelled';
    };
    const settled = vi.fn();
    (await inMemory({ work }, options)).callTool('work').catch(settled);
    await vi.advanceTimersByTimeAsync(totalMs - 1);
    expect(settled).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(settled.mock.calls).toMatchObject([[{ code: 'TIMEOUT', option: 'maxTotalTimeoutMs' }]]);
  });

  test('runs again, for every call, once a question has gone unanswered for ten minutes', async () => {
    const onElicit = vi.fn((_params, _context) => never());
    const connection = await inMemory({ ask, hang: never }, { onElicit });
    const [beside, asking] = [failureOf(connection.callTool('hang')), connection.callTool('ask')];
    await vi.advanceTimersByTimeAsync(599_000);
    const [[, { signal }]] = onElicit.mock.calls;
    expect(signal.aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(1000);
    expect([textOf(await asking), signal.aborted]).toEqual(['{"action":"cancel"}', true]);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(await beside).toMatchObject({ code: 'TIMEOUT' });
  });

  test.skipIf(process.env.HOPWISE_GLOBAL_FETCH === 'undici')(
    "is not cut short by fetch's own limit on a silent response",
    async () => {
      const { url } = await serve();
      const original = getGlobalDispatcher();
      const limits: unknown[] = [];
      const spy = (dispatch: any) => (options: any, handler: any) => {
        limits.push([options.headersTimeout, options.bodyTimeout]);
        return dispatch(options, handler);
      };
      setGlobalDispatcher(new Agent().compose(spy));
      onTestFinished(() => setGlobalDispatcher(original));
      await connect({ url, listen: false }).callTool('echo');
      expect(limits).toEqual(Array(3).fill([0, 0]));
    },
  );

  test('can be lifted', async () => {
    const connection = await inMemory({ slow: () => pause(86_400_000).then(() => 'finished') });
    const call = connection.callTool('slow', {}, { timeoutMs: Infinity });
    await vi.advanceTimersByTimeAsync(86_400_000);
    expect(textOf(await call)).toBe('finished');
  });

  test('is renewed by progress, even with no onProgress', async () => {
    const connection = await inMemory({
      async work(_, { _meta, sendNotification }) {
        for (let progress = 0; progress < 5; progress++) {
          await pause(50_000);
          const progressToken = _meta?.progressToken as number;
          await sendNotification({ method: 'notifications/progress', params: { progressToken, progress } });
        }
        return 'finished';
      },
    });
    const call = connection.callTool('work');
    await vi.advanceTimersByTimeAsync(250_000);
    expect(textOf(await call)).toBe('finished');
  });

  test('stands still while a person answers an elicitation, then runs on', async () => {
    const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } } as const;
    const askLater: TestTool = async (_, { sendRequest }) => {
      await pause(20_000);
      await sendRequest({ method: 'elicitation/create', params }, ElicitResultSchema, { timeout: 1e9 });
      return never();
    };
    const connection = await inMemory(
      { ask: askLater },
      { inputTimeoutMs: Infinity, onElicit: () => pause(600_000).then(() => ({ action: 'decline' })) },
    );
    const settled = vi.fn();
    connection.callTool('ask').catch(settled);
    await vi.advanceTimersByTimeAsync(659_000);
    expect(settled).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1000);
    expect(settled.mock.calls).toMatchObject([[{ code: 'TIMEOUT' }]]);
  });

  test('stands still during a login, for everyone who waits on the handshake', async () => {
    const server = await serve();
    const [asked, loggedIn] = [deferred(), deferred()];
    const login =
      (next: Next): Next =>
      async (url, init?: HopwiseInit) => {
        asked.resolve();
        await init?.[USER_INTERACTION]?.(loggedIn.promise);
        return next(url, init);
      };
    const connection = connect({ url: server.url, middleware: [login] });
    fakeClock();
    const early = [connection.callTool('echo'), connection.callTool('echo')];
    await asked.promise;
    const late = connection.callTool('echo');
    await vi.advanceTimersByTimeAsync(600_000);
    vi.useRealTimers();
    loggedIn.resolve();
    expect(await Promise.all([...early, late])).toHaveLength(3);
  });

  test('covers a header function, a fetch and a handshake that never finish', async () => {
    const { url } = await serve({ guard: never });
    for (const options of [{ headers: never }, { fetch: never }, {}]) {
      expect(await failureOf(connect({ url, timeoutMs: 20, ...options }).listTools())).toMatchObject({
        code: 'TIMEOUT',
      });
    }
  });

  test('that passes during the handshake says that the call was not sent', async () => {
    const { url } = await serve({ guard: never });
    expect((await failureOf(connect({ url, timeoutMs: 20 }).callTool('pay'))).message).toContain('was not sent');
  });

  test('covers all pages of a list together', async () => {
    let page = 0;
    const guard = intercept('tools/list', (...args) => {
      vi.advanceTimersByTime(25_000);
      withResult({ tools: [], nextCursor: String(++page) })(...args);
    });
    const connection = connect({ url: (await serve({ guard })).url });
    await connection.connect();
    fakeClock();
    expect(await failureOf(connection.listTools())).toMatchObject({ code: 'TIMEOUT' });
    expect(page).toBe(3);
  });
});

test('progress reaches its own call, the last report too, and an observer that throws does no harm', async () => {
  const guard = intercept('tools/call', (response, { message }) => {
    const { progressToken } = (message as any).params._meta;
    const report = (token: unknown) =>
      event({ method: 'notifications/progress', params: { progressToken: token, progress: 1, total: 2 } });
    openStream(response).end(report('another') + report(progressToken) + event({ id: message?.id, result: DONE }));
  });
  const onProgress = vi.fn(() => Promise.reject(new Error('Oops')));
  const onEvent = () => {
    throw new Error('Oops');
  };
  expect(await connect({ url: (await serve({ guard })).url, onEvent }).callTool('work', {}, { onProgress })).toEqual(
    DONE,
  );
  expect(onProgress.mock.calls).toEqual([[{ progress: 1, total: 2 }]]);
});

test('only requests that someone waits for may start a login', async () => {
  const server = await serve({ tools: { hang: never } });
  const interactions: Record<string, unknown> = {};
  const spy =
    (next: Next): Next =>
    (url, init?: HopwiseInit) => {
      const waitForUser = init?.[USER_INTERACTION];
      interactions[init?.body ? JSON.parse(init.body as string).method : init?.method] =
        waitForUser && typeof waitForUser;
      return next(url, init);
    };
  const connection = connect({ url: server.url, middleware: [spy], onNotification() {} });
  const controller = new AbortController();
  const call = failureOf(connection.callTool('hang', {}, { signal: controller.signal }));
  await until(() => expect(server.executions).toHaveLength(1));
  controller.abort();
  await call;
  await connection.close();
  expect(interactions).toEqual({
    initialize: 'function',
    'notifications/initialized': 'function',
    'tools/call': 'function',
    GET: null,
    'notifications/cancelled': null,
    DELETE: null,
  });
});

describe('a process that was blocked', () => {
  test('reads the answer that came in time, before its deadline fires', async () => {
    const slow: TestTool = async (_, { _meta, sendNotification }) => {
      await sendNotification({
        method: 'notifications/progress',
        params: { progressToken: _meta?.progressToken as string, progress: 1 },
      });
      return pause(200).then(() => 'done');
    };
    expect((await runFixture('blocks.js', (await serve({ tools: { slow } })).url, 'waiting')).stdout).toBe('done\n');
  });

  test('does not write its next call to a socket that the server has closed', async () => {
    const sockets = new Set<any>();
    const { url } = await serve({
      guard: ({ message }, { socket }) => {
        sockets.add(socket);
        if (message?.method === 'tools/call')
          setTimeout((idle) => idle.map((each) => each.destroy()), 700, [...sockets]);
      },
    });
    expect((await runFixture('blocks.js', url, 'idle')).stdout).toBe('done\n');
  });
});

describe('an abort', () => {
  test('sends nothing if it comes first, or while the headers are being made', async () => {
    const server = await serve();
    const controller = new AbortController();
    let onHeaders = () => {};
    const connection = connect({
      url: server.url,
      listen: false,
      headers: async () => {
        onHeaders();
        return {};
      },
    });
    expect(await failureOf(connection.callTool('echo', {}, { signal: AbortSignal.abort('early') }))).toBe('early');
    expect(server.requests).toEqual([]);

    await connection.connect();
    onHeaders = () => controller.abort('late');
    expect(await failureOf(connection.callTool('echo', {}, { signal: controller.signal }))).toBe('late');
    await connection.close();
    expect(server.requests.slice(2).map(({ method }) => method)).toEqual(['DELETE']);
  });

  test('sends nothing past middleware that outlasts it, even to a fetch that ignores signals', async () => {
    const controller = new AbortController();
    const aborts =
      (next: Next): Next =>
      (url, init) => {
        if ((init?.body as string)?.includes('tools/call')) controller.abort();
        return next(url, init);
      };
    const deaf = vi.fn<Next>((url, init) => fetch(url, { ...init, signal: null }));
    const connection = connect({ url: (await serve()).url, middleware: [aborts], fetch: deaf });
    await connection.connect();
    deaf.mockClear();
    await failureOf(connection.callTool('echo', {}, { signal: controller.signal }));
    expect(deaf).not.toHaveBeenCalled();
  });

  test('reaches every call that shares the signal, through one listener', async () => {
    const server = await serve({ tools: { hang: never } });
    const connection = connect({ url: server.url });
    const controller = new AbortController();
    const { signal } = controller;
    const calls = Array.from({ length: 30 }, () => failureOf(connection.callTool('hang', {}, { signal })));
    await until(() => expect(server.executions).toHaveLength(30));
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    controller.abort('stop');
    expect(await Promise.all(calls)).toEqual(Array(30).fill('stop'));
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

test('failed, cut and aborted calls leave no listener or request behind', async () => {
  const { url } = await serve({
    tools: { hang: never },
    guard: ({ message }, response) => {
      if (message?.params?.name === 'refused') response.writeHead(403).end();
      if (message?.params?.name === 'cut') openStream(response).end();
    },
  });
  const { stdout, stderr } = await runFixture('leftovers.js', url);
  expect(JSON.parse(stdout)).toEqual({
    outcomes: ['ok', -32602, 'HTTP_ERROR', 'OUTCOME_UNKNOWN', 'TIMEOUT'],
    kept: 0,
    listeners: 0,
  });
  expect(stderr).toBe('');
});

describe('close', () => {
  test('ends the session, and settles running, waiting and later calls', async () => {
    const server = await serve({ tools: { hang: never } });
    const connection = connect({ url: server.url });
    const running = failureOf(connection.callTool('hang'));
    await until(() => expect(server.executions).toHaveLength(1));
    await Promise.all([connection.close(), connection.close()]);
    expect(server.sessionIds()).toEqual([]);
    expect(sent(server, 'DELETE')).toHaveLength(1);
    expect([await running, await failureOf(connection.listTools())]).toMatchObject([
      { code: 'CLOSED' },
      { code: 'CLOSED' },
    ]);
  });

  test('cancels a handshake that is under way', async () => {
    const hungUp = deferred();
    const server = await serve({
      guard: intercept('initialize', (response) => response.once('close', hungUp.resolve)),
    });
    const connection = connect({ url: server.url });
    const calls = [failureOf(connection.listTools()), failureOf(connection.listTools())];
    await until(() => expect(server.requests).toHaveLength(1));
    await connection.close();
    await hungUp.promise;
    expect(await Promise.all(calls)).toMatchObject([{ code: 'CLOSED' }, { code: 'CLOSED' }]);
    expect(server.requests).toHaveLength(1);
  });

  test('does not hang on a DELETE that never ends, nor fail on one that is refused', async () => {
    for (const answer of [
      never,
      () => Promise.reject(new Error('No')),
      async () => new Response(null, { status: 405 }),
    ]) {
      const send: Next = (url, init) => (init?.method === 'DELETE' ? answer() : fetch(url, init));
      const connection = connect({ url: (await serve()).url, fetch: send });
      await connection.connect();
      fakeClock();
      const closing = connection.close();
      await vi.advanceTimersByTimeAsync(2000);
      await expect(closing).resolves.toBeUndefined();
      vi.useRealTimers();
    }
  });

  test.for(['streamable-http', 'sse'] as const)('hangs up though fetch drops the signal (%s)', async (protocol) => {
    const hungUp = deferred();
    const guard = intercept('GET', (response) =>
      openStream(response).once('close', hungUp.resolve).write('event: endpoint\ndata: /mcp\n\n'),
    );
    const server = await serve({ guard });
    const deaf: Next = (url, init) => fetch(url, { ...init, signal: null });
    const connection = connect({ url: server.url, protocol, fetch: deaf, onNotification() {} });
    connection.connect().catch(() => {});
    await until(() => expect(server.requests.length).toBeGreaterThan(protocol === 'sse' ? 1 : 2));
    await connection.close();
    await hungUp.promise;
  });

  test.for(['streamableHttp', 'sse', 'stdio'] as const)('lets the process exit by itself (%s)', async (mode) => {
    const url = mode === 'stdio' ? [] : [autoClose(await startEverything({ mode })).url];
    expect(await runFixture('closes.js', ...url)).toEqual({ stdout: 'CLOSED\n', stderr: '' });
  });
});
