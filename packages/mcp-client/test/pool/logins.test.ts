import { listLogins, McpPool, memoryStore } from '@hopwise/mcp-client';
import { failureOf, textOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { codesOf, logIn, newPool, oauthServer, openServer, redirectUri } from './setup.ts';

test('one callback route completes a login to any server, on another replica, once', async () => {
  const [mail, chat, docs] = [await oauthServer(), await oauthServer(), await openServer()];
  const options = {
    servers: { mail: mail.options, chat: chat.options, docs: { url: docs.url } },
    store: memoryStore(),
  };
  const [here, there] = [newPool(options).user('ada'), newPool(options).user('ada')];
  const toMail = await here.beginLogin('mail', { data: 1 });
  const toChat = await here.beginLogin('chat', { data: 2 });

  const callback = new URL(await chat.auth.approve(toChat.url));
  expect(await there.completeLogin(callback.pathname + callback.search)).toEqual({ server: 'chat', data: 2 });
  expect(await here.status()).toMatchObject([
    { server: 'mail', login: { loggedIn: false } },
    { server: 'chat', login: { loggedIn: true } },
    { server: 'docs' },
  ]);
  expect(await there.completeLogin(await mail.auth.approve(toMail.url))).toEqual({ server: 'mail', data: 1 });
  expect(codesOf(await here.tools())).toEqual([]);
  await expect(here.completeLogin(callback)).rejects.toMatchObject({ code: 'LOGIN_FAILED', reason: 'invalid' });
});

test('a callback that another user began is rejected, and still works for that user', async () => {
  const { auth, options } = await oauthServer();
  const pool = newPool({ servers: { work: options } });
  await pool.user('ada').beginLogin('work');
  const callback = await auth.approve((await pool.user('eve').beginLogin('work')).url, 'eve');

  await expect(pool.user('ada').completeLogin(callback)).rejects.toMatchObject({ code: 'LOGIN_FAILED' });
  expect(auth.issued).toEqual([]);
  expect(await pool.user('eve').completeLogin(callback)).toMatchObject({ server: 'work' });
});

test('a login that is denied names its server, and gives its data back', async () => {
  const { auth, options } = await oauthServer();
  const user = newPool({ servers: { work: options } }).user('ada');
  const callback = new URL(await auth.approve((await user.beginLogin('work', { data: '/inbox' })).url));
  callback.searchParams.set('error', 'access_denied');
  const error = await failureOf(user.completeLogin(callback));
  expect([error.server, error.reason, error.data]).toEqual(['work', 'denied', '/inbox']);
});

test('a callback that meets a store outage works when it is tried again', async () => {
  const { auth, options } = await oauthServer();
  const base = memoryStore();
  let isDown = false;
  const write = (...args: Parameters<typeof base.write>) =>
    isDown ? Promise.reject(new Error('down')) : base.write(...args);
  const user = newPool({ servers: { work: options }, store: Object.create(base, { write: { value: write } }) }).user(
    'a',
  );
  const callback = await auth.approve((await user.beginLogin('work')).url);
  isDown = true;
  await expect(user.completeLogin(callback)).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  isDown = false;
  await user.completeLogin(callback);
  expect(textOf(await user.callTool('work', 'whoami'))).toBe('ada');
});

test("logout removes one login, or with no name all of that user's and nobody else's", async () => {
  const { auth, mcp, options } = await oauthServer();
  const store = memoryStore();
  const pool = newPool({ servers: { mail: options, chat: options, docs: options }, store });
  const user = pool.user('ada');
  for (const server of ['mail', 'chat', 'docs']) await logIn(user, server, auth);
  await logIn(pool.user('bob'), 'mail', auth, 'bob');
  await user.tools();

  expect(await user.logout('mail')).toEqual({ wasLoggedIn: true, revoked: true });
  expect(codesOf(await user.tools())).toEqual([['mail', 'LOGIN_REQUIRED']]);
  expect(await user.logout()).toEqual({ wasLoggedIn: true, revoked: true });
  expect(await user.logout()).toEqual({ wasLoggedIn: false, revoked: false });
  expect(mcp.sessionIds()).toEqual([]);
  expect((await store.list()).filter((key) => !key.startsWith('hopwise:client:'))).toEqual([
    'hopwise:pool:bob',
    'user:bob:configured:mail',
  ]);
});

test('logout reaches a login to a server that has since been moved, or taken out of the configuration', async () => {
  const [old, moved] = [await oauthServer(), await oauthServer()];
  const store = memoryStore();
  const before = newPool({ servers: { work: old.options, gone: old.options }, store }).user('ada');
  for (const server of ['work', 'gone']) await logIn(before, server, old.auth);

  const headers = { 'x-key': 'for-the-new-url' };
  const after = newPool({ servers: { work: { ...moved.options, headers } }, store }).user('ada');
  await logIn(after, 'work', moved.auth);
  await after.logout('work');
  expect(await listLogins(store)).toMatchObject([{ serverName: 'user:ada:configured:gone' }]);
  await after.logout();
  expect(await listLogins(store)).toEqual([]);
  expect(old.auth.issued.filter((token) => old.auth.check(token))).toEqual([]);
  expect(JSON.stringify([old.auth.received, old.mcp.requests])).not.toContain(headers['x-key']);
});

test('logout ends a session that has a key, with that key, also with no store or once the key is gone', async () => {
  const mcp = await openServer();
  const keys = new Set(['ada', 'bob', 'cy']);
  const entryOf = (id) => ({ url: mcp.url, headers: () => ({ 'x-api-key': id }) });
  const servers = (id) => (keys.has(id) ? { crm: entryOf(id) } : {});
  const [stored, storeless] = [newPool({ servers }), newPool({ servers, store: undefined })];
  const [ada, bob, cy] = [stored.user('ada'), storeless.user('bob'), stored.user('cy')];
  for (const user of [ada, bob, cy]) await user.tools();

  keys.delete('ada');
  await ada.logout();
  await bob.logout('other');
  expect(mcp.sessionIds()).toHaveLength(2);
  expect(await bob.logout('crm')).toEqual({ wasLoggedIn: false, revoked: false });
  expect(mcp.sessionIds()).toHaveLength(1);
  const deletes = mcp.requests.filter(({ method }) => method === 'DELETE');
  expect(deletes.map(({ headers }) => headers['x-api-key'])).toEqual(['ada', 'bob']);
});

test("the read of a user's list of logins names its lock, and so goes first on a busy database", async () => {
  const store = memoryStore();
  const read = vi.spyOn(store, 'read');
  await newPool({ servers: {}, store }).user('ada').logout();
  expect(read.mock.calls).toMatchObject([['hopwise:pool:ada', { lock: expect.any(Object) }]]);
});

test.for([
  { version: 2, logins: [] },
  { version: 1, logins: 'none' },
])('a list of logins that reads %j is reported, and left as it is', async (entry) => {
  const store = memoryStore();
  await store.write('hopwise:pool:ada', entry);
  const error = await failureOf(newPool({ servers: {}, store }).user('ada').logout());
  expect(error).toMatchObject({ code: 'STORE_UNREADABLE', advice: expect.stringContaining('hopwise:pool:ada') });
  expect(await store.read('hopwise:pool:ada')).toEqual(entry);
});

test("a user's login goes in the pool's store, whatever a server's options say of one person's", async () => {
  const { auth, options } = await oauthServer();
  const [store, own] = [memoryStore(), memoryStore()];
  const login = { authorize: () => expect.unreachable() };
  const servers = { work: { ...options, oauth: { store: own, serverName: 'work', login } } };
  const pool = newPool({ servers, store });
  await logIn(pool.user('ada'), 'work', auth);
  expect(codesOf(await pool.user('bob').tools())).toEqual([['work', 'LOGIN_REQUIRED']]);
  expect(await own.list()).toEqual([]);

  const storeless = newPool({ servers, store: undefined }).user('ada');
  await expect(storeless.beginLogin('work')).rejects.toMatchObject({ code: 'CONFIG_INVALID', option: 'store' });
});

test.for(['fixed', 'a function'])(
  'no two users share a key, a session, a tool list or a token, when servers is %s',
  { timeout: 120_000 },
  async (kind) => {
    const { auth, mcp, options } = await oauthServer();
    const pieces = ['a', 'A', ':', '%003a', ':configured:', '"', ',', ' ', '\0', '\ud800', '\ud801', 'é', 'e\u0301'];
    const name = fc.string({ unit: fc.constantFrom(...pieces, 'x'.repeat(130)), minLength: 1, maxLength: 3 });
    const distinct = (count) => fc.uniqueArray(name, { minLength: count, maxLength: count });

    const property = fc.asyncProperty(distinct(3), distinct(2), async (ids, names) => {
      const store = memoryStore();
      const keyOf = (id: string, server: string) =>
        kind === 'fixed' ? 'shared' : `${ids.indexOf(id)}-${names.indexOf(server)}`;
      function serversOf(id: string) {
        const headers = names.map((server) => ({ 'x-api-key': keyOf(id, server) }));
        return Object.fromEntries(
          names.map((server, at) => [server, { ...options, headers: at ? () => headers[at] : headers[at] }]),
        );
      }
      const servers = kind === 'fixed' ? serversOf('') : serversOf;
      await using pool = new McpPool({ servers, store, redirectUri });
      const pairs = ids.flatMap((id) =>
        names.map((server) => ({ user: pool.user(id), server, key: keyOf(id, server) })),
      );
      const sessions = new Set<string>();
      for (const [index, { user, server, key }] of pairs.entries()) {
        const toolsHere = async () => (await user.tools()).tools.filter((tool) => tool.server === server);
        expect(await toolsHere()).toEqual([]);
        await logIn(user, server, auth, `account-${index}`);
        const before = mcp.requests.length;
        const tools = await toolsHere();
        // Every user gets an equal list from this server, so the pool holds it once.
        expect(tools.map(({ tool }) => tool.title ?? tool.inputSchema.title)).toEqual([
          undefined,
          undefined,
          undefined,
        ]);
        for (const { tool } of tools) tool.title = tool.inputSchema.title = `changed by ${index}`;
        await (await user.client(server)).readResource('test://greeting');
        expect(textOf(await tools[2]?.execute())).toBe(`account-${index}`);

        const sent = mcp.requests
          .slice(before)
          .filter(({ message }) => /^(tools|resources)\//.test(message?.method ?? ''));
        const senders = sent.map(({ headers }) => [auth.check(headers.authorization)?.user, headers['x-api-key']]);
        expect(senders).toEqual([1, 2, 3].map(() => [`account-${index}`, key]));
        for (const { headers } of sent) sessions.add(String(headers['mcp-session-id']));
        expect(sessions.size).toBe(index + 1);
      }
      const accounts = await Promise.all(pairs.map(({ user, server }) => user.callTool(server, 'whoami')));
      expect(accounts.map(textOf)).toEqual(pairs.map((_, index) => `account-${index}`));
      expect(await listLogins(store)).toHaveLength(pairs.length);
      for (const key of await store.list()) expect(key).toMatch(/^[!-~]{1,300}$/);
    });
    const examples: [string[], string[]][] = [
      [
        ['a', 'a:configured:b', 'a%003aconfigured%003ab'],
        ['c', 'b:configured:c'],
      ],
      [
        ['\ud800'.repeat(99), '\ud801'.repeat(99), '\ufffd'.repeat(99)],
        ['a', 'A'],
      ],
    ];
    await fc.assert(property, { seed: 17, numRuns: 8, examples });
  },
);
