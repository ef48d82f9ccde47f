import { AsyncLocalStorage } from 'node:async_hooks';
import { McpConnection, McpError } from '@hopwise/connection';
import { HopwiseError, isHopwiseError, type Next } from '@hopwise/core';
import { everythingOverStdio, startEverything } from '@hopwise/testkit/everything';
import { startLegacyTaskServer, startModernTaskServer } from '@hopwise/testkit/task-servers';
import { autoClose, failureOf, textOf } from '@hopwise/testkit/test-utils';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, test, vi } from 'vitest';
import {
  all,
  connect,
  FORM,
  intercept,
  json,
  methodsOf,
  runFixture,
  sent,
  status,
  until,
  withResult,
} from './support.ts';

const polled = (server: any, times: number) =>
  until(() => expect(sent(server, 'tasks/get').length).toBeGreaterThanOrEqual(times));

describe.for([
  ['2025-11-25', startLegacyTaskServer],
  ['2026-07-28', startModernTaskServer],
] as const)('a task under revision %s', ([, start]) => {
  test('runs to its end, for longer than timeoutMs', async () => {
    const server = autoClose(await start());
    const connection = connect({ url: server.url });
    await connection.connect();
    const call = connection.callTool('build', {}, { timeoutMs: 1000 });
    await polled(server, 55);
    await server.tasks[0].complete('built');
    expect(textOf(await call)).toBe('built');
  });

  test('is started once, though polls are cut, fail and meet an expired key', async () => {
    const guard = all(
      intercept('tasks/get', (response) => response.destroy(), 2),
      intercept('tasks/get', status(401), 1),
      intercept('tasks/get', status(500), 1),
    );
    const server = autoClose(await start({ guard }));
    const call = connect({ url: server.url, headers: () => ({}) }).callTool('build');
    await polled(server, 5);
    await server.tasks[0].complete('built');
    expect(textOf(await call)).toBe('built');
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test('outlives close, and is finished by another process', async () => {
    const server = autoClose(await start());
    const connection = connect({ url: `${server.url}?key=hunter2`, headers: { 'x-key': 'hunter2' } });
    const onTask = vi.fn();
    const call = failureOf(connection.callTool('build', {}, { onTask }));
    await polled(server, 1);
    await connection.close();
    const [[handle]] = onTask.mock.calls;
    expect(await call).toMatchObject({ code: 'CLOSED', handle });
    expect(JSON.stringify(handle)).not.toContain('hunter2');

    await server.tasks[0].complete('built');
    expect((await runFixture('resumes.js', `${server.url}?key=hunter2`, JSON.stringify(handle))).stdout).toBe(
      'built\n',
    );
    expect(server.tasks).toHaveLength(1);
  });

  test('is cancelled by an abort', async () => {
    const server = autoClose(await start());
    const controller = new AbortController();
    const options = { signal: controller.signal, onTask: () => controller.abort('enough') };
    expect(await failureOf(connect({ url: server.url }).callTool('build', {}, options))).toBe('enough');
    await until(async () => expect(await server.tasks[0].isCancelled()).toBe(true));
  });

  test('is cancelled by an abort, as its caller, though close follows at once', async () => {
    const server = autoClose(await start());
    const user = new AsyncLocalStorage<string>();
    const connection = connect({ url: server.url, headers: async () => ({ 'x-user': user.getStore() }) });
    const controller = new AbortController();
    const call = failureOf(user.run('ann', () => connection.callTool('build', {}, { signal: controller.signal })));
    await polled(server, 1);
    controller.abort('enough');
    await connection.close();
    expect([await call, await server.tasks[0].isCancelled()]).toEqual(['enough', true]);
    expect(sent(server, 'tasks/cancel')).toMatchObject([{ headers: { 'x-user': 'ann' } }]);
  });

  test('that someone else cancels, or that never ends, ends the call', async () => {
    const server = autoClose(await start());
    const connection = connect({ url: server.url });
    const onTask = ({ taskId }: any) => connection.request('tasks/cancel', { taskId });
    expect((await failureOf(connection.callTool('build', {}, { onTask }))).message).toContain('was cancelled');
    expect(await failureOf(connection.callTool('build', {}, { maxTotalTimeoutMs: 700 }))).toMatchObject({
      code: 'TIMEOUT',
      option: 'maxTotalTimeoutMs',
      handle: { taskId: expect.any(String) },
    });
  });

  test('that cannot be followed has an unknown outcome, and can be resumed later', async () => {
    const error = { code: -32602, message: 'Task not found' };
    const guard = intercept('tasks/get', (response, { message }) => json(response, { id: message?.id, error }), 1);
    const server = autoClose(await start({ guard }));
    let isLoggedIn = true;
    const login =
      (next: Next): Next =>
      (url, init) =>
        isLoggedIn ? next(url, init) : Promise.reject(new HopwiseError('LOGIN_REQUIRED', 'Log in.'));
    const connection = connect({ url: server.url, middleware: [login] });
    const { code, handle } = await failureOf(connection.callTool('build'));
    expect(code).toBe('OUTCOME_UNKNOWN');

    isLoggedIn = false;
    const again = await failureOf(connection.resume(handle));
    expect([again.code, isHopwiseError(again, 'LOGIN_REQUIRED')]).toEqual(['OUTCOME_UNKNOWN', false]);
    isLoggedIn = true;
    await server.tasks[0].complete('built');
    expect(textOf(await connection.resume(again.handle))).toBe('built');
  });
});

describe('under revision 2025-11-25', () => {
  test.for([
    [
      'its own error',
      (response, { message }) => json(response, { id: message.id, error: { code: 7, message: 'No' } }),
      7,
    ],
    ['a refusal', status(403), 'OUTCOME_UNKNOWN'],
  ] as const)('a task whose result is answered with %s is not started again', async ([, answer, code]) => {
    const guard = all(
      intercept('tasks/get', withResult({ taskId: 'a', status: 'completed' })),
      intercept('tasks/result', answer),
    );
    const server = autoClose(await startLegacyTaskServer({ guard }));
    expect(await failureOf(connect({ url: server.url }).callTool('build'))).toMatchObject({ code });
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test('a task is followed onto a new session', async () => {
    const server = autoClose(await startLegacyTaskServer());
    const call = connect({ url: server.url }).callTool('build');
    await polled(server, 1);
    server.loseSessions();
    await until(() => expect(sent(server, 'initialize')).toHaveLength(2));
    await server.tasks[0].complete('built');
    expect(textOf(await call)).toBe('built');
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });

  test('an optional task is asked for only with task: true, and the tools are listed once', async () => {
    const server = autoClose(await startLegacyTaskServer({ taskSupport: 'optional' }));
    const connection = connect({ url: server.url });
    const calls = [connection.callTool('build'), connection.callTool('build', {}, { task: true })];
    await until(() => expect(server.tasks).toHaveLength(2));
    for (const task of server.tasks) await task.complete('built');
    expect((await Promise.all(calls)).map(textOf)).toEqual(['built', 'built']);
    expect(sent(server, 'tools/call').filter(({ message }) => message?.params?.task)).toHaveLength(1);
    expect(sent(server, 'tools/list')).toHaveLength(1);
  });

  test('a caller who asks for a task in params gets it as it came', async () => {
    const server = autoClose(await startLegacyTaskServer());
    const result = await connect({ url: server.url, listen: false }).request('tools/call', {
      name: 'build',
      task: { ttl: 5 },
    });
    expect(result).toMatchObject({ task: { status: 'working' } });
    expect(methodsOf(server).slice(2)).toEqual(['tools/call']);
  });

  test.concurrent.for(['http', 'stdio'])(
    "server-everything's task runs over %s, and asks its question",
    async (kind, { onTestFinished }) => {
      const server = kind === 'http' ? await startEverything() : undefined;
      const connection = new McpConnection(
        server ? { url: server.url } : { transport: () => new StdioClientTransport(everythingOverStdio) },
      );
      onTestFinished(() => connection.close().then(() => server?.close()));
      const onElicit = vi.fn(() => ({ action: 'decline' as const }));
      const result = await connection.callTool(
        'simulate-research-query',
        { topic: 'hops', ambiguous: true },
        { onElicit },
      );
      expect(textOf(result)).toContain('Research Report: hops');
      expect(onElicit).toHaveBeenCalledOnce();
    },
  );
});

describe('under revision 2026-07-28', () => {
  const QUESTION = { seat: { method: 'elicitation/create', params: FORM } } as any;

  test("a task's question is asked once, and its failure is the server's error", async () => {
    const server = autoClose(await startModernTaskServer());
    const onElicit = vi.fn(() => ({ action: 'accept' as const }));
    const call = failureOf(connect({ url: server.url }).callTool('build', {}, { onElicit }));
    await polled(server, 1);
    expect(await server.tasks[0].requireInput(QUESTION)).toEqual({
      seat: { action: 'accept', content: { seat: 'aisle', bags: 1 } },
    });
    await server.tasks[0].fail({ code: -32000, message: 'No seats' });
    expect(await call).toBeInstanceOf(McpError);
    expect((await call).message).toContain('No seats');
    expect(onElicit).toHaveBeenCalledOnce();
  });

  test("a task's question with no handler is answered by another process", async () => {
    const server = autoClose(await startModernTaskServer());
    const call = failureOf(connect({ url: server.url }).callTool('build'));
    await polled(server, 1);
    const [task] = server.tasks;
    void task.requireInput(QUESTION).then(({ seat }: any) => task.complete(seat.content.seat));
    const { code, handle, questions } = await call;
    expect([code, questions]).toEqual(['INPUT_REQUIRED', QUESTION]);

    const answers = JSON.stringify({ seat: { action: 'accept', content: { seat: 'window' } } });
    expect((await runFixture('resumes.js', server.url, JSON.stringify(handle), answers)).stdout).toBe('window\n');
    expect(server.tasks).toHaveLength(1);
  });
});
