import { dirname, join } from 'node:path';
import { loadConfig, McpClient } from '@hopwise/mcp-client';
import { everythingOverStdio } from '@hopwise/testkit/everything';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { failureOf, temporaryFolder } from '@hopwise/testkit/test-utils';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { asWindowsSavesIt, configFile, DIALECTS, writeConfig } from '../../config/test/config-file.ts';

const url = 'https://mcp.example/mcp';

async function load(entry: unknown, env = {}) {
  const path = await configFile({ mcpServers: { work: entry } });
  const { servers, problems } = await loadConfig(path, { env });
  return { server: servers.work as any, problem: problems[0]?.message, path };
}

afterEach(() => vi.unstubAllEnvs());

describe.each(Object.entries(DIALECTS))('a file in the dialect: %s', (editor, dialect) => {
  test.each([
    ['as it is', (text: string) => text],
    ['as Windows saves it', asWindowsSavesIt],
  ])('gives the same options %s', async (_, save) => {
    const path = await configFile(save(dialect(url)), editor === 'Codex' ? 'config.toml' : 'mcp.json');
    expect(await loadConfig(path, { env: { KEY: 'k1' } })).toEqual({
      servers: { work: { url, serverName: 'work', headers: { 'X-Key': 'k1' }, oauth: {} } },
      problems: [],
    });
  });
});

describe('a remote entry', () => {
  test('makes a client that sends the expanded header', async () => {
    await using remote = await startMcpServer();
    const { server } = await load({ url: remote.url, headers: { Authorization: 'Bearer ${TOKEN}' } }, { TOKEN: 't1' });
    await using client = new McpClient(server);
    const { content } = await client.callTool('header', { name: 'authorization' });
    expect(content).toEqual([{ type: 'text', text: 'Bearer t1' }]);
  });

  test.each([{ headers: { AUTHORIZATION: 'Bearer x' } }, { oauth: false }, { oauth: { enabled: false } }])(
    'has no OAuth with %j',
    async (fields) => {
      const { server } = await load({ url, ...fields });
      expect(server.url).toBe(url);
      expect(server).not.toHaveProperty('oauth');
    },
  );

  test('of type sse pins that protocol', async () => {
    expect((await load({ type: 'sse', url })).server.protocol).toBe('sse');
  });

  test('hands on its oauth block, with the store found from the file or the home folder', async () => {
    const oauth = {
      authorizationServerUrl: 'https://id.example/auth/v1',
      clientId: 12345,
      clientSecret: '${SECRET}',
      resource: false,
      grant: 'client_credentials',
      authorizationParams: { audience: '${AUDIENCE:-api}' },
      dpop: true,
      offlineAccess: false,
      bearer: 'id_token',
      trustedIssuer: 'https://id.example',
      deviceAuthorizationEndpoint: 'https://id.example/device',
      assertionAudience: 'endpoint',
      privateKey: { key: 'pem', kid: 'k', certificate: 'cert' },
      scope: null,
    };
    const { server, path } = await load({ url, oauth: { ...oauth, tokenStorePath: 'tokens.json' } }, { SECRET: 's1' });
    expect(server.oauth).toEqual({
      ...oauth,
      clientId: '12345',
      clientSecret: 's1',
      authorizationParams: { audience: 'api' },
      scope: undefined,
      tokenStorePath: join(dirname(path), 'tokens.json'),
    });

    const home = await temporaryFolder();
    vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
    const inHome = await load({ url, oauth: { tokenStorePath: '~/tokens.json' } });
    expect(inHome.server.oauth).toEqual({ tokenStorePath: join(home, 'tokens.json') });
  });

  test("reads Cursor's and Claude Code's OAuth settings", async () => {
    const cursor = await load({ url, auth: { CLIENT_ID: 'c', CLIENT_SECRET: 's', scopes: ['read', 'write'] } });
    expect(cursor.server.oauth).toEqual({ clientId: 'c', clientSecret: 's', scope: 'read write' });

    const authServerMetadataUrl = 'https://id.example/.well-known/oauth-authorization-server/tenant';
    const claude = await load({ url, oauth: { callbackPort: 8080, authServerMetadataUrl, scopes: 'read' } });
    expect(claude.server.oauth).toEqual({
      redirectUri: 'http://localhost:8080/callback',
      authorizationServerUrl: 'https://id.example/tenant',
      scope: 'read',
    });
  });
});

