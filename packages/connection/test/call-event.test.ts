import { McpConnection } from '@hopwise/connection';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { never, printed } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';

test('each call ends with one event, which holds no argument, result or error text', async () => {
  const controller = new AbortController();
  const tools = {
    fails: () => ({ isError: true, content: [{ type: 'text' as const, text: 'secret' }] }),
    hangs: never,
    leaves: () => (controller.abort(new Error('secret')), never()),
  };
  await using server = await startMcpServer({ tools });
  const events: Record<string, unknown>[] = [];
  let isBroken = false;
  await using connection = new McpConnection({
    url: server.url,
    headers: () => (isBroken ? Promise.reject(new Error('secret')) : {}),
    onEvent: (event) => event.type === 'call' && events.push(event),
  });
  const ignore = () => {};

  await connection.connect();
  await connection.tools();
  await connection.callTool('echo', { text: 'secret' });
  server.loseSessions();
  await connection.getPrompt('greet', { name: 'secret' });
  await connection.callTool('fails');
  await connection.callTool('unknown').catch(ignore);
  await connection.callTool('hangs', {}, { timeoutMs: 20 }).catch(ignore);
  await connection.callTool('leaves', {}, { signal: controller.signal }).catch(ignore);
  isBroken = true;
  await connection.readResource('test://secret').catch(ignore);
  await connection.close();
  await connection.callTool('echo').catch(ignore);

  const expected = [
    ['tools/list', undefined, 'ok'],
    ['tools/call', 'echo', 'ok'],
    ['prompts/get', undefined, 'ok'],
    ['tools/call', 'fails', 'tool_error'],
    ['tools/call', 'unknown', '-32602'],
    ['tools/call', 'hangs', 'TIMEOUT'],
    ['tools/call', 'leaves', 'cancelled'],
    ['resources/read', undefined, '_OTHER'],
    ['tools/call', 'echo', 'CLOSED'],
  ];
  const durationMs = expect.any(Number);
  expect(events).toEqual(
    expected.map(([method, tool, outcome]) => ({ type: 'call', method, tool, durationMs, outcome })),
  );
  expect(printed(events)).not.toContain('secret');
});
