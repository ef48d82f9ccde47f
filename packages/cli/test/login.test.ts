import { execFile } from 'node:child_process';
import { chmod, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { McpClient } from '@hopwise/mcp-client';
import { freePort, listen } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { startOidcProvider } from '@hopwise/testkit/oidc';
import { autoClose, failureOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { finishLogin, isLinux, protectedServer, sandbox } from './sandbox.ts';

const quotedCommand = (message: string) => String(/hopwise login .*/.exec(message)?.[0]);

describe('against oidc-provider', () => {
  async function setUp() {
    const oidc = autoClose(await startOidcProvider({ path: '/auth/v1' }));
    const { url } = autoClose(await startMcpServer({ guard: oidc.guard }));
    return { oidc, url, user: await sandbox() };
  }

  test('a login serves calls across an expiry, until the logout', async () => {
    const { oidc, url, user } = await setUp();
    const call = () => user.run(['call', url, 'echo', 'text=hi']);
    const login = await finishLogin(user.start(['login', url, '--no-browser']), oidc);
    expect(login).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining(`Logged in to ${url}`) });
    expect(await call()).toEqual({ code: 0, stdout: 'hi\n', stderr: '' });

    await oidc.expireAccessTokens();
    expect(await call()).toEqual({ code: 0, stdout: 'hi\n', stderr: '' });
    expect(oidc.refreshes).toHaveLength(1);

    const [table, json] = await Promise.all([user.run(['status']), user.run(['status', '--json'])]);
    expect(table.stdout.split('\n')[1].split(/ {2,}/)).toEqual([
      url,
      '-',
      oidc.issuer,
      expect.stringContaining('mcp'),
      expect.stringMatching(/^expires in \d+ minutes$/),
      'yes',
    ]);
    expect(JSON.parse(json.stdout)).toMatchObject([{ url, issuer: oidc.issuer, canRefresh: true }]);
    const { access_token, refresh_token } = JSON.parse(await readFile(user.store, 'utf8'))[url];
    for (const token of [access_token, refresh_token])
      expect(JSON.stringify([login, table, json])).not.toContain(token);

    expect(await user.run(['logout', url])).toEqual({ code: 0, stdout: '', stderr: `Logged out of ${url}.\n` });
    const [refused, status] = await Promise.all([call(), user.run(['status', url])]);
    expect(refused).toMatchObject({ code: 4, stdout: '', stderr: expect.stringContaining(`hopwise login ${url}`) });
    expect(status).toMatchObject({ code: 4, stdout: expect.stringContaining('not logged in') });
  });

  test('--device shows a code, and waits for it to be confirmed', async () => {
    const { oidc, url, user } = await setUp();
    const login = user.start(['login', url, '--device', '--json']);
    const link = await login.loginUrl();
    await oidc.approve(link);
    const { code, stdout, stderr } = await login.done;
    expect(code).toBe(0);
    expect(stderr).toContain(`the code ${new URL(link).searchParams.get('user_code')}`);
    expect(JSON.parse(stdout)).toMatchObject({ url, loggedIn: true });
    expect(await user.run(['call', url, 'echo', 'text=hi'])).toMatchObject({ code: 0, stdout: 'hi\n' });
  });
});

