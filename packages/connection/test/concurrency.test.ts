// Calls and handlers that run at the same time must not hold each other up.
import { startLegacyTaskServer } from '@hopwise/testkit/task-servers';
import { autoClose, deferred, failureOf, never, textOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import {
  all,
  connect,
  DONE,
  event,
  forgetting,
  intercept,
  json,
  openStream,
  rawStdio,
  sent,
  serve,
  status,
  until,
  withResult,
} from './support.ts';

test('thousands of handlers can each wait for a call on the stream that they came on', async () => {
  let answered = 0;
  const connection = connect({
    transport: rawStdio,
    onNotification: () => connection.callTool('empty').then(() => answered++),
  });
  await connection.callTool('flood');
  await until(() => expect(answered).toBe(3000));
});

test('a call is answered over HTTP while the handlers are too far behind', async () => {
  const guard = all(
    intercept('tools/call', (response) => openStream(response).write(event({ method: 'acme/note' }).repeat(2000)), 1),
    intercept('tools/call', (response, { message }) => {
      const params = { ...message.params._meta, progress: 1 };
      openStream(response).write(event({ method: 'notifications/progress', params }));
      // Large enough to come in several chunks.
      response.end(event({ id: message.id, result: { ...DONE, padding: 'x'.repeat(500_000) } }));
    }),
  );
  let waiting = 0;
  const onNotification = () => {
    waiting++;
    return never();
  };
  const connection = connect({ url: (await serve({ guard })).url, onNotification });
  connection.callTool('flood').catch(() => {});
  await until(() => expect(waiting).toBeGreaterThan(1030));
  expect(textOf(await connection.callTool('echo', {}, { timeoutMs: 10_000 }))).toBe('done');
});

test('slow calls still get their progress, their answer and a close after hundreds of quick ones', async () => {
  const streams = [];
  const hold = (response, { message }) => streams.push({ stream: openStream(response), message });
  const connection = connect({ url: (await serve({ guard: intercept('tools/call', hold, 2) })).url });
  const reports = [];
  const answered = connection.callTool('slow', {}, { onProgress: (report) => reports.push(report) });
  await until(() => expect(streams).toHaveLength(1));
  const unanswered = failureOf(connection.callTool('slower'));
  await until(() => expect(streams).toHaveLength(2));
  for (let text = 0; text < 200; text++) expect(textOf(await connection.callTool('echo', { text }))).toBe(`${text}`);

  const [{ stream, message }] = streams;
  stream.write(event({ method: 'notifications/progress', params: { ...message.params._meta, progress: 1 } }));
  stream.end(event({ id: message.id, result: DONE }));
  expect([await answered, reports]).toEqual([DONE, [{ progress: 1 }]]);
  await connection.close();
  expect(await unanswered).toMatchObject({ code: 'CLOSED', mayHaveRun: true });
});

test("a call can be aborted while another call's ping is checking the session", async () => {
  const guard = all(intercept('ping', never), forgetting(status(404, {}, 'Session not found')));
  const server = await serve({ guard });
  let rejections = 0;
  // The connection asks this just before it waits for the ping.
  const isSessionLost = () => ++rejections < 0;
  const connection = connect({ url: server.url, isSessionLost });
  let hasFirstEnded = false;
  connection.callTool('echo').catch(() => (hasFirstEnded = true));
  await until(() => expect(sent(server, 'ping')).toHaveLength(1));

  const controller = new AbortController();
  const second = failureOf(connection.callTool('echo', {}, { signal: controller.signal }));
  await until(() => expect(rejections).toBe(2));
  controller.abort('Enough');
  expect(await second).toBe('Enough');
  expect(hasFirstEnded).toBe(false);
});

test('first calls that start together share one list of tools', async () => {
  const server = autoClose(await startLegacyTaskServer({ guard: intercept('tools/call', withResult(DONE)) }));
  const connection = connect({ url: server.url });
  await connection.connect();
  await Promise.all([1, 2, 3].map(() => connection.callTool('build')));
  expect(sent(server, 'tools/list')).toHaveLength(1);
});

test("a task's result is not lost to a poll that finds the task already forgotten", async () => {
  const forgotten = deferred();
  const guard = all(
    intercept('tasks/get', withResult({ taskId: 'a', status: 'input_required', pollInterval: 20 }), 1),
    intercept('tasks/get', (response, { message }) => {
      json(response, { id: message.id, error: { code: -32602, message: 'Task not found' } });
      forgotten.resolve();
    }),
    intercept('tasks/result', async (response, request) => {
      await forgotten.promise;
      // The client has to read the poll's error first.
      await connection.listTools();
      withResult(DONE)(response, request);
    }),
  );
  const connection = connect({ url: autoClose(await startLegacyTaskServer({ guard })).url });
  expect(textOf(await connection.callTool('build'))).toBe('done');
});

test('a task that the server loses while its result is awaited has an unknown outcome', async () => {
  const notFound = (response, { message }) =>
    json(response, { id: message.id, error: { code: -32602, message: 'Task not found' } });
  const guard = all(
    intercept('tasks/get', withResult({ taskId: 'a', status: 'input_required', pollInterval: 20_000 }), 1),
    intercept('tasks/result', (response) => response.destroy(), 1),
    intercept('tasks/result', notFound),
    intercept('tasks/get', notFound),
  );
  const connection = connect({ url: autoClose(await startLegacyTaskServer({ guard })).url });
  expect(await failureOf(connection.callTool('build'))).toMatchObject({
    code: 'OUTCOME_UNKNOWN',
    handle: { taskId: expect.any(String) },
  });
});
