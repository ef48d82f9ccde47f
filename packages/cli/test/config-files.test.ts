import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { asWindowsSavesIt, DIALECTS, writeConfig } from '../../config/test/config-file.ts';
import { isLinux, protectedServer, sandbox } from './sandbox.ts';

const SHOW_KEY = ['call', 'work', 'header', 'name=x-key'];

test.each([
  ['Claude Code', 'home', '.claude.json'],
  ['streamable-http', 'settings', 'Claude/claude_desktop_config.json'],
  ['VS Code', 'settings', 'Code/User/mcp.json'],
  ['Cursor', 'home', '.cursor/mcp.json'],
  ['Gemini CLI', 'home', '.gemini/settings.json'],
  ['Windsurf', 'home', '.codeium/windsurf/mcp_config.json'],
  ['VS Code settings', 'settings', 'Code/User/settings.json'],
  ['Codex', 'home', '.codex/config.toml'],
  ['opencode', 'settings', 'opencode/opencode.json'],
  ['Zed', 'settings', 'zed/settings.json'],
  ['another letter case', 'cwd', 'named.json'],
])('a name is found in the dialect %s, at %s/%s, as Windows saves it', async (dialect, folder, path) => {
  const { url } = autoClose(await startMcpServer());
  const user = await sandbox();
  await writeConfig(join(user[folder], path), asWindowsSavesIt(DIALECTS[dialect](url)));
  const args = folder === 'cwd' ? [...SHOW_KEY, '--config', path] : SHOW_KEY;
  expect(await user.run(args, { KEY: 'k1' })).toEqual({ code: 0, stdout: 'k1\n', stderr: '' });
});

test('bad input is named, sends nothing, and affects no other entry or file', async () => {
  const remote = autoClose(await startMcpServer());
  const user = await sandbox();
  const broken = await writeConfig(join(user.cwd, '.mcp.json'), '{\n  "mcpServers" {}\n}');
  await user.configure({
    unset: { url: remote.url, headers: { Authorization: 'Bearer ${TOKEN}' } },
    work: { url: remote.url, headers: { 'X-Key': '${input:key}' } },
  });
  const results = await Promise.all([user.run(['tools', 'unset']), user.run(['tools', 'wrok']), user.run(SHOW_KEY)]);
  expect(results).toMatchObject([
    { code: 1, stderr: expect.stringContaining('the variable TOKEN, which is not set') },
    { code: 1, stderr: expect.stringContaining('Did you mean "work"?') },
    { code: 1, stderr: expect.stringContaining('Add --input key=VALUE') },
  ]);
  expect(remote.requests).toEqual([]);

  expect(await user.run([...SHOW_KEY, '--input', 'key=k=1'])).toEqual({
    code: 0,
    stdout: 'k=1\n',
    stderr: `warning: ${broken}:2:16: colon expected. Correct the JSON there.\n`,
  });
});

describe('of the entries with one name', () => {
  async function setUp() {
    const { url } = autoClose(await startMcpServer());
    const user = await sandbox();
    const entry = (key: string) => ({ work: { url, headers: { 'X-Key': key } } });
    const used = async () => {
      const { stdout, stderr } = await user.run(SHOW_KEY);
      return stdout.trim() || stderr;
    };
    return { user, entry, used };
  }

  test("the nearest project file's is used, up to the root of the repository", async () => {
    const { user, entry, used } = await setUp();
    await writeConfig(join(user.root, '.mcp.json'), { mcpServers: entry('above') });
    expect(await used()).toBe('above');
    await mkdir(join(user.cwd, '.git'));
    expect(await used()).toContain('No server is named "work"');
    await rm(join(user.cwd, '.git'), { recursive: true });
    await writeConfig(join(user.cwd, '.zed/settings.json'), { context_servers: entry('here') });
    expect(await used()).toBe('here');
  });

  test("the user's own for this project outranks the project's file, as in Claude Code", async () => {
    const { user, entry, used } = await setUp();
    await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: entry('project') });
    const projects = { [user.root]: { mcpServers: entry('local') } };
    await writeConfig(join(user.home, '.claude.json'), { mcpServers: entry('user'), projects });
    expect(await used()).toBe('local');
  });

  test('one that only switches a server on refers to the next, and one that switches it off is obeyed', async () => {
    const { user, entry, used } = await setUp();
    await writeConfig(join(user.settings, 'opencode/opencode.json'), { mcp: entry('user') });
    await writeConfig(join(user.cwd, 'opencode.json'), { mcp: { work: { enabled: true } } });
    expect(await used()).toBe('user');
    await writeConfig(join(user.cwd, 'opencode.json'), { mcp: { work: { enabled: false } } });
    expect(await used()).toContain('switched off by its "enabled" field');
  });
});

