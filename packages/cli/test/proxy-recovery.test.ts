import { once } from 'node:events';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { sendJson } from '@hopwise/testkit/guard';
import { freePort } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, textOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { openWindow, toolNames } from './editor.ts';
import { finishLogin, protectedServer, sandbox } from './sandbox.ts';

const TOOLS = ['echo', 'header'];
const LOGIN = ['hopwise_login'];

const linkFrom = async (editor) => /^http\S+/m.exec(textOf(await editor.callTool({ name: 'hopwise_login' })))?.[0];
const follow = async (auth, link) => (await fetch(await auth.approve(link))).text();

async function withShortTimers() {
  const { env, cwd } = await sandbox();
  return { env: { ...env, NODE_OPTIONS: `--import=${new URL('short-timers.js', import.meta.url)}` }, cwd };
}

/** Runs `work`, and waits until each editor has been told of a change to its tools. */
async function toldAfter(editors, work) {
  for (const { changes } of editors) changes.length = 0;
  await work();
  for (const { changes } of editors) await expect.poll(() => changes).toContain('tools');
}

test('with no login it lists a login tool, and a login from a terminal brings the tools, each time', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  const logIn = () => finishLogin(user.start(['login', remote.url, '--no-browser']), auth);
  const editor = await openWindow(user, remote.url);
  expect(await toolNames(editor)).toEqual(LOGIN);
  expect(await editor.listPrompts()).toEqual({ prompts: [] });
  await expect(editor.callTool({ name: 'echo' })).rejects.toMatchObject({
    message: expect.stringContaining(`hopwise login ${remote.url}`),
    data: { code: 'LOGIN_REQUIRED' },
  });

  await toldAfter([editor], logIn);
  expect(await toolNames(editor)).toEqual(TOOLS);
  expect(editor.changes).toEqual(['tools', 'prompts', 'resources']);

  auth.revokeGrants();
  await toldAfter([editor], () => expect(editor.callTool({ name: 'echo' })).rejects.toThrow('hopwise_login'));
  expect(await toolNames(editor)).toEqual(LOGIN);
  await toldAfter([editor], logIn);
  expect(await toolNames(editor)).toEqual(TOOLS);
}, 60_000);

test('a second login is noticed though its token, like the first, has no expiry and no refresh token', async () => {
  const { auth, remote } = await protectedServer();
  auth.onToken = ({ handle }) => [200, { access_token: handle()[1].access_token, token_type: 'Bearer' }];
  const user = await sandbox();
  const logIn = () => finishLogin(user.start(['login', remote.url, '--no-browser']), auth);
  const editor = await openWindow(user, remote.url);
  await toldAfter([editor], logIn);
  expect(await toolNames(editor)).toEqual(TOOLS);

  auth.revokeGrants();
  expect(await toolNames(editor)).toEqual(LOGIN);
  await toldAfter([editor], logIn);
  expect(await toolNames(editor)).toEqual(TOOLS);
});

test('three windows start one login between them, and all get the tools', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  const windows = await Promise.all([1, 2, 3].map(() => openWindow(user, remote.url)));
  const links = await Promise.all([...windows, ...windows].map(linkFrom));
  expect(new Set(links).size).toBe(1);
  expect(auth.registrations).toHaveLength(1);

  await toldAfter(windows, () => follow(auth, links[0]));
  expect(await Promise.all(windows.map(toolNames))).toEqual([TOOLS, TOOLS, TOOLS]);
  expect(textOf(await windows[1].callTool({ name: 'hopwise_login' }))).toContain('needs no login now');
}, 60_000);

test('the link of a window that was killed is not given out again', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  const [first, second] = await Promise.all([1, 2].map(() => openWindow(user, remote.url)));
  const deadLink = await linkFrom(first);
  const ended = new EventTarget();
  first.onclose = () => ended.dispatchEvent(new Event('close'));
  process.kill(Object(first.transport).pid, 'SIGKILL');
  await once(ended, 'close');

  const link = await linkFrom(second);
  expect(link).not.toBe(deadLink);
  await toldAfter([second], () => follow(auth, link));
  expect(await toolNames(second)).toEqual(TOOLS);
}, 60_000);

test('a server that wants the login only for a call gets the login tool beside its own', async () => {
  const auth = autoClose(await startAuthServer());
  const guard = (request, response) =>
    (request.message?.method === 'tools/call' || request.path.includes('.well-known')) && auth.guard(request, response);
  const editor = await openWindow(await sandbox(), autoClose(await startMcpServer({ guard })).url);
  expect(await toolNames(editor)).toEqual(TOOLS);
  await toldAfter([editor], () => expect(editor.callTool({ name: 'echo' })).rejects.toThrow('hopwise_login'));
  expect(await toolNames(editor)).toEqual([...TOOLS, ...LOGIN]);
});

