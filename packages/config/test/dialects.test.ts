import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { loadConfig } from '@hopwise/config';
import { temporaryFolder } from '@hopwise/testkit/test-utils';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { asWindowsSavesIt, configFile, writeConfig } from './config-file.ts';

const url = 'https://mcp.example/mcp';

/** Stands in for a server: it reports how it was started. */
const SHOW = `const { KEY, MODE, UNSET } = process.env;
  const params = { args: process.argv.slice(2), env: { KEY, MODE, UNSET } };
  console.log(JSON.stringify({ jsonrpc: '2.0', method: 'started', params }));`;

/** What the entries of these names mean, in whichever dialect. */
const local = { args: ['--mode', 'a b'], env: { KEY: 'k1', MODE: 'fast' } };
const remote = { url, serverName: 'remote', headers: { Authorization: 'Bearer k1', 'X-Team': 'blue' } };
const login = { url, serverName: 'login', headers: {}, oauth: { clientId: 'app', scope: 'read write' } };

/** Gives a remote server's options, or what a local one's program reports. */
async function observe(server) {
  if (server.url) return server;
  const transport = await server.transport();
  const started = new Promise<any>((resolve) => {
    transport.onmessage = resolve;
  });
  await transport.start();
  const { params } = await started;
  await transport.close();
  return params;
}

async function load(path: string, env: Record<string, string> = { KEY: 'k1' }) {
  const { servers, problems } = await loadConfig(path, { env });
  const observed = await Promise.all(
    Object.entries(servers).map(async ([name, server]) => [name, await observe(server)]),
  );
  return { servers: Object.fromEntries(observed), problems };
}

describe.each([
  ['codex.toml', '.codex/config.toml', { local, remote, login }],
  ['opencode.jsonc', 'opencode.jsonc', { local, remote, login }],
  ['zed.json', '.zed/settings.json', { local, nested: local, remote }],
  ['gemini.json', '.gemini/settings.json', { local, remote, login }],
  ['windsurf.json', 'mcp_config.json', { local, remote }],
  ['vscode.json', '.vscode/settings.json', { local, remote }],
  ['claude-plugin.json', '.mcp.json', { local, remote }],
])('%s', (fixture, place, expected) => {
  const comment = fixture.endsWith('.toml') ? '# "url" = {' : '// "url": {';

  test.each([
    ['as it is', (text: string) => text],
    [
      'with a byte order mark, CRLF and comments',
      (text: string) => asWindowsSavesIt(text.replaceAll('\n', ` ${comment}\n`)),
    ],
  ])('is read as its editor reads it, %s', async (_, save) => {
    const project = await temporaryFolder();
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(project);
    onTestFinished(() => cwd.mockRestore());
    const text = await readFile(new URL(`fixtures/${fixture}`, import.meta.url), 'utf8');
    await writeConfig(join(project, 'show.mjs'), SHOW);
    await writeConfig(join(project, 'key.txt'), asWindowsSavesIt('k1\n'));

    const { servers, problems } = await load(await writeConfig(join(project, place), save(text)));
    expect(servers).toEqual(expected);
    const off = { name: 'off', message: expect.stringContaining('switched off') };
    expect(problems).toEqual(/\boff\b/.test(text) ? [off] : []);
  });
});

test("Gemini CLI's OAuth settings are read, and a dollar sign that names no variable stays", async () => {
  const oauth = {
    issuer: 'https://id.example',
    authorizationUrl: 'https://id.example/authorize',
    tokenUrl: 'https://id.example/token',
    audiences: ['a', 'b'],
    clientSecret: 'pa$word-$KEY',
  };
  const { servers } = await load(await configFile({ mcpServers: { work: { httpUrl: url, oauth } } }));
  expect(servers.work.oauth).toEqual({
    authorizationServerUrl: oauth.issuer,
    authorizationEndpoint: oauth.authorizationUrl,
    tokenEndpoint: oauth.tokenUrl,
    authorizationParams: { audience: 'a b' },
    tokenParams: { audience: 'a b' },
    clientSecret: 'pa$word-k1',
  });
});

test("a command may be a whole line, and an argument may name a variable of the entry's own", async () => {
  const work = { command: 'node "my show.mjs" --mode', args: ['${MODE}'], env: { MODE: 'a b' } };
  const path = await configFile({ mcpServers: { work } }, '.mcp.json');
  await writeConfig(join(dirname(path), 'my show.mjs'), SHOW);
  expect((await load(path, {})).servers.work.args).toEqual(['--mode', 'a b']);
});

test("a written ~ is the home folder, and one at the start of a variable's value is text", async () => {
  const home = await temporaryFolder();
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const args = ['show.mjs', '${PASSWORD}', '~/a', '${UNSET:-~/b}', '${input:folder}'];
  const work = { command: 'node', args, env: { KEY: '${PASSWORD}', MODE: '~/d' } };
  const path = await configFile({ inputs: [{ id: 'folder', default: '~/c' }], servers: { work } }, '.mcp.json');
  await writeConfig(join(dirname(path), 'show.mjs'), SHOW);
  expect((await load(path, { PASSWORD: '~/x9' })).servers.work).toEqual({
    args: ['~/x9', `${home}/a`, `${home}/b`, `${home}/c`],
    env: { KEY: '~/x9', MODE: `${home}/d` },
  });
});

test.skipIf(process.platform === 'win32')('a shell gets its own variables as they are written', async () => {
  const work = { command: 'sh', args: ['-c', '$RUN'], env: { RUN: 'node show.mjs ran' } };
  const path = await configFile({ mcpServers: { work } }, '.mcp.json');
  await writeConfig(join(dirname(path), 'show.mjs'), SHOW);
  expect((await load(path, {})).servers.work.args).toEqual(['ran']);
});

test('scopes beside an Authorization header do not turn OAuth on', async () => {
  const headers = { Authorization: 'Bearer k1' };
  const { servers } = await load(await configFile({ mcpServers: { work: { url, headers, scopes: ['read'] } } }));
  expect(servers.work).toEqual({ url, serverName: 'work', headers });
});