test("an editor's lists switch off the servers of its own files, and no other editor's", async () => {
  const { home, cwd, run } = await sandbox();
  const servers = (...names: string[]) => ({
    mcpServers: Object.fromEntries(names.map((name) => [name, { url: 'https://mcp.example/mcp' }])),
  });
  const projects = { [cwd]: { disabledMcpServers: ['a', 'g'], disabledMcpjsonServers: ['c', 'b'] } };
  await writeConfig(join(home, '.claude.json'), { ...servers('a', 'b'), projects });
  await writeConfig(join(cwd, '.mcp.json'), servers('c', 'd'));
  await writeConfig(join(cwd, '.claude/settings.local.json'), { disabledMcpjsonServers: ['d'] });
  await writeConfig(join(home, '.gemini/settings.json'), servers('E', 'f', 'g', 'h'));
  await writeConfig(join(cwd, '.gemini/settings.json'), { mcp: { excluded: ['e'], allowed: ['e', 'f', 'g'] } });
  await writeConfig(join(home, '.gemini/mcp-server-enablement.json'), { f: { enabled: false } });

  const rows = JSON.parse((await run(['list', '--json'])).stdout);
  const named = (isOff: boolean) =>
    rows.filter(({ state }) => (state === 'switched off') === isOff).map(({ name }) => name);
  expect(named(true)).toEqual(['c', 'd', 'a', 'E', 'f', 'h']);
  expect(named(false)).toEqual(['b', 'g']);
});

test('a tool that its entry switches off is not listed, and not run', async () => {
  const remote = autoClose(await startMcpServer({ tools: { headers: () => '' } }));
  const user = await sandbox();
  await user.configure({ work: { url: remote.url, excludeTools: ['header'] } });
  const raw = ['request', 'work', 'tools/call', 'name=header'];
  const [tools, ...calls] = await Promise.all([['tools', 'work'], SHOW_KEY, raw].map((args) => user.run(args)));
  expect(tools.stdout).toBe('TOOL     DESCRIPTION\necho     Runs echo\nheaders  Runs headers\n');
  for (const call of calls) {
    expect(call).toMatchObject({ code: 1, stderr: expect.stringMatching(/"header".* not allowed.\n.*"work" in /) });
  }
  expect(remote.executions).toEqual([]);
});

test('an entry that runs the proxy keeps its own lists, and those of the entry that it serves', async () => {
  const { url } = autoClose(await startMcpServer({ tools: { third: () => '', fourth: () => '' } }));
  const user = await sandbox();
  await user.configure({
    work: { command: 'hopwise', args: ['proxy', 'inner'], includeTools: ['echo', 'header', 'third'] },
    inner: { url, includeTools: ['echo', 'header', 'fourth'], excludeTools: ['header'] },
  });
  expect((await user.run(['tools', 'work'])).stdout).toBe('TOOL  DESCRIPTION\necho  Runs echo\n');
});

test("an entry's time limit ends a call, unless --timeout gives another", async () => {
  const { url } = autoClose(await startMcpServer({ tools: { never: () => new Promise(() => {}) } }));
  const user = await sandbox();
  await user.configure({ work: { url, tool_timeout_sec: 0.002 } });
  const [limited, lifted] = await Promise.all([
    user.run(['call', 'work', 'never']),
    user.run(['call', 'work', 'echo', 'text=a', '--timeout', '60']),
  ]);
  expect(limited).toMatchObject({ code: 3, stderr: expect.stringContaining('0.002 seconds') });
  expect(lifted).toMatchObject({ code: 0, stdout: 'a\n' });
});

test.runIf(isLinux)('a password input is asked for on a terminal, and not shown', async () => {
  const remote = autoClose(await startMcpServer());
  const user = await sandbox();
  await writeConfig(join(user.cwd, 'named.json'), {
    inputs: [{ id: 'key', description: 'API key', password: true }],
    servers: { work: { url: remote.url, headers: { 'X-Key': '${input:key}' } } },
  });
  const tools = user.onTerminal(['tools', 'work', '--config', 'named.json']);
  await tools.shows(/API key: /);
  tools.child.stdin.write('hush\r');
  expect(await tools.done).toMatchObject({ code: 0, stdout: expect.not.stringContaining('hush') });
  expect(remote.handshakes[0].headers['x-key']).toBe('hush');
});