test('it starts with the server down, and tells the editor each time that the server returns changed', async () => {
  const port = await freePort();
  const editor = await openWindow(await withShortTimers(), `http://127.0.0.1:${port}/mcp`);
  expect(await toolNames(editor)).toEqual([]);
  await editor.setLoggingLevel('debug');
  await expect(editor.callTool({ name: 'echo' })).rejects.toMatchObject({ data: { code: 'UNREACHABLE' } });

  const remote = autoClose(await startMcpServer({ port }));
  await expect.poll(() => editor.changes).toContain('tools');
  expect(await toolNames(editor)).toEqual(TOOLS);
  await expect.poll(() => remote.requests.map(({ message }) => message?.params?.level)).toContain('debug');
  // The proxy declared completions before it knew that this server has none.
  const completion = { ref: { type: 'ref/prompt', name: 'greet' }, argument: { name: 'name', value: '' } } as const;
  expect(await editor.complete(completion)).toEqual({ completion: { values: [] } });

  await remote.close();
  await toldAfter([editor], async () => autoClose(await startMcpServer({ port, tools: { added: () => '' } })));
  expect(await toolNames(editor)).toEqual([...TOOLS, 'added']);
}, 60_000);

test('a log level from an outage reaches the session that outlives it, and never replaces a later level', async () => {
  let isDown = false;
  const guard = ({ message }, response) => isDown && message?.method === 'tools/list' && sendJson(response, 500, {});
  const remote = autoClose(await startMcpServer({ guard }));
  const levels = () => remote.requests.flatMap(({ message }) => message?.params?.level ?? []);
  const editor = await openWindow(await sandbox(), remote.url);
  await editor.listTools();
  isDown = true;
  expect(await toolNames(editor)).toEqual([]);
  await editor.setLoggingLevel('debug');
  await toldAfter([editor], () => (isDown = false));
  await expect.poll(levels).toEqual(['debug']);

  await editor.setLoggingLevel('error');
  remote.loseSessions();
  await editor.callTool({ name: 'echo' });
  expect(levels()).toEqual(['debug', 'error', 'error']);
});

test('the first listing waits for a server that is down, since an editor may never list again', async () => {
  let handshakes = 0;
  // Probes that backed off would not get past these within the wait.
  const guard = ({ message }, response) =>
    message?.method === 'initialize' && ++handshakes <= 6 && sendJson(response, 500, {});
  const editor = await openWindow(await sandbox(), autoClose(await startMcpServer({ guard })).url);
  expect(editor.getServerVersion()?.version).toBe('unknown');
  expect(await toolNames(editor)).toEqual(TOOLS);
});

test('the login tool says that an editor may need a restart', async () => {
  const editor = await openWindow(await sandbox(), (await protectedServer()).remote.url);
  expect(textOf(await editor.callTool({ name: 'hopwise_login' }))).toContain('restart the editor');
});

test('one list that keeps failing does not hide the tools', async () => {
  const guard = ({ message }, response) => message?.method === 'prompts/list' && sendJson(response, 500, {});
  const editor = await openWindow(await sandbox(), autoClose(await startMcpServer({ guard })).url);
  await expect(editor.listPrompts()).rejects.toMatchObject({ data: { code: 'HTTP_ERROR', status: 500 } });
  expect(await toolNames(editor)).toEqual(TOOLS);
});

test('a wrong URL fails the handshake, since waiting would not help', async () => {
  const remote = autoClose(await startMcpServer());
  await expect(openWindow(await sandbox(), `${remote.origin}/typo`)).rejects.toMatchObject({
    data: { code: 'HTTP_ERROR', status: 404 },
  });
});

test('it answers for a server whose handshakes hang, and tells the editor when one succeeds', async () => {
  let handshakes = 0;
  const guard = ({ message }) => message?.method === 'initialize' && ++handshakes <= 2;
  const remote = autoClose(await startMcpServer({ guard }));
  const editor = await openWindow(await withShortTimers(), remote.url);
  expect(editor.getServerVersion()?.version).toBe('unknown');
  expect(await toolNames(editor)).toEqual([]);

  await expect.poll(() => editor.changes, { timeout: 30_000 }).toContain('tools');
  expect(await toolNames(editor)).toEqual(TOOLS);
});
