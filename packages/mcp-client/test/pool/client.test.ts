import { sendJson } from '@hopwise/testkit/guard';
import { deferred } from '@hopwise/testkit/test-utils';
import { expect, test, vi } from 'vitest';
import { newPool, oauthServer, openServer } from './setup.ts';

const uri = 'test://greeting';
const RESULTS = {
  'resources/subscribe': {},
  'resources/unsubscribe': {},
  'completion/complete': { completion: { values: ['Ada'] } },
};

function resourceServer() {
  return openServer({
    guard({ message }, response) {
      const result = RESULTS[message?.method ?? ''];
      if (result) sendJson(response, 200, { jsonrpc: '2.0', id: message?.id, result });
    },
  });
}

async function subscribed(options = {}) {
  const mcp = await resourceServer();
  const keys = { ada: 'old', bob: 'other' };
  const servers = (id) => (keys[id] ? { crm: { url: mcp.url, headers: { 'x-api-key': keys[id] } } } : {});
  const pool = newPool({ servers, ...options });
  const updates: string[] = [];
  const unsubscribe = await (await pool.user('ada').client('crm')).subscribe(uri, (update) => updates.push(update.uri));
  const update = () => mcp.notify({ method: 'notifications/resources/updated', params: { uri } });
  const keysOf = (method) =>
    mcp.requests.filter(({ message }) => message?.method === method).map(({ headers }) => headers['x-api-key']);
  return { mcp, keys, pool, updates, unsubscribe, update, keysOf };
}

test('it has resources, prompts and completion, also after an eviction', async () => {
  const mcp = await resourceServer();
  const pool = newPool({ servers: { crm: { url: mcp.url } }, maxClients: 1 });
  const client = await pool.user('ada').client('crm');
  expect(mcp.requests).toEqual([]);
  expect((await client.listResources()).resources).toMatchObject([{ uri }]);
  await pool.user('bob').tools();

  expect((await client.readResource(uri)).contents).toEqual([{ uri, text: 'Hello' }]);
  expect(mcp.handshakes).toHaveLength(3);
  expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(1);
  expect((await client.listPrompts()).prompts).toEqual([{ name: 'greet' }]);
  expect((await client.getPrompt('greet', { name: 'Ada' })).messages[0]?.content).toMatchObject({ text: 'Greet Ada' });
  const asked = { ref: { type: 'ref/prompt', name: 'greet' }, argument: { name: 'name', value: 'A' } } as const;
  expect((await client.complete(asked)).completion.values).toEqual(['Ada']);
  expect(await client.listSkills()).toEqual([]);
  await expect(client.readSkill('none')).rejects.toMatchObject({ code: 'CONFIG_INVALID', server: 'crm' });
});

test('its errors name the server, and a failed subscription holds nothing open', async () => {
  const [{ options }, plain] = [await oauthServer(), await openServer()];
  const user = newPool({ servers: { work: options, plain: { url: plain.url } }, idleMs: 20 }).user('ada');
  await expect(user.client('other')).rejects.toMatchObject({ code: 'CONFIG_INVALID', server: 'other' });
  const client = await user.client('work');
  await expect(client.readResource(uri)).rejects.toMatchObject({ code: 'LOGIN_REQUIRED', server: 'work' });
  await expect(client.subscribe(uri, undefined as never)).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
  await expect((await user.client('plain')).subscribe(uri, () => {})).rejects.toMatchObject({ code: -32601 });
  await expect.poll(() => plain.sessionIds()).toEqual([]);
});

test('a subscription keeps its client open until it ends', async () => {
  const { mcp, pool, updates, unsubscribe, update } = await subscribed({ maxClients: 1, idleMs: 20 });
  const own = mcp.sessionIds();
  await pool.user('bob').tools();
  await expect.poll(() => mcp.sessionIds()).toEqual(own);
  await update();
  await expect.poll(() => updates).toEqual([uri]);
  await unsubscribe();
  await expect.poll(() => mcp.sessionIds()).toEqual([]);
});

