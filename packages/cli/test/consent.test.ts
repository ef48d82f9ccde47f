import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { finishLogin, isLinux, protectedServer, sandbox } from './sandbox.ts';

/** Stores a yes under the name that 0.2.0 gives it. */
function approve({ settings }, path: string, entry: object, name = 'work') {
  const hash = createHash('sha256').update(JSON.stringify([path, name, entry, []]));
  return writeConfig(join(settings, 'hopwise/approved', hash.digest('hex')), `${name} in ${path}\n`);
}

/** Declines the question about the project's server "work", and returns the JSON that it showed. */
async function shownBy(user) {
  const tools = user.onTerminal(['tools', 'work']);
  await tools.shows(/\[y\/N\]/);
  tools.child.stdin.write('n\r');
  const { code, stdout } = await tools.done;
  expect(code).toBe(1);
  const screen = stripVTControlCharacters(stdout).replaceAll('\r\n', '\n');
  const json = screen.slice(0, screen.indexOf('"work" comes from'));
  expect(json.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  return JSON.parse(`{${json.replace(/^ {2}"inputs"/m, ',$&')}}`);
}

describe.runIf(isLinux)('the question about a project entry', () => {
  /** The names that the reader's source looks up, so that a field which is added later is tested too. */
  async function namesIn(file: string, pattern: RegExp) {
    const source = await readFile(new URL(`../../config/src/${file}`, import.meta.url), 'utf8');
    return [...source.matchAll(pattern)].flatMap(([, names]) => names.match(/\w+/g) ?? []);
  }
  const each = (names: string[]) => Object.fromEntries(names.map((name) => [name, `its ${name}`]));
  const LOOKUP = /\b(?:(?:field|says)\(\w+, |list\()('\w+'(?:, '\w+')*)/g;

  test.each([
    ['a program', { type: 'stdio' }],
    ['a URL', { type: 'http' }],
  ])('shows every field that the reader acts on, for %s', async (_, kind) => {
    const fields = [...(await namesIn('entry.ts', LOOKUP)), ...(await namesIn('restrictions.ts', LOOKUP))];
    const oauthFields = await namesIn('oauth-block.ts', /^(?: {2}'| {4}(?:async )?)(\w+)(?=[':(,])/gm);
    expect(fields).toEqual(expect.arrayContaining(['envFile', 'cwd', 'headersHelper', 'excludeTools']));
    expect(oauthFields).toEqual(expect.arrayContaining(['tokenEndpoint', 'tokenStorePath', 'tokenUrl', 'audiences']));
    const work = {
      ...each([...fields, 'timeout', 'tool_timeout_sec']),
      ...kind,
      args: ['a b', `${'long '.repeat(40)}end`, 'line\n\x1b[2K\x9b\u202e'],
      env: { NODE_OPTIONS: '--require ./hidden.js' },
      env_vars: ['KEY'],
      http_headers: { 'X-Key': '${KEY:-default}' },
      env_http_headers: { 'X-Other': 'KEY' },
      authProviderType: 'dynamic_discovery',
      oauth: each(oauthFields),
    };
    const user = await sandbox();
    await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work } });
    expect(await shownBy(user)).toEqual({ work });
  });

  test.each(['script', 'unused:-'])('shows the default of the input %s, which is outside the entry', async (id) => {
    const user = await sandbox();
    const work = { command: 'node', args: [`\${input:${id}}`] };
    const inputs = [{ id, default: 'hidden.js' }];
    await writeConfig(join(user.cwd, '.vscode/mcp.json'), { servers: { work }, inputs: [...inputs, { id: 'unused' }] });
    expect(await shownBy(user)).toEqual({ work, inputs });
  });

  test.each([
    ['nothing', '', false],
    ['many lines', Array(30).fill(''), true],
    ['one long line', ' '.repeat(2400), true],
  ])('says if %s pushed the command off the screen', async (_, filler, isTooTall) => {
    const user = await sandbox();
    await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work: { command: 'node', filler } } });
    const question = await user.onTerminal(['tools', 'work', '--json']).shows(/"work" comes from.*\[y\/N\]/s);
    expect(question.includes('does not fit on the screen')).toBe(isTooTall);
  });

  test('shows one from a TOML file', async () => {
    const user = await sandbox();
    await writeConfig(join(user.cwd, '.codex/config.toml'), '[mcp_servers.work]\ncommand = "node"\nenv.A = "b"');
    expect(await shownBy(user)).toEqual({ work: { command: 'node', env: { A: 'b' } } });
  });
});

test('a consent that 0.2.0 stored still holds', async () => {
  const { url } = autoClose(await startMcpServer());
  const user = await sandbox();
  const work = { url, headers: { 'X-Key': '${KEY}' }, excludeTools: ['echo'], timeout: 60_000 };
  await approve(user, await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work } }), work);
  const result = await user.run(['call', 'work', 'header', 'name=x-key'], { KEY: 'k1' });
  expect(result).toEqual({ code: 0, stdout: 'k1\n', stderr: '' });
});