describe('a stdio entry', () => {
  test('starts its program with its own variables, and none of ours', async () => {
    vi.stubEnv('UNRELATED_SECRET', 'hush');
    const { command, args } = everythingOverStdio;
    const env = { PLACE: '${workspaceFolder}', BOTH: '${KEY}', PORT: 80 };
    const path = await configFile({ servers: { all: { command, args, env, envFile: '.env' } } }, '.vscode/mcp.json');
    const workspace = dirname(dirname(path));
    await writeConfig(join(workspace, '.env'), asWindowsSavesIt('FROM_FILE="a b"\nBOTH=file\n'));

    const onStderr = vi.fn();
    const { servers } = await loadConfig(path, { env: { KEY: 'k1' }, onStderr });
    await using client = new McpClient(servers.all);
    const seen = JSON.parse(((await client.callTool('get-env')).content[0] as any).text);
    expect(seen).toMatchObject({ PLACE: workspace, BOTH: 'k1', PORT: '80', FROM_FILE: 'a b' });
    expect(seen).not.toHaveProperty('UNRELATED_SECRET');
    await vi.waitFor(() => expect(onStderr).toHaveBeenCalledWith(expect.stringContaining('Starting'), 'all'));
  });
});

test('a program gets our proxy and certificate variables, unless its entry sets them', async () => {
  const passed = { HTTP_PROXY: 'http://127.0.0.1:9', no_proxy: 'a', NODE_USE_SYSTEM_CA: '0', REQUESTS_CA_BUNDLE: 'b' };
  const withheld = { https_proxy: 'ours', PROXY_PASSWORD: 'hush', NODE_TLS_REJECT_UNAUTHORIZED: '1' };
  for (const [name, value] of Object.entries({ ...passed, ...withheld })) vi.stubEnv(name, value);
  const { server } = await load({ ...everythingOverStdio, env: { HTTPS_PROXY: 'http://127.0.0.1:7' } });
  await using client = new McpClient(server);
  const seen = JSON.parse(((await client.callTool('get-env')).content[0] as any).text);
  expect(seen).toMatchObject({ ...passed, HTTPS_PROXY: 'http://127.0.0.1:7' });
  expect(Object.keys(withheld).filter((name) => name in seen)).toEqual([]);
});

describe("an entry's restrictions", () => {
  test.each([
    [{ excludeTools: ['header'] }, ['echo']],
    [{ disabledTools: ['header'] }, ['echo']],
    [{ excludedTools: ['header'] }, ['echo']],
    [{ allowedTools: ['echo'] }, ['echo']],
    [{ enabled_tools: ['echo'] }, ['echo']],
    [{ includeTools: ['echo(text)'] }, ['echo']],
    [{ enabled_tools: [] }, []],
    [{ enabled_tools: ['echo', 'header'], includeTools: ['echo'] }, ['echo']],
    [{ disabled_tools: ['echo'], excludeTools: ['header'] }, []],
  ])('%j leave the tools %j, and no other runs', async (lists, left) => {
    await using remote = await startMcpServer();
    await using client = new McpClient((await load({ url: remote.url, ...lists })).server);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(left);
    await expect(client.callTool('header')).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
    expect(remote.executions).toEqual([]);
  });

  test('hold for a program too', async () => {
    const { server } = await load({ ...everythingOverStdio, enabled_tools: ['echo'], sandboxEnabled: false });
    await using client = new McpClient(server);
    expect((await client.listTools()).tools).toMatchObject([{ name: 'echo' }]);
  });

  test.each([
    ['config.toml', '[mcp_servers.work]\ncommand = "node"\ntool_timeout_sec = 1800.5', 1_800_500],
    ['settings.json', { context_servers: { work: { url, timeout: 3600 } } }, 3_600_000],
    ['settings.json', { mcpServers: { work: { url, timeout: 500 } } }, 500],
    ['opencode.json', { mcp: { work: { url, timeout: 3000 } } }, 3000],
    ['.mcp.json', { mcp: { url, headers: { a: 'b' } }, work: { url, timeout: 60 } }, 60_000],
    ['mcp.json', { mcpServers: { work: { url, timeout: '60' } } }, 60_000],
    ['mcp.json', { mcpServers: { work: { url, timeout: 3600 } } }, 3_600_000],
  ])("have a time limit in its editor's unit: %s with %j", async (name, content, timeoutMs) => {
    expect((await loadConfig(await configFile(content, name))).servers.work).toMatchObject({ timeoutMs });
  });
});

