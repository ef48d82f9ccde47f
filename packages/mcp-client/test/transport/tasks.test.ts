import { McpClientTransport } from '@hopwise/mcp-client';
import { startEverything } from '@hopwise/testkit/everything';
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

test.concurrent('a host with no tasks gets the final result, and the task is started once', async () => {
  const { transport, count } = withCutPoll();
  await using _ = transport;
  const host = new ClientV2(INFO);
  await host.connect(transport);
  await host.listTools();

  expect(await host.callTool(RESEARCH)).toMatchObject(REPORT);
  expect(count('tools/call')).toBe(1);
});