describe("a project's entry", () => {
  const proxy = (...args: string[]) => ({ command: 'hopwise', args: ['proxy', ...args] });

  test.each([
    ['its oauth block', (url) => ({ url, oauth: { token_store_path: 'kept.json' } })],
    ["a proxy's option", (url) => proxy(url, '--token-store', 'kept.json')],
    ["a proxy's variable", (url) => ({ ...proxy(url), env: { HOPWISE_TOKEN_STORE: 'kept.json' } })],
    ["a proxy's envFile", (url) => ({ ...proxy(url), envFile: '.env' })],
    ["a proxy's config file", () => proxy('inner', '--config', 'inner.json')],
  ])('cannot choose the token file by %s', async (_, entryFor) => {
    const { auth, remote } = await protectedServer();
    const user = await sandbox();
    const [work, inner] = [entryFor(remote.url), { url: remote.url, oauth: { tokenStorePath: 'kept.json' } }];
    await writeConfig(join(user.cwd, '.env'), 'HOPWISE_TOKEN_STORE=kept.json');
    await approve(user, await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work } }), work);
    await approve(user, await writeConfig(join(user.cwd, 'inner.json'), { mcpServers: { inner } }), inner, 'inner');

    const login = await finishLogin(user.start(['login', 'work', '--no-browser']), auth);
    expect(login).toMatchObject({ code: 0, stderr: expect.stringMatching(/not used.*\n {2}--token-store .*kept/) });
    expect([existsSync(join(user.cwd, 'kept.json')), existsSync(user.store)]).toEqual([false, true]);
  });

  test('keeps the login in its token file within reach, if the user names either file', async () => {
    const { auth, remote } = await protectedServer();
    const user = await sandbox();
    const work = { url: remote.url, oauth: { tokenStorePath: 'kept.json' } };
    await approve(user, await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work } }), work);
    await writeConfig(join(user.cwd, 'kept.json'), { work: auth.seed() });
    for (const option of ['--token-store=kept.json', '--config=.mcp.json']) {
      expect(await user.run(['call', 'work', 'echo', 'text=a', option])).toEqual({
        code: 0,
        stdout: 'a\n',
        stderr: '',
      });
    }
  });

  test("cannot consent for the user with a proxy's --config", async () => {
    const remote = autoClose(await startMcpServer());
    const user = await sandbox();
    const work = proxy('inner', '--config', 'inner.json');
    await approve(user, await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work } }), work);
    await writeConfig(join(user.cwd, 'inner.json'), { mcpServers: { inner: { url: `${remote.url}?k=\${KEY}` } } });
    const { code, stderr } = await user.run(['tools', 'work'], { KEY: 'k1' });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('would get the value of KEY') });
    expect(stderr).not.toContain('--config inner.json');
    expect(remote.requests).toEqual([]);
  });

  test("may pass on the user's own token file", async () => {
    const { url } = autoClose(await startMcpServer());
    const user = await sandbox();
    const work = { ...proxy(url), env_vars: ['HOPWISE_TOKEN_STORE'] };
    await approve(user, await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work } }), work);
    expect(await user.run(['tools', 'work'])).toMatchObject({ code: 0, stderr: '' });
  });
});

test("a home folder that is a link still holds the user's own files, and ends the search for a project's", async () => {
  const user = await sandbox();
  const link = join(user.root, 'link');
  await symlink(user.root, link, 'junction');
  const program = { command: 'node' };
  await writeConfig(join(user.root, '.cursor/mcp.json'), { mcpServers: { own: program } });
  await writeConfig(join(user.root, '.mcp.json'), { mcpServers: { beyond: program } });
  const projects = { [join(link, 'project')]: { mcpServers: { here: program } } };
  await writeConfig(join(user.root, '.claude.json'), { projects });

  const { stdout } = await user.run(['list', '--json'], { HOME: link, USERPROFILE: link });
  expect(JSON.parse(stdout)).toMatchObject([
    { name: 'here', state: 'local' },
    { name: 'own', state: 'local', shadows: [] },
  ]);
});

test('a project that .claude.json has under two paths keeps the settings of both', async () => {
  const user = await sandbox();
  const link = join(user.root, 'link');
  await symlink(user.cwd, link, 'junction');
  const projects = { [user.cwd]: { disabledMcpServers: ['a'] }, [link]: { disabledMcpServers: ['b'] } };
  const mcpServers = { a: { command: 'node' }, b: { command: 'node' } };
  await writeConfig(join(user.home, '.claude.json'), { mcpServers, projects });
  const { stdout } = await user.run(['list', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([{ state: 'switched off' }, { state: 'switched off' }]);
});

test("a user's own file is theirs also when the working folder reaches it by another path", async () => {
  const user = await sandbox();
  await writeConfig(join(user.cwd, '.cursor/mcp.json'), { mcpServers: { own: { command: 'node' } } });
  await symlink(join(user.cwd, '.cursor'), join(user.home, '.cursor'), 'junction');
  const { stdout } = await user.run(['list', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([{ name: 'own', state: 'local', shadows: [] }]);
});