describe.skipIf(process.platform === 'win32')('the command that LOGIN_REQUIRED quotes', () => {
  test('puts the login where that program looks for it', async () => {
    const { auth, remote } = await protectedServer({}, { path: '/auth/v1', clients: { app: 'hush' } });
    const user = await sandbox();
    const oauth = {
      tokenStorePath: join(user.root, "ada's files", 'tokens.json'),
      authorizationServerUrl: auth.issuer,
      redirectUri: `http://127.0.0.1:${await freePort()}/back`,
      clientId: 'app',
      clientSecret: 'hush',
      scope: 'read write',
      resource: false as const,
    };
    await using client = new McpClient({ url: `${remote.url}?key=k1`, serverName: 'my work', oauth });
    const { message } = await failureOf(client.listTools());

    const login = user.shell(quotedCommand(message), { HOPWISE_CLIENT_SECRET: 'hush' });
    const asked = new URL(await login.loginUrl()).searchParams;
    expect(Object.fromEntries(asked)).toMatchObject({ scope: 'read write', redirect_uri: oauth.redirectUri });
    expect(asked.has('resource')).toBe(false);
    expect(await finishLogin(login, auth)).toMatchObject({ code: 0 });
    auth.expireAccessTokens();
    expect((await client.listTools()).tools).toHaveLength(2);
  });

  test('names the entry of a config file, so that the login gets its settings', async () => {
    const { auth, remote } = await protectedServer();
    const user = await sandbox();
    const oauth = { tokenStorePath: 'own.json', authorizationParams: { audience: 'api' } };
    await writeConfig(join(user.cwd, 'my servers.json'), { servers: { work: { url: remote.url, oauth } } });
    const tools = () => user.run(['tools', 'work', '--config', 'my servers.json', '--resource', 'false']);

    const command = quotedCommand((await tools()).stderr);
    expect(command).toBe("hopwise login work --config 'my servers.json' --resource false");
    const login = user.shell(command);
    expect(await login.loginUrl()).toContain('audience=api');
    await finishLogin(login, auth);
    expect(await tools()).toMatchObject({ code: 0 });
    expect(JSON.parse(await readFile(join(user.cwd, 'own.json'), 'utf8'))).toHaveProperty('work');
  });
});

test("a login takes an entry's client with its secret from the environment, and a gateway's header", async () => {
  const guard = ({ headers }, response) => !headers['x-gate'] && response.writeHead(403).end();
  const { auth, remote } = await protectedServer({ guard }, { clients: { app: 'hush' } });
  const user = await sandbox();
  await user.configure({ work: { url: remote.url, oauth: { clientId: 'app', authorizationServerUrl: auth.issuer } } });
  const tools = () => user.run(['tools', 'work', '-H', 'X-Gate: 1']);
  expect((await tools()).stderr).toContain('run with the same -H options:\n  hopwise login work');

  const args = ['login', 'work', '--no-browser', '--client-id', 'app', '-H', 'X-Gate: 1'];
  await finishLogin(user.start(args, { HOPWISE_CLIENT_SECRET: 'hush' }), auth);
  auth.expireAccessTokens();
  expect(await tools()).toMatchObject({ code: 0 });
  expect(auth.received.filter(({ headers }) => headers['x-gate'])).toEqual([]);
});

test.runIf(isLinux)('the browser gets the whole URL, which is printed as well', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  const browser = await writeConfig(join(user.root, 'browser'), '#!/bin/sh\nprintf %s "$1" > "$0.url"\n');
  await chmod(browser, 0o755);
  const port = await freePort();
  const login = user.start(['login', remote.url, '--port', String(port)], { BROWSER: browser });
  const url = await login.loginUrl();
  expect(new URL(String(new URL(url).searchParams.get('redirect_uri'))).port).toBe(String(port));
  await vi.waitFor(async () => expect(await readFile(`${browser}.url`, 'utf8')).toBe(url), 20_000);
  expect(await finishLogin(login, auth)).toMatchObject({ code: 0 });
});

test('a pasted callback finishes a login, also after a wrong paste', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  const login = user.start(['login', remote.url, '--no-browser', '--server-name', 'second']);
  const callback = await auth.approve(await login.loginUrl());
  login.child.stdin.write('https://example.com/\n');
  await login.shows(/not this login's callback/);
  login.child.stdin.write(`  ${callback}\r\n`);
  expect(await login.done).toMatchObject({ code: 0 });

  const { stderr } = await user.run(['logout', remote.url]);
  expect(stderr).toContain('holds no such login');
  expect(stderr).toContain('remains, under --server-name second');
});

test('a login that cannot be refreshed comes with a warning', async () => {
  const { auth, remote } = await protectedServer();
  auth.onToken = ({ handle }) => [200, { ...handle()[1], refresh_token: undefined }];
  const result = await finishLogin((await sandbox()).start(['login', remote.url, '--no-browser']), auth);
  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining('warning: The server gave no refresh') });
});

