import { AsyncLocalStorage } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { memoryStore } from '@hopwise/mcp-client';
import { deferred, textOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { logIn, newPool, oauthServer, openServer, slowTool } from './setup.ts';

test('over the limit, the least recently used client is closed, and its tools still work', async () => {
  const mcp = await openServer();
  const pool = newPool({ servers: { docs: { url: mcp.url } }, maxClients: 2 });
  await pool.user('ada').tools();
  const { tools } = await pool.user('bob').tools();
  const [ofAda, ofBob] = mcp.sessionIds();
  await pool.user('ada').tools();
  await pool.user('cy').tools();
  await expect.poll(() => mcp.sessionIds()).not.toContain(ofBob);
  expect(mcp.sessionIds()).toContain(ofAda);
  expect(textOf(await tools[0]?.execute({ text: 'again' }))).toBe('again');
});

test("the request that ends an evicted session has its own user's headers", async () => {
  const mcp = await openServer();
  const currentUser = new AsyncLocalStorage<string>();
  const headers = () => ({ 'x-user': currentUser.getStore() });
  const pool = newPool({ servers: { docs: { url: mcp.url, headers } }, maxClients: 1 });
  for (const id of ['ada', 'bob']) await currentUser.run(id, () => pool.user(id).tools());
  await expect.poll(() => mcp.requests.find(({ method }) => method === 'DELETE')?.headers['x-user']).toBe('ada');
});

test('no client is closed during a call, and each is closed once it is idle', async () => {
  const { slow, finish } = slowTool();
  const mcp = await openServer({ tools: { slow } });
  const pool = newPool({ servers: { docs: { url: mcp.url } }, maxClients: 1, idleMs: 20 });
  const call = pool.user('ada').callTool('docs', 'slow');
  await expect.poll(() => mcp.executions.length).toBe(1);
  const busy = mcp.sessionIds();
  await pool.user('bob').tools();
  await expect.poll(() => mcp.sessionIds()).toEqual(busy);
  finish();
  expect(textOf(await call)).toBe('done');
  await expect.poll(() => mcp.sessionIds()).toEqual([]);
});

test('a login that was refreshed while the store was down survives the pressure to evict', async () => {
  const { auth, options } = await oauthServer();
  const base = memoryStore();
  let isDown = false;
  const write = (...args: Parameters<typeof base.write>) =>
    isDown ? Promise.reject(new Error('down')) : base.write(...args);
  const store = Object.create(base, { write: { value: write } });
  const pool = newPool({ servers: { work: options }, store, maxClients: 1 });
  await logIn(pool.user('ada'), 'work', auth);

  auth.expireAccessTokens();
  auth.onToken = () => void (isDown = true);
  await pool.user('ada').callTool('work', 'whoami');
  auth.onToken = undefined;
  await pool.user('bob').tools();
  expect(textOf(await pool.user('ada').callTool('work', 'whoami'))).toBe('ada');

  isDown = false;
  await pool.close();
  auth.expireAccessTokens();
  const restarted = newPool({ servers: { work: options }, store });
  expect(textOf(await restarted.user('ada').callTool('work', 'whoami'))).toBe('ada');
  expect(auth.reuses).toEqual([]);
});

test('close() waits for the refresh of a client that was evicted after its caller left', async () => {
  const { auth, mcp, options } = await oauthServer();
  const store = memoryStore();
  const pool = newPool({ servers: { work: options }, store, maxClients: 1 });
  await logIn(pool.user('ada'), 'work', auth);
  auth.expireAccessTokens();
  const [controller, mayAnswer] = [new AbortController(), deferred()];
  auth.onToken = ({ handle }) => {
    handle();
    controller.abort('left');
    return mayAnswer.promise;
  };
  await expect(pool.user('ada').callTool('work', 'whoami', {}, { signal: controller.signal })).rejects.toBe('left');
  await pool.user('bob').tools();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();

  const spent = await store.read('user:ada:configured:work');
  const storedAtClose = pool.close().then(() => store.read('user:ada:configured:work'));
  await (await fetch(mcp.url)).text();
  mayAnswer.resolve();
  expect((await storedAtClose)?.refresh_token).not.toBe(spent?.refresh_token);
});

test('close() with drainMs lets a call finish, takes no new one, and ends the sessions', async () => {
  const { slow, finish } = slowTool();
  const mcp = await openServer({ tools: { slow } });
  const pool = newPool({ servers: { docs: { url: mcp.url } } });
  const user = pool.user('ada');
  const call = user.callTool('docs', 'slow');
  await expect.poll(() => mcp.executions.length).toBe(1);

  const closing = pool.close({ drainMs: 20_000 });
  for (const late of [
    () => user.tools(),
    () => user.status(),
    () => user.logout(),
    () => user.callTool('docs', 'echo'),
  ]) {
    await expect(late()).rejects.toMatchObject({ code: 'CLOSED' });
  }
  finish();
  expect(textOf(await call)).toBe('done');
  await closing;
  expect(mcp.sessionIds()).toEqual([]);
});
