// Turns with several calls in one step, which the scripted model never makes.
import { randomUUID } from 'node:crypto';
import { McpPool, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { afterEach, expect, test, vi } from 'vitest';
import { Chat } from '../src/chat.ts';
import { model } from '../src/model.ts';

afterEach(() => vi.restoreAllMocks());

/** The model makes a call to each of two servers at once, and then says what each of them returned. */
async function parallelChat(harmless: string[] = []) {
  const auth = autoClose(await startAuthServer());
  const notes = autoClose(await startMcpServer({ guard: auth.guard }));
  const reports = autoClose(await startMcpServer());
  const servers = { notes: { url: notes.url, oauth: true }, reports: { url: reports.url } };
  const user = autoClose(new McpPool({ servers, store: memoryStore(), redirectUri: 'https://app.test/' })).user('ada');
  const logIn = async () => user.completeLogin(await auth.approve((await user.beginLogin('notes')).url));
  await logIn();

  const list = user.tools.bind(user);
  vi.spyOn(user, 'tools').mockImplementation(async (options) => {
    const listed = await list(options);
    for (const { server, tool } of listed.tools) tool.annotations ??= { readOnlyHint: harmless.includes(server) };
    return listed;
  });
  const generate = model.doGenerate.bind(model);
  vi.spyOn(model, 'doGenerate').mockImplementation(async (request) => {
    const parts = request.prompt.flatMap(({ role, content }) => (role === 'tool' ? content : []));
    const results = parts.map(({ output }) => output.value ?? output.type);
    const content = results.length
      ? [{ type: 'text', text: results.join(' | ') }]
      : Object.keys(servers).map((server) => ({
          type: 'tool-call',
          toolCallId: randomUUID(),
          toolName: `${server}__echo`,
          input: JSON.stringify({ text: `from ${server}` }),
        }));
    const finishReason = { unified: results.length ? 'stop' : 'tool-calls' };
    return { ...(await generate(request)), content, finishReason };
  });

  const chat = new Chat(user);
  await user.tools();
  const until = (state: string) => expect.poll(() => chat.state.is).toBe(state);
  const runs = () => ({ notes: notes.executions.length, reports: reports.executions.length });
  return { auth, chat, logIn, until, runs, answer: () => until('idle').then(() => chat.lines.at(-1)?.text) };
}

test('a harmless call does not take one that needs approval with it', async () => {
  const { chat, until, runs, answer } = await parallelChat(['reports']);
  chat.send('Go');
  await until('approval');
  chat.decide(false);
  expect(await answer()).toBe('from reports | execution-denied');
  expect(runs()).toEqual({ notes: 0, reports: 1 });
});

test('of two approved calls, the one that ran keeps its result while the other waits for a login', async () => {
  const { auth, chat, logIn, until, runs, answer } = await parallelChat();
  chat.send('Go');
  await until('approval');
  auth.revokeGrants();
  chat.decide(true);
  await until('login');
  await logIn();
  chat.resume();
  expect(await answer()).toMatch(/from reports.* \| from notes$/);
  expect(runs()).toEqual({ notes: 1, reports: 1 });
});

test('the model learns of a harmless call that ran beside one that needed a login', async () => {
  const { auth, chat, logIn, until, runs, answer } = await parallelChat(['notes', 'reports']);
  auth.revokeGrants();
  chat.send('Go');
  await until('login');
  await logIn();
  chat.resume();
  expect(await answer()).toContain('from reports');
  expect(runs().reports).toBe(1);
});