test('a refused login exits 4', async () => {
  const { auth, remote } = await protectedServer();
  const approve = async (url) => (await auth.approve(url)).replace(/code=[^&]*/, 'error=access_denied');
  const result = await finishLogin((await sandbox()).start(['login', remote.url, '--no-browser']), { approve });
  expect(result).toMatchObject({ code: 4, stderr: expect.stringContaining('access_denied') });
});

describe.skipIf(process.platform === 'win32')('Ctrl-C', () => {
  test('ends a login that waits', async () => {
    const { remote } = await protectedServer();
    const login = (await sandbox()).start(['login', remote.url, '--no-browser']);
    await login.shows(/Paste/);
    login.child.kill('SIGINT');
    expect(await login.done).toMatchObject({ code: 130, stderr: expect.not.stringContaining('error') });
  });

  test('during a refresh waits until the new token is saved', async () => {
    const { auth, remote } = await protectedServer();
    const user = await sandbox();
    await writeConfig(user.store, { [remote.url]: auth.seed() });
    auth.expireAccessTokens();
    const call = user.start(['call', remote.url, 'echo']);
    auth.onToken = async ({ handle }) => {
      handle();
      call.child.kill('SIGINT');
      // npx passes on the signal that the terminal has sent already.
      setTimeout(() => call.child.kill('SIGINT'), 20);
      await call.shows(/Finishing/);
    };
    expect(await call.done).toMatchObject({ code: 130, stdout: '' });
    expect(await readFile(user.store, 'utf8')).toContain(auth.issued.at(-1));
    expect(remote.executions).toEqual([]);
  });
});

test('an entry that runs the proxy is logged in to by its name, where that proxy looks', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  const store = join(user.root, 'own.json');
  const args = ['-y', '@hopwise/cli', 'proxy', '${TARGET}', '--scope', 'read'];
  await user.configure({ work: { command: 'npx', args, env: { TARGET: remote.url, HOPWISE_TOKEN_STORE: store } } });
  expect((await user.run(['tools', 'work'])).stderr).toContain('hopwise login work\n');

  const login = user.start(['login', 'work', '--no-browser']);
  expect(await login.loginUrl()).toContain('scope=read');
  expect(await finishLogin(login, auth)).toMatchObject({ code: 0 });
  expect(await user.run(['tools', remote.url, '--token-store', store])).toMatchObject({ code: 0 });
  expect((await user.run(['list'])).stdout).toContain('logged in');
});

test('flags can leave out offline_access, accept another issuer name and send the ID token', async () => {
  const metadata = { scopes_supported: ['openid', 'offline_access'] };
  const { auth, remote } = await protectedServer({}, { metadata });
  auth.onToken = ({ handle }) => {
    const tokens = handle()[1];
    return [200, { ...tokens, access_token: 'not-for-this-server', id_token: tokens.access_token }];
  };
  async function approve(url: string) {
    const callback = new URL(await auth.approve(url));
    callback.searchParams.set('iss', 'https://behind.example');
    return callback.href;
  }
  const user = await sandbox();
  const args = ['login', remote.url, '--no-browser', '--scope', 'openid', '--bearer', 'id_token'];

  const plain = user.start(args);
  expect(await plain.loginUrl()).toContain('offline_access');
  expect((await finishLogin(plain, { approve })).stderr).toContain('\n  --trusted-issuer https://behind.example\n');

  const login = user.start([...args, '--no-offline-access', '--trusted-issuer', 'https://behind.example']);
  expect(await login.loginUrl()).not.toContain('offline_access');
  expect(await finishLogin(login, { approve })).toMatchObject({ code: 0 });
  expect(await user.run(['tools', remote.url])).toMatchObject({ code: 0 });
});

