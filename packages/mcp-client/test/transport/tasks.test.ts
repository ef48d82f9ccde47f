import { McpClientTransport, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startEverything } from '@hopwise/testkit/everything';
import { startLegacyTaskServer } from '@hopwise/testkit/task-servers';
import { autoClose } from '@hopwise/testkit/test-utils';
import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { afterAll, beforeAll, expect, test } from 'vitest';

const INFO = { name: 'host', version: '1' };
const RESEARCH = { name: 'simulate-research-query', arguments: { topic: 'hops' } };
const REPORT = { content: [{ text: expect.stringContaining('Research Report: hops') }] };

let everything;
beforeAll(async () => {
  everything = await startEverything();
});
afterAll(() => everything.close());

/** A transport to server-everything that loses the answer to its first poll. `sent` has the method of each message. */
function withCutPoll() {
  const sent: string[] = [];
  const count = (method) => sent.filter((each) => each === method).length;
  const cutFirstPoll = (next) => async (url, init) => {
    const { method } = JSON.parse(init.body ?? '{}');
    const isFirstPoll = method === 'tasks/get' && count(method) === 0;
    sent.push(method);
    const response = await next(url, init);
    if (!isFirstPoll) return response;
    await response.text();
    return new Response('', response);
  };
  return { transport: new McpClientTransport({ url: everything.url, middleware: [cutFirstPoll] }), count };
}

test.concurrent('a host that asks for a task polls it by itself, and it is started once', async () => {
  const { transport, count } = withCutPoll();
  await using _ = transport;
  const host = new ClientV1(INFO);
  await host.connect(transport);
  await host.listTools();

  const messages: unknown[] = [];
  for await (const message of host.experimental.tasks.callToolStream(RESEARCH)) messages.push(message);
  expect(messages[0]).toMatchObject({ type: 'taskCreated' });
  expect(messages.at(-1)).toMatchObject({ type: 'result', result: REPORT });
  expect(count('tools/call')).toBe(1);
});

test.concurrent.for([
  ['1.x', ClientV1],
  ['2.x', ClientV2],
] as const)('an ordinary call from SDK %s gets the final result, and the task is started once', async ([, Client]) => {
  const { transport, count } = withCutPoll();
  await using _ = transport;
  const host = new Client(INFO);
  await host.connect(transport);
  await host.listTools();

  expect(await host.callTool(RESEARCH)).toMatchObject(REPORT);
  expect(count('tools/call')).toBe(1);
});

test.for([
  ['the host', { task: {} }],
  ['the transport', undefined],
] as const)('a task that %s polls outlives an expiry and a lost session', async ([, options]) => {
  const auth = autoClose(await startAuthServer());
  const remote = autoClose(await startLegacyTaskServer({ guard: auth.guard }));
  const store = memoryStore();
  await store.write('work', auth.seed());
  const host = autoClose(new ClientV1(INFO));
  await host.connect(new McpClientTransport({ url: remote.url, serverName: 'work', oauth: { store } }));
  const count = (method) => remote.requests.filter(({ message }) => message?.method === method).length;

  const lastMessage = (async () => {
    let last: unknown;
    for await (last of host.experimental.tasks.callToolStream({ name: 'build' }, undefined, options));
    return last;
  })();
  await expect.poll(() => count('tasks/get')).toBeGreaterThan(0);
  const refreshes = auth.refreshes.length;
  auth.expireAccessTokens();
  remote.loseSessions();
  await expect.poll(() => count('notifications/initialized')).toBe(2);
  await remote.tasks[0].complete('built');

  expect(await lastMessage).toMatchObject({ type: 'result', result: { content: [{ text: 'built' }] } });
  expect(auth.refreshes).toHaveLength(refreshes + 1);
  expect(remote.tasks).toHaveLength(1);
});

test('a task that is lost gives advice that a host can follow', async () => {
  const guard = ({ message }, response) => message?.method === 'tasks/get' && Boolean(response.writeHead(400).end());
  const remote = autoClose(await startLegacyTaskServer({ guard }));
  const host = autoClose(new ClientV2(INFO));
  await host.connect(new McpClientTransport({ url: remote.url }));
  await expect(host.callTool({ name: 'build' })).rejects.toMatchObject({
    data: { code: 'OUTCOME_UNKNOWN', advice: 'Check its effect before you repeat it.' },
  });
});
