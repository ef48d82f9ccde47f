// The life of a local server's processes. `npm run check:runtimes` has more, for each runtime.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadConfig, McpClient } from '@hopwise/mcp-client';
import { LINGERING_SERVER, startRollCall } from '@hopwise/testkit/roll-call';
import { autoClose, failureOf, temporaryFolder, textOf } from '@hopwise/testkit/test-utils';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { configFile } from '../../config/test/config-file.ts';

const direct = (...args: string[]) => ({ command: process.execPath, args: [LINGERING_SERVER, ...args] });

/** With a command after it, the server cannot take the shell's place. */
const underShell = (...args: string[]) => ({
  command: 'sh',
  args: ['-c', '"$@"; exit', 'sh', process.execPath, LINGERING_SERVER, ...args],
});

async function clientFor(local: object) {
  const { servers } = await loadConfig(await configFile({ mcpServers: { local } }));
  return autoClose(new McpClient(servers.local));
}

function startScript(code: string) {
  const source = `import { loadConfig, McpClient } from '@hopwise/mcp-client';\n${code}`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', source], {
    cwd: import.meta.dirname,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

describe.skipIf(process.platform === 'win32')("a config file's server", () => {
  test('is gone after close(), though it is under a shell and ignores SIGTERM', async () => {
    await using rollCall = await startRollCall();
    const client = await clientFor(underShell(rollCall.port, '--stubborn'));
    await client.connect();
    await client.close();
    expect(await rollCall.allGone()).toBe(1);
  });

  test('is gone after the program that started it is killed', async () => {
    await using rollCall = await startRollCall();
    const path = await configFile({ mcpServers: { local: underShell(rollCall.port) } });
    const script = startScript(`const { servers } = await loadConfig(${JSON.stringify(path)});
      await new McpClient(servers.local).callTool('hang');`);
    await rollCall.busy;
    script.kill('SIGKILL');
    expect(await rollCall.allGone()).toBe(1);
  });

  test('takes its child along when it dies, and the next call starts another', async () => {
    await using rollCall = await startRollCall();
    const client = await clientFor(direct(rollCall.port));
    expect(await failureOf(client.callTool('crash'))).toMatchObject({
      code: 'OUTCOME_UNKNOWN',
      problem: expect.stringContaining('exited with code 7'),
    });
    expect(await rollCall.allGone()).toBe(2);
    expect(textOf(await client.callTool('about'))).toContain('"pid":');
  });

  test('can finish its work when its input ends, before any signal', async () => {
    const lines: string[] = [];
    const local = { command: 'sh', args: ['-c', 'cat >/dev/null; sleep 0.1; echo saved >&2'] };
    const path = await configFile({ mcpServers: { local } });
    const { servers } = await loadConfig(path, { onStderr: (line) => lines.push(line) });
    const transport = await Object(servers.local).transport();
    await transport.start();
    await transport.close();
    expect(lines).toEqual(['saved']);
  });

  test('can also finish its work when the program exits without close()', async () => {
    const cwd = await temporaryFolder();
    const local = { command: 'sh', args: ['-c', 'cat >/dev/null; sleep 0.1; echo saved >state'], cwd };
    startScript(`const { servers } = await loadConfig(${JSON.stringify(await configFile({ mcpServers: { local } }))});
      await (await servers.local.transport()).start();
      process.exit();`);
    await expect.poll(() => readFile(join(cwd, 'state'), 'utf8'), { timeout: 10_000 }).toBe('saved\n');
  });

  test('is gone after a program with no PATH exits, though it ignores SIGTERM', async () => {
    await using rollCall = await startRollCall();
    const path = await configFile({ mcpServers: { local: direct(rollCall.port, '--stubborn') } });
    const script = startScript(`process.env.PATH = '/nonexistent';
      const { servers } = await loadConfig(${JSON.stringify(path)});
      await new McpClient(servers.local).connect();
      process.exit();`);
    await once(script, 'exit');
    expect(await rollCall.allGone()).toBe(1);
  });

  test('can write to its pipes after SIGTERM, though that has ended its launcher', async () => {
    await using rollCall = await startRollCall();
    const lines: string[] = [];
    const saving = 'trap "sleep 0.4; echo; echo saved >&2" TERM; "$@"; exit';
    const { command, args } = direct(rollCall.port);
    const local = { command: 'sh', args: ['-c', '"$@"; exit', 'sh', 'sh', '-c', saving, 'sh', command, ...args] };
    const path = await configFile({ mcpServers: { local } });
    const { servers } = await loadConfig(path, { onStderr: (line) => lines.push(line) });
    const client = autoClose(new McpClient(servers.local));
    await client.connect();
    await client.close();
    expect(lines).toContain('saved');
  });
});

describe.skipIf(process.platform === 'win32')("an SDK transport of the user's", () => {
  test("ends its session when its process exits, though that one's child holds stdout", async () => {
    await using rollCall = await startRollCall();
    await using client = new McpClient({ transport: () => new StdioClientTransport(direct(rollCall.port)) });
    expect(await failureOf(client.callTool('crash'))).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(textOf(await client.callTool('about'))).toContain('"pid":');
  });

  test('lets a script exit after close(), though the server outlives its launcher', async () => {
    await using rollCall = await startRollCall();
    const script = startScript(`import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
      const launch = ${JSON.stringify({ ...underShell(rollCall.port), stderr: 'pipe' })};
      const client = new McpClient({ transport: () => new StdioClientTransport(launch) });
      await client.callTool('about');
      await client.close();`);
    expect(await once(script, 'exit')).toEqual([0, null]);
  });
});
