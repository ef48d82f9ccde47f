import { once } from 'node:events';
import { startEverything } from '@hopwise/testkit/everything';
import { sendJson } from '@hopwise/testkit/guard';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose, textOf } from '@hopwise/testkit/test-utils';
import {
  ElicitRequestSchema,
  ElicitResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { expect, test, vi } from 'vitest';
import { openWindow, toolNames } from './editor.ts';
import { finishLogin, protectedServer, sandbox } from './sandbox.ts';

const WAIT_LIMIT = { timeout: 20_000 };

test('4 proxies share one login across 5 expiries, with no failed call and no reuse of a token', async () => {
  const { auth, remote } = await protectedServer();
  const user = await sandbox();
  await finishLogin(user.start(['login', remote.url, '--no-browser']), auth);
  const windows = await Promise.all([1, 2, 3, 4].map(() => openWindow(user, remote.url)));

  for (let expiry = 1; expiry <= 5; expiry++) {
    auth.expireAccessTokens();
    const texts = Array.from({ length: 12 }, (_, call) => `${expiry}.${call}`);
    const calls = texts.map((text, call) => windows[call % 4].callTool({ name: 'echo', arguments: { text } }));
    expect((await Promise.all(calls)).map(textOf)).toEqual(texts);
  }
  expect(auth.reuses).toEqual([]);
  expect(auth.refreshes).toHaveLength(5);
  expect(remote.executions).toHaveLength(60);
}, 60_000);

test('it carries progress, elicitation, cancellation, notifications and errors', async () => {
  const cancelled = vi.fn();
  const tools = {
    async ask(_, { sendRequest }) {
      const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
      const request = { method: 'elicitation/create', params: { message: 'Who?', requestedSchema } };
      return (await sendRequest(request, ElicitResultSchema)).content.name;
    },
    async slow(_, { sendNotification, _meta: { progressToken }, signal }) {
      await sendNotification({ method: 'notifications/progress', params: { progressToken, progress: 1, total: 2 } });
      return once(signal, 'abort').then(cancelled);
    },
  };
  const remote = autoClose(await startMcpServer({ tools }));
  const editor = await openWindow(await sandbox(), remote.url, { elicitation: {}, sampling: {} });
  expect(editor.getServerVersion()).toMatchObject({ name: 'testkit' });
  expect(editor.getInstructions()).toBe('For tests.');
  expect(remote.handshakes[0].message?.params).toMatchObject({ clientInfo: { name: 'editor' } });
  expect(remote.handshakes[0].message?.params?.capabilities).toEqual({ elicitation: {}, sampling: {} });

  editor.setRequestHandler(ElicitRequestSchema, ({ params }) => ({
    action: 'accept',
    content: { name: `${params.message} Ada` },
  }));
  expect(textOf(await editor.callTool({ name: 'ask' }))).toBe('Who? Ada');

  const stop = new AbortController();
  const onprogress = vi.fn(() => stop.abort());
  await expect(editor.callTool({ name: 'slow' }, undefined, { signal: stop.signal, onprogress })).rejects.toThrow();
  expect(onprogress).toHaveBeenCalledWith({ progress: 1, total: 2 });
  await vi.waitFor(() => expect(cancelled).toHaveBeenCalled(), WAIT_LIMIT);

  const changed = vi.fn();
  editor.setNotificationHandler(ToolListChangedNotificationSchema, changed);
  await vi.waitFor(async () => {
    await remote.notify({ method: 'notifications/tools/list_changed' });
    expect(changed).toHaveBeenCalled();
  }, WAIT_LIMIT);
  await editor.notification({ method: 'notifications/custom', params: { a: 1 } });
  await vi.waitFor(() => {
    expect(remote.requests.map(({ message }) => message?.method)).toContain('notifications/custom');
  }, WAIT_LIMIT);

  await expect(editor.callTool({ name: 'nope' })).rejects.toThrow(/^MCP error -32602: Unknown tool nope$/);
  remote.loseSessions();
  expect((await editor.readResource({ uri: 'test://greeting' })).contents).toMatchObject([{ text: 'Hello' }]);

  await editor.close();
  expect(remote.sessionIds()).toEqual([]);
});

test('it brings servers of the oldest and the newest protocol to an editor', async () => {
  const user = await sandbox();
  const setUp = (server) => server.registerTool('echo', {}, () => ({ content: [{ type: 'text', text: 'hi' }] }));
  const starting = [startEverything({ mode: 'sse' }), startModernServer({ setUp })];
  const servers = await Promise.all(starting.map(async (server) => autoClose(await server)));
  for (const { url } of servers) {
    const editor = await openWindow(user, url);
    expect(textOf(await editor.callTool({ name: 'echo', arguments: { message: 'hi' } }))).toMatch(/hi$/);
  }
});

test('a new session gets the log level and the subscriptions that the editor still has', async () => {
  const standing: unknown[] = [];
  function guard({ message, headers }, response) {
    if (!/subscribe|setLevel/.test(message?.method)) return;
    standing.push([headers['mcp-session-id'], message.params.uri ?? message.params.level]);
    sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result: {} });
  }
  const remote = autoClose(await startMcpServer({ guard }));
  const editor = await openWindow(await sandbox(), remote.url);
  for (const uri of ['test://dropped', 'test://kept']) await editor.subscribeResource({ uri });
  await editor.unsubscribeResource({ uri: 'test://dropped' });
  await editor.setLoggingLevel('debug');

  standing.length = 0;
  remote.loseSessions();
  await editor.listTools();
  const expected = ['debug', 'test://kept'].map((value) => [remote.sessionIds()[0], value]);
  await vi.waitFor(() => expect(new Set(standing)).toEqual(new Set(expected)), WAIT_LIMIT);
});

test('a tool that its entry switches off is neither listed nor called', async () => {
  const remote = autoClose(await startMcpServer());
  const user = await sandbox();
  await user.configure({ work: { url: remote.url, excludeTools: ['header'] } });
  const editor = await openWindow(user, 'work');
  expect(await toolNames(editor)).toEqual(['echo']);
  await expect(editor.callTool({ name: 'header' })).rejects.toThrow('is not allowed');
  expect(remote.executions).toEqual([]);
});

test('it rejects an entry that would start the proxy again', async () => {
  const user = await sandbox();
  await user.configure({ work: { command: 'hopwise', args: ['proxy', 'work'] } });
  expect(await user.run(['proxy', 'work'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('local program'),
  });
});

test('it rejects a --stdio command line without repeating its key', async () => {
  const { code, stderr } = await (await sandbox()).run(['proxy', '--stdio', 'node server.js --api-key sk-hush']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('"node server.js --api-key …" is a local program')]);
});