describe('a bad entry', () => {
  test.each([
    ['secret', /must be an object/],
    [{}, /either a "url" or a "command"/],
    [{ url, command: 'secret' }, /either a "url" or a "command"/],
    [{ type: 'ws', url }, /"type" must be/],
    [{ type: 'http', command: 'secret' }, /needs a "url"/],
    [{ type: 'stdio', url }, /needs a "command"/],
    [{ url, disabled: true }, /switched off/],
    [{ url, enabled: 'False' }, /switched off/],
    [{ command: 'node', sandboxEnabled: true }, /asks for a sandbox/],
    [{ url, excludeTools: 'secret' }, /"excludeTools" must be a list/],
    [{ url, enabled_tools: [{ name: 'secret' }] }, /"enabled_tools" must be text/],
    [{ url, tool_timeout_sec: '30s' }, /"tool_timeout_sec" must be a number above 0/],
    [{ url: 'mcp.example/?key=secret' }, /"url" must be an http\(s\) URL/],
    [{ serverUrl: 'https://ada:secret@mcp.example' }, /"url" holds a user name or password.*"Authorization: Basic"/],
    [{ url, URL: url }, /"url" and "URL" are the same setting/],
    [{ url, headers: ['X-Key: secret'] }, /"headers" must be an object/],
    [{ url, headers: { 'X-Key': 'secret\nX-Other: 1' } }, /"X-Key" has an illegal value/],
    [{ url, headers: { 'X-Key: secret': {} } }, /"headers.X-Key" must be text/],
    [{ url, authProviderType: 'google_credentials' }, /takes Google credentials/],
    [{ settings: { key: 'secret' } }, /belongs to a Zed extension/],
    [{ command: 'node', env: { KEY: '$KEY' } }, /"env.KEY" names a variable as a shell would/],
    [{ command: 'node', args: ['--key=%API_KEY%'] }, /"args" names a variable as a shell would/],
    [{ command: 'node', args: ['$HOME/secret.js'] }, /"args" names a variable as a shell would/],
    [{ command: 'node', env: { KEY: '{env:KEY}' } }, /needs the variable KEY/],
    [{ url, headers: { 'X-Key': '{file:missing}' } }, /Cannot read .*missing/],
    [{ url, headers: { authorization: 'secret' }, oauth: {} }, /both an Authorization header and "oauth"/],
    [{ url, oauth: { tokenStorPath: 'secret' } }, /"oauth.tokenStorPath".*Did you mean "(oauth\.)?tokenStorePath"/],
    [{ url, oauth: { grant: 'password' } }, /"oauth.grant" must be/],
    [{ url, oauth: { clientId: 2 ** 60 } }, /"oauth.clientId" must be text/],
    [{ command: 'node', args: '--key secret' }, /"args" must be a list/],
    [{ command: 'node', envFile: 'missing.env' }, /Cannot read .*missing\.env/],
  ])('%j is reported without its values, and affects no other', async (bad, cause) => {
    const path = await configFile({ mcpServers: { before: { url }, bad, after: { command: 'node' } } });
    const { servers, problems } = await loadConfig(path);
    expect(Object.keys(servers)).toEqual(['before', 'after']);
    expect(problems).toEqual([{ name: 'bad', message: expect.stringMatching(cause) }]);
    expect(problems[0].message).toContain(`"bad" in ${path}`);
    expect(problems[0].message).not.toContain('secret');
  });
});

