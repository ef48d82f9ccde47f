import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, never } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { finishLogin, isLinux, protectedServer, sandbox } from './sandbox.ts';

test("the server's words are shown as they came, though they look like the library's", async () => {
  const words = 'Set "scope" and "url". To log in, run away';
  const { auth, remote } = await protectedServer();
  auth.onToken = () => [400, { error: 'invalid_target', error_description: words }];
  const login = (await sandbox()).start(['login', remote.url, '--no-browser']);
  const { code, stderr } = await finishLogin(login, auth);
  expect(code).toBe(4);
  expect(stderr).toMatch(
    /\nThe server said: ".*Set "scope" and "url"\. To log in, run away"\n.*\n {2}--resource <uri>\n$/,
  );
});

test('with --json, an error has its fields', async () => {
  const { remote } = await protectedServer();
  const { stderr } = await (await sandbox()).run(['tools', remote.url, '--json', '--scope', 'read write']);
  const advice = `To log in, run:\n  hopwise login ${remote.url} --scope 'read write'`;
  const problem = `${remote.url} needs a login.`;
  expect(JSON.parse(stderr)).toMatchObject({
    error: { code: 'LOGIN_REQUIRED', message: `${problem} ${advice}`, problem, advice, url: remote.url },
  });
});

test('a key that a server with no OAuth rejects is called that, with its words, by every command', async () => {
  function guard({ path }, response) {
    if (path !== '/mcp') return response.writeHead(404).end();
    return response.writeHead(401, { 'content-type': 'text/plain' }).end('Invalid API key hush-hush');
  }
  const { url } = autoClose(await startMcpServer({ guard }));
  const user = await sandbox();
  await user.configure({ work: { url, headers: { 'X-Api-Key': 'hush-hush' } } });
  const flags = ['-H', 'X-Api-Key: hush-hush'];
  const results = await Promise.all(
    [
      ['call', url, 'echo', ...flags],
      ['doctor', url, ...flags],
      ['tools', 'work'],
    ].map((args) => user.run(args)),
  );
  for (const { code, stdout, stderr } of results) {
    expect(code).toBe(4);
    expect(stdout + stderr).toContain('Invalid API key [redacted]');
    expect(stdout + stderr).toMatch(/The key (that you gave with -H|of "work" in \S+) was refused/);
    expect(stdout + stderr).not.toMatch(/hush|needs a login/);
  }
});

test('advice names flags, and none of the options that only a program has', async () => {
  const silent = autoClose(await startMcpServer({ guard: never }));
  const cut = autoClose(
    await startMcpServer({ guard: ({ message }, response) => message?.method === 'tools/call' && response.destroy() }),
  );
  const { run } = await sandbox();
  const results = await Promise.all([
    run(['tools', silent.url, '--timeout', '0.05']),
    run(['call', cut.url, 'echo']),
    run(['tools', `${cut.origin}/elsewhere`]),
    run(['tools', cut.url, '--protocol', 'sse']),
  ]);
  expect(results.map(({ stderr }) => stderr.trim().split('\n').at(-1))).toEqual([
    'To wait longer, add --timeout <seconds>.',
    'Check whether it took effect before you run it again.',
    'Check the URL. Most end in /mcp or /sse, which "hopwise doctor" tries.',
    'It may not speak sse. Leave --protocol out.',
  ]);
  for (const { stderr } of results) expect(stderr).not.toMatch(/idempotent|timeoutMs|"url"|\d ms/);
});

describe('a client secret with no issuer', () => {
  const clients = { app: 'hush' };

  test('is not sent, and the error has the exact flag or line to add', async () => {
    const { auth, remote } = await protectedServer({}, { clients });
    const user = await sandbox();
    await user.configure({ work: { url: remote.url, oauth: { clientId: 'app', clientSecret: 'hush' } } });
    const [byUrl, byName] = await Promise.all([
      user.run(['login', remote.url, '--client-id', 'app'], { HOPWISE_CLIENT_SECRET: 'hush' }),
      user.run(['login', 'work']),
    ]);
    expect(byUrl).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`\n  --authorization-server-url ${auth.issuer}\n`),
    });
    expect(byName.stderr).toContain(`\n  "authorizationServerUrl": "${auth.issuer}"\n`);
    expect(auth.received.filter(({ method }) => method === 'POST')).toEqual([]);
  });

  test.runIf(isLinux)('goes to the issuer that login shows on a terminal, after a yes', async () => {
    const { auth, remote } = await protectedServer({}, { clients });
    const user = await sandbox();
    await user.configure({ work: { url: remote.url, oauth: { clientId: 'app', clientSecret: 'hush' } } });
    async function answer(line: string) {
      const login = user.onTerminal(['login', 'work', '--no-browser'], { NO_COLOR: '1' });
      expect(await login.shows(/authorization server:[^]*\[y\/N\]/)).toContain(auth.issuer);
      login.child.stdin.write(`${line}\r`);
      return login;
    }
    expect(await (await answer('n')).done).toMatchObject({ code: 1 });
    expect(await finishLogin(await answer('y'), auth)).toMatchObject({ code: 0 });
    auth.expireAccessTokens();
    expect(await user.run(['tools', 'work'])).toMatchObject({ code: 0 });
  });
});
