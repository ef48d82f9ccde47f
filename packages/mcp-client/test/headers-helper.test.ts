import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { loadConfig, McpClient } from '@hopwise/mcp-client';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { LINGERING_SERVER, startRollCall } from '@hopwise/testkit/roll-call';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { configFile, writeConfig } from '../../config/test/config-file.ts';

/** Prints a new key at each run. */
const COUNTING = `import { appendFileSync, readFileSync } from 'node:fs';
  appendFileSync('runs', 'x');
  const { CLAUDE_CODE_MCP_SERVER_NAME: name, CLAUDE_CODE_MCP_SERVER_URL: url } = process.env;
  console.log(JSON.stringify({ Authorization: 'key-' + readFileSync('runs').length, 'X-For': name + ' ' + url }));`;

async function clientWith(script: string, url: string) {
  const work = { url, headers: { 'x-for': 'fixed', 'X-Team': 'blue' }, headersHelper: 'node helper.mjs' };
  const path = await configFile({ mcpServers: { work } }, '.mcp.json');
  await writeConfig(join(dirname(path), 'helper.mjs'), script);
  const runs = () =>
    readFile(join(dirname(path), 'runs'), 'utf8').then(
      ({ length }) => length,
      () => 0,
    );
  return { client: new McpClient((await loadConfig(path)).servers.work), runs };
}

test('the helper runs before the first request, and once more when calls get a 401', async () => {
  let accepted = 'key-1';
  const guard = ({ headers }, response) => headers.authorization !== accepted && response.writeHead(401).end();
  await using remote = await startMcpServer({ guard });
  const { client, runs } = await clientWith(COUNTING, remote.url);
  await using _ = client;
  expect(await runs()).toBe(0);

  await client.callTool('echo');
  await client.callTool('echo');
  expect(await runs()).toBe(1);
  expect(remote.executions[0].headers).toMatchObject({ 'x-for': `work ${remote.url}`, 'x-team': 'blue' });

  accepted = 'key-2';
  await Promise.all([client.callTool('echo'), client.callTool('echo'), client.callTool('echo')]);
  expect(await runs()).toBe(2);
  expect(remote.executions).toHaveLength(5);
});

test.each([
  ['console.error("not signed in"); console.log("hush"); process.exit(2)', 'exit code 2. It wrote: "not signed in"'],
  ['console.log("hush")', 'did not print a JSON object of strings'],
  ['console.log(JSON.stringify({ "X-Key": "hush\\nX: 1" }))', 'illegal value'],
])('when it fails, nothing is sent and its output is not shown: %s', async (script, cause) => {
  await using remote = await startMcpServer();
  await using client = (await clientWith(script, remote.url)).client;
  const error = await failureOf(client.listTools());
  expect(error).toMatchObject({ code: 'HEADER_INVALID', message: expect.stringContaining(cause) });
  expect(error.message).not.toContain('hush');
  expect(remote.requests).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a child that it leaves is ended, and holds up no request', async () => {
  await using remote = await startMcpServer();
  await using rollCall = await startRollCall();
  const script = `import { spawn } from 'node:child_process';
    const args = ${JSON.stringify([LINGERING_SERVER, rollCall.port, '--child'])};
    spawn(process.execPath, args, { stdio: ['ignore', 'inherit', 'pipe'] }).stderr.once('data', () => {
      console.log('{"X-Key": "k1"}');
      process.exit();
    });`;
  await using client = (await clientWith(script, remote.url)).client;
  await client.connect();
  expect([remote.handshakes[0].headers['x-key'], await rollCall.allGone()]).toEqual(['k1', 1]);
});
