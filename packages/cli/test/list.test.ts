import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, deferred } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { protectedServer, sandbox } from './sandbox.ts';

const LEAVES_A_TRACE = { command: 'node', args: ['-e', 'fs.writeFileSync("ran", "")'] };

test('list shows each name once, with its file, target and login, and starts and sends nothing', async () => {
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
  expect(stdout.replaceAll('\\', '/')).toBe(`NAME   KIND   STATE           FILE               TARGET
found  stdio  not approved    .mcp.json          node
work   http   logged in       ~/.claude.json +1  ${url}
other  sse    no login        ~/.claude.json     ${url}
keyed  http   no OAuth        ~/.claude.json     ${url}
local  stdio  local           ~/.claude.json     node
asks   http   needs an input  ~/.claude.json     ${url}
unset  http   unusable        ~/.claude.json     \${NOWHERE}
off    -      switched off    ~/.claude.json     -
`);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('the variable NOWHERE') });
  expect([...remote.requests, ...auth.received]).toEqual([]);
  expect(existsSync(join(user.cwd, 'ran'))).toBe(false);
});

test('a target shows what is run or reached, and no secret', async () => {
  const run = (line: string) => ({ command: line.split(' ')[0], args: line.split(' ').slice(1) });
  const cases: [object, string][] = [
    [{ url: 'https://a.example/mcp?k=hush#hush' }, 'https://a.example/mcp'],
    [{ url: 'https://ada:hush@a.example/mcp' }, 'https://a.example/mcp'],
    [{ url: 'https://a.example/fc-0123456789abcdef0123456789abcdef/mcp' }, 'https://a.example/[redacted]/mcp'],
    [{ url: 'https://a.example/s/123e4567-e89b-12d3-a456-426614174000' }, 'https://a.example/s/[redacted]'],
    [{ url: 'https://a.example/${KEY}/mcp?k=hush' }, 'https://a.example/${KEY}/mcp'],
    [{ url: 'https://a.example/${OTHER:-hush}/mcp' }, 'https://a.example/…/mcp'],
    [run('npx -y @scope/server-files@1.2 /srv/notes'), 'npx @scope/server-files@1.2 /srv/notes'],
    [run('uvx db-server -p hush --dsn=hush postgres://ada:hush@db/app'), 'uvx db-server postgres://…@db/app'],
    [run('docker run -i --rm -e PAT=hush ghcr.io/team/server'), 'docker run ghcr.io/team/server'],
    [run('env PASS=hush python -m server sk-hush0123456789ab'), 'env … python server …'],
    [{ command: 'npx mcp-remote https://a.example/sse --header "X-Id: hush"' }, 'npx mcp-remote https://a.example/sse'],
    [{ command: 'server', args: ['{"pass":"hush"}'], env: { A: 'hush' } }, 'server …'],
    [run('db root:hush@tcp(db:3306)/app mysql://ada:hush/hush@db/app'), 'db …@tcp(db:3306)/app mysql://…@db/app'],
    [run('env SK=hush/hush db Server=db;Pwd=hush/hush'), 'env … db …'],
    [{ url: '${OTHER:-https://a.example/hush}/mcp' }, '…/mcp'],
    [run('npx @modelcontextprotocol/server-memory'), 'npx @modelcontextprotocol/server-memory'],
    [run('node C:\\lib\\@scope\\main.js'), 'node C:\\lib\\@scope\\main.js'],
    [{ command: 'server', args: [{ pass: 'hush' }] }, 'server …'],
    [{ url: { pass: 'hush' } }, '…'],
  ];
  const user = await sandbox();
  await user.configure(Object.fromEntries(cases.map(([entry], index) => [`s${index}`, entry])));
  const { stdout, stderr } = await user.run(['list', '--json'], { KEY: 'hush' });
  expect(JSON.parse(stdout).map(({ target }) => target)).toEqual(cases.map(([, target]) => target));
  expect(stdout + stderr).not.toContain('hush');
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
