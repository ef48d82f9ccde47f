// A client goes around Node's fetch, to the dispatcher under it. Whatever would see its requests there must still do so.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { McpClient } from '@hopwise/mcp-client';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { startProxy } from '@hopwise/testkit/proxies';
import { failureOf } from '@hopwise/testkit/test-utils';
import { Agent, getGlobalDispatcher, RetryAgent, setGlobalDispatcher } from 'undici';
import { expect, onTestFinished, test } from 'vitest';

const program = fileURLToPath(new URL('fixtures/mocked.js', import.meta.url));

test.for(
  ['msw', 'nock', 'MockAgent', 'ProxyAgent'].flatMap((mock) => [
    [mock, 'before'],
    [mock, 'after'],
  ]),
)('%s gets the requests when it is set up %s the import', async ([mock, when]) => {
  await using server = await startMcpServer();
  await using proxy = await startProxy();
  const env = { ...process.env, MCP_PORT: String(server.port) };
  const { stdout } = await promisify(execFile)(process.execPath, [program, mock, when, proxy.origin], { env });
  expect([stdout, server.executions.length]).toEqual(['hi\n', mock === 'ProxyAgent' ? 1 : 0]);
});

test('a global dispatcher that retries a POST does not run a tool twice', async () => {
  await using server = await startMcpServer({
    guard: ({ message }, response) => message?.method === 'tools/call' && response.destroy(),
  });
  const before = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(before));
  setGlobalDispatcher(new RetryAgent(new Agent(), { methods: ['POST'], minTimeout: 1 }));
  await using client = new McpClient({ url: server.url });
  expect(await failureOf(client.callTool('echo'))).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
  expect(server.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
});