test('a subscription moves to the session of a changed key', async () => {
  const { mcp, keys, pool, updates, unsubscribe, update, keysOf } = await subscribed();
  keys.ada = 'new';
  await pool.user('ada').tools();
  await expect.poll(() => keysOf('resources/subscribe')).toEqual(['old', 'new']);
  await expect.poll(() => mcp.sessionIds()).toHaveLength(1);
  await update();
  await expect.poll(() => updates).toEqual([uri]);
  await unsubscribe();
  expect(keysOf('resources/unsubscribe')).toEqual(['new']);
});

test("a subscription's own headers do not follow it to another URL", async () => {
  const [mcp, moved] = [await resourceServer(), await resourceServer()];
  let { url } = mcp;
  const user = newPool({ servers: () => ({ crm: { url } }) }).user('ada');
  await (await user.client('crm')).subscribe(uri, () => {}, { headers: { 'x-api-key': 'secret' } });
  url = moved.url;
  await user.tools();
  await expect.poll(() => moved.requests.map(({ message }) => message?.method)).toContain('resources/subscribe');
  expect(JSON.stringify(moved.requests)).not.toContain('secret');
});

test('a subscription gives no update once its server is taken from the user', async () => {
  const { mcp, keys, updates, update } = await subscribed();
  keys.ada = '';
  await update();
  await expect.poll(() => mcp.sessionIds()).toEqual([]);
  expect(updates).toEqual([]);
});

test('a subscription gives no update while its server cannot be looked up', async () => {
  const mcp = await resourceServer();
  const servers = vi.fn(() => ({ crm: { url: mcp.url } }));
  const updates: string[] = [];
  const client = await newPool({ servers }).user('ada').client('crm');
  await client.subscribe(uri, (update) => updates.push(update.uri));
  servers.mockImplementationOnce(() => {
    throw new Error('No such user.');
  });
  for (const part of ['hidden', 'shown']) {
    await mcp.notify({ method: 'notifications/resources/updated', params: { uri: `${uri}/${part}` } });
  }
  await expect.poll(() => updates).toEqual([`${uri}/shown`]);
});

test.for([
  ['the old key', 'old', ['new', 'new']],
  ['no entry', undefined, ['new']],
] as const)('a slow answer with %s does not undo a later one', async ([, oldKey, subscribedWith]) => {
  const mcp = await resourceServer();
  const serversWith = (key) => (key ? { crm: { url: mcp.url, headers: { 'x-api-key': key } } } : {});
  const servers = vi.fn<() => object>(() => serversWith('new'));
  const client = await newPool({ servers }).user('ada').client('crm');
  const [slowAnswer, updates] = [deferred<object>(), new Set<string>()];
  servers.mockReturnValueOnce(slowAnswer.promise);
  const slow = client.subscribe(`${uri}/part`, () => updates.add('slow')).catch(() => {});
  await client.subscribe(uri, () => updates.add('quick'));
  slowAnswer.resolve(serversWith(oldKey));
  await slow;

  const sent = mcp.requests.filter(({ message }) => message?.method === 'resources/subscribe');
  expect(sent.map(({ headers }) => headers['x-api-key'])).toEqual(subscribedWith);
  await mcp.notify({ method: 'notifications/resources/updated', params: { uri: `${uri}/part` } });
  await expect.poll(() => updates.size).toBe(subscribedWith.length);
});

test('a logout ends a subscription', async () => {
  const { mcp, pool, unsubscribe, keysOf } = await subscribed();
  await pool.user('ada').logout();
  expect(mcp.sessionIds()).toEqual([]);
  await pool.user('ada').tools();
  await unsubscribe();
  expect([keysOf('resources/subscribe'), keysOf('resources/unsubscribe')]).toEqual([['old'], []]);
});