describe('a whole file', () => {
  test.each([
    ['{\n  "servers": {\n    "a": {}\n    "b": {}\n  }\n}', ':4:5: comma expected'],
    [asWindowsSavesIt('{\n  "servers": secret\n}'), ':2:14: invalid symbol'],
    ['{ "servers": { "a": { "command": "C:\\secret\\x" } } }', ':1:34: invalid escape character. Write each backslash'],
    [Buffer.from('\ufeff{ "servers": {} }', 'utf16le'), ' is not UTF-8 text'],
    ['', ' has no "mcpServers" or "servers" section'],
    ['{ "name": "app", "author": { "url": "https://a.example" } }', ' has no "mcpServers" or "servers" section'],
    ['{ "servers": [] }', ' lists its servers in a layout that Hopwise does not read'],
  ])('%j is refused with the place and the cause', async (content, cause) => {
    const path = await configFile(content);
    const error = await failureOf(loadConfig(path));
    expect(error).toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringContaining(path + cause) });
    expect(error.message).not.toContain('secret');
  });

  test.each([
    ['config.yaml', 'mcpServers:\n  - name: work\n', 'is YAML, a format that Hopwise does not read'],
    ['mcp.xml', '<servers></servers>', 'is in a format that Hopwise does not read'],
    ['config.json', '{ "mcpServers": [{ "name": "work" }] }', 'a layout that Hopwise does not read'],
  ])('%s, which is valid in a format that is not read, is called that', async (name, content, cause) => {
    const { message } = await failureOf(loadConfig(await configFile(content, name)));
    expect(message).toContain(cause);
    expect(message).not.toMatch(/correct/i);
  });

  test('with a TOML error is reported by its place, and not quoted', async () => {
    const path = await configFile('[mcp_servers.a]\nurl = secret\n', 'config.toml');
    const { message } = await failureOf(loadConfig(path));
    expect(message).toBe(`${path}:2:7: invalid TOML. Correct the TOML there.`);
  });

  test('that is missing is named', async () => {
    const path = join(await temporaryFolder(), 'none.json');
    await expect(loadConfig(path)).rejects.toThrow(`Cannot read ${path} (ENOENT)`);
  });

  test('may name a server anything, and holds no name that it does not list', async () => {
    const { servers } = await loadConfig(await configFile(`{ "servers": { "__proto__": { "url": "${url}" } } }`));
    expect(Object.keys(servers)).toEqual(['__proto__']);
    expect(servers.constructor).toBeUndefined();
  });

  test("of Claude Code gives the working folder's servers over the general ones", async () => {
    const path = await configFile({
      mcpServers: { work: { url }, general: { url } },
      projects: {
        [process.cwd()]: { mcpServers: { work: { url: `${url}/here` } } },
        '/elsewhere': { mcpServers: { other: { url } } },
      },
    });
    const { servers } = await loadConfig(path);
    expect(Object.keys(servers)).toEqual(['work', 'general']);
    expect(servers.work).toMatchObject({ url: `${url}/here` });
  });
});

test('a missing cwd is blamed, and not the command', async () => {
  const { problems } = await loadConfig(await configFile({ servers: { work: { command: 'node', cwd: 'nowhere' } } }));
  expect(problems).toMatchObject([{ message: expect.stringContaining('"cwd" names a folder') }]);
});

test('a path that is no string, or an input that is no function, is refused', async () => {
  const path = await configFile({ servers: {} });
  await expect(loadConfig(undefined as any)).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
  await expect(loadConfig(path, { input: { key: 'k' } as any })).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
});

test('a file that is nested without end is refused', async () => {
  await expect(loadConfig(await configFile('['.repeat(100_000)))).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
});