test('a proxy that runs on another machine is a local program, whose URL is not visited from here', async () => {
  const user = await sandbox();
  const proxy = ['hopwise', 'proxy', autoClose(await startMcpServer()).url];
  await user.configure({
    ssh: { command: 'ssh', args: ['host', ...proxy] },
    docker: { command: 'docker', args: ['run', '-i', 'image', ...proxy] },
    windows: { command: 'cmd', args: ['/c', 'npx', ...proxy] },
  });
  const rows = JSON.parse((await user.run(['list', '--json'])).stdout);
  expect(rows.map(({ state }) => state)).toEqual(['local', 'local', 'no login']);
});

test('--device-authorization-endpoint starts a device login at a provider whose metadata has none', async () => {
  const { auth, remote } = await protectedServer();
  const codes = { device_code: 'd1', user_code: 'ABCD', verification_uri: auth.origin, expires_in: 600, interval: 0 };
  const device = autoClose(
    await listen((_, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(codes)),
    ),
  );
  auth.onToken = () => [200, { access_token: auth.seed().access_token, token_type: 'Bearer' }];
  const user = await sandbox();

  const login = await user.run(['login', remote.url, '--device-authorization-endpoint', device.origin]);
  expect(login).toMatchObject({ code: 0, stderr: expect.stringContaining('the code ABCD') });
  expect(await user.run(['tools', remote.url])).toMatchObject({ code: 0 });
});

test('an issuer whose name resolves to a private address is not visited for a public server', async () => {
  const user = await sandbox();
  // The command gets a fake fetch and a fake resolver, and can open no connection.
  const files = {
    'fetch.mjs': `globalThis.fetch = async (url) => {
      console.log(String(url));
      if (!String(url).includes('oauth-protected-resource')) return new Response(null, { status: 401 });
      return Response.json({ resource: 'https://mcp.example/mcp', authorization_servers: ['https://id.example'] });
    };`,
    'preload.mjs': `import dns from 'node:dns/promises';
      import { syncBuiltinESMExports } from 'node:module';
      import { Socket } from 'node:net';
      Socket.prototype.connect = () => { throw new Error('This test has no network.'); };
      dns.lookup = async (name) => [{ address: name === 'id.example' ? '10.0.0.5' : '93.184.216.34' }];
      syncBuiltinESMExports();
      // With no agent of Node's to copy, the command calls the global fetch.
      await import('./fetch.mjs');
      new Headers();
      for (const version of [1, 2]) globalThis[Symbol.for('undici.globalDispatcher.' + version)] = {};`,
  };
  for (const [name, source] of Object.entries(files)) await writeConfig(join(user.root, name), source);

  const env = { NODE_OPTIONS: `--import ${pathToFileURL(join(user.root, 'preload.mjs')).href}` };
  const { code, stdout, stderr } = await user.run(['login', 'https://mcp.example/mcp', '--no-browser'], env);
  expect({ code, stderr }).toEqual({ code: 4, stderr: expect.stringContaining('it is a private address') });
  expect(stdout).toContain('oauth-protected-resource');
  expect(stdout).not.toContain('id.example');
});

test('each login in the guides is found by the code that follows it', async () => {
  const { auth, remote } = await protectedServer({ tools: { search: () => 'found' } });
  const user = await sandbox();
  await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work: { url: remote.url } } });
  const pages = ['logging-in', 'config-files'].map((page) => new URL(`../../../docs/${page}.md`, import.meta.url));
  const guide = (await Promise.all(pages.map((page) => readFile(page, 'utf8'))))
    .join('\n')
    .replaceAll('https://mcp.example.com/mcp', remote.url)
    .replaceAll("'@hopwise/mcp-client'", `'${new URL('../../mcp-client/dist/index.js', import.meta.url)}'`);
  const steps = [...guide.matchAll(/^npx hopwise (login .*)$[^]*?^```js\n([^]*?)^```/gm)];
  expect(steps.map(([, , code]) => code.includes('loadConfig'))).toEqual([false, true]);

  for (const [, command, code] of steps) {
    expect(await finishLogin(user.start([...command.split(' '), '--no-browser']), auth)).toMatchObject({ code: 0 });
    const args = ['--input-type=module', '-e', code];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: user.cwd, env: user.env });
    expect(stdout).toContain('found');
  }
});