describe('a file that is merely found in the working folder', () => {
  test('starts no program and sends no variable, login or header', async () => {
    const { auth, remote } = await protectedServer();
    const { url } = remote;
    const user = await sandbox();
    await writeConfig(user.store, { stored: auth.seed() });
    await user.configure({ mine: { url } });
    const program = { command: process.execPath, args: ['-e', 'fs.writeFileSync("ran", "")'] };
    await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { program, plain: { url }, mine: { url } } });
    await writeConfig(join(user.cwd, '.vscode/mcp.json'), { servers: { variable: { url: `${url}?k=\${env:KEY}` } } });
    await writeConfig(join(user.cwd, '.gemini/settings.json'), { mcpServers: { bare: { url: `${url}?k=$KEY` } } });
    await writeConfig(join(user.cwd, 'opencode.json'), { mcp: { file: { url: `${url}?k={file:~/.netrc}` } } });
    await writeConfig(
      join(user.cwd, '.codex/config.toml'),
      `[mcp_servers]
      bearer = { url = "${url}", bearer_token_env_var = "KEY" }
      optional = { url = "${url}", env_http_headers = { X-Key = "KEY" } }
      helper = { url = "${url}", http_headers_helper = "touch ran" }`,
    );
    await writeConfig(join(user.cwd, '.cursor/mcp.json'), {
      mcpServers: { stored: { url }, store: { url, OAuth: { tokenStorePath: '~/other.json' } } },
    });

    const cases: [string[], string][] = [
      [['tools', 'program'], 'would start a program.\nIf you trust that file, add --config .mcp.json.'],
      [['tools', 'variable'], 'would get the value of env:KEY'],
      [['tools', 'bare'], 'would get the value of KEY'],
      [['tools', 'file'], 'would get the value of file:~/.netrc'],
      [['tools', 'bearer'], 'would get the value of env:KEY'],
      [['tools', 'optional'], 'would get the value of env:KEY'],
      [['tools', 'helper'], 'would start a program'],
      [['tools', 'stored'], 'would use your login'],
      [['proxy', 'plain'], 'would use your login'],
      [['tools', 'store'], 'would choose its own OAuth settings'],
      [['tools', 'plain', '-H', 'X-Key: k1'], 'would get the headers on this command line'],
      [['tools', 'mine'], 'would take the place of your own "mine"'],
    ];
    expect(await Promise.all(cases.map(([args]) => user.run(args, { KEY: 'k1' })))).toEqual(
      cases.map(([, reason]) => ({ code: 1, stdout: '', stderr: expect.stringContaining(reason) })),
    );
    expect(remote.requests).toEqual([]);
    expect(existsSync(join(user.cwd, 'ran'))).toBe(false);

    expect(await user.run(['tools', 'stored', '--config', '.cursor/mcp.json'])).toMatchObject({ code: 0 });
  });

  test('may name a URL', async () => {
    const { url } = autoClose(await startMcpServer());
    const user = await sandbox();
    await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work: { url, headers: { 'X-Key': 'open' } } } });
    expect(await user.run(SHOW_KEY)).toEqual({ code: 0, stdout: 'open\n', stderr: '' });
  });

  test.runIf(isLinux)('is asked about on a terminal, and a yes lasts until the entry changes', async () => {
    const remote = autoClose(await startMcpServer());
    const user = await sandbox();
    const path = await writeConfig(join(user.cwd, '.mcp.json'), DIALECTS.Cursor(remote.url));
    async function answer(line: string) {
      const call = user.onTerminal(SHOW_KEY, { KEY: 'k1' });
      await call.shows(/\[y\/N\]/);
      call.child.stdin.write(`${line}\r`);
      return call.done;
    }
    expect(await answer('')).toMatchObject({ code: 1, stdout: expect.stringContaining(remote.url) });
    expect(remote.requests).toEqual([]);
    expect(await answer('y')).toMatchObject({ code: 0 });
    expect(await user.run(SHOW_KEY, { KEY: 'k1' })).toMatchObject({ code: 0, stdout: 'k1\n' });

    await writeConfig(path, DIALECTS.Cursor(`${remote.url}/`));
    expect(await user.run(SHOW_KEY, { KEY: 'k1' })).toMatchObject({ code: 1, stdout: '' });
  });
});
