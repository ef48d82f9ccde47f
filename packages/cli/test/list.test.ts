import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, deferred } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { protectedServer, sandbox } from './sandbox.ts';

const LEAVES_A_TRACE = { command: process.execPath, args: ['-e', 'fs.writeFileSync("ran", "")'] };

test('list shows each server with its file, kind and login, and starts and sends nothing', async () => {
  const { auth, remote } = await protectedServer();
  const { url } = remote;
  const user = await sandbox();
  await writeConfig(user.store, { work: auth.seed() });
  await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { found: LEAVES_A_TRACE } });
  await writeConfig(join(user.home, '.cursor/mcp.json'), { mcpServers: { work: { url } } });
  await user.configure({
    work: { url },
    other: { type: 'sse', url },
    keyed: { url, headersHelper: 'touch ran' },
    local: LEAVES_A_TRACE,
    asks: { url, headers: { 'X-Key': '${input:key}' } },
    unset: { url: '${NOWHERE}' },
    off: { url, disabled: true },
  });

  const { code, stdout, stderr } = await user.run(['list']);
  expect(stdout.replaceAll('\\', '/')).toBe(`NAME   KIND   STATE           FILE
found  stdio  not approved    .mcp.json
work   http   logged in       ~/.claude.json
other  sse    no login        ~/.claude.json
keyed  http   no OAuth        ~/.claude.json
local  stdio  local           ~/.claude.json
asks   http   needs an input  ~/.claude.json
unset  http   unusable        ~/.claude.json
off    -      switched off    ~/.claude.json
work   http   shadowed        ~/.cursor/mcp.json
`);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('the variable NOWHERE') });
  expect([...remote.requests, ...auth.received]).toEqual([]);
  expect(existsSync(join(user.cwd, 'ran'))).toBe(false);
});

test('--check connects side by side, and leaves out what a project has not been allowed', async () => {
  let arrivals = 0;
  const bothArrived = deferred();
  async function guard() {
    if (++arrivals === 2) bothArrived.resolve();
    await bothArrived.promise;
  }
  const { url } = autoClose(await startMcpServer({ guard }));
  const locked = (await protectedServer()).remote;
  const user = await sandbox();
  await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { found: LEAVES_A_TRACE } });
  await user.configure({ one: { url }, two: { url }, locked: { url: locked.url } });

  const { code, stdout, stderr } = await user.run(['list', '--check', '--json']);
  expect({ code, stderr }).toEqual({ code: 4, stderr: '' });
  expect(JSON.parse(stdout)).toMatchObject([
    { name: 'found', state: 'not approved' },
    { name: 'one', state: 'ok', tools: 2 },
    { name: 'two', state: 'ok', tools: 2 },
    { name: 'locked', state: 'needs a login', error: { advice: expect.stringContaining('hopwise login locked') } },
  ]);
  expect(existsSync(join(user.cwd, 'ran'))).toBe(false);
});
