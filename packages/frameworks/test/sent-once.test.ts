import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { fileStore, listLogins, McpClient, McpPool, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AI_APPS, APPS } from './apps.js';

const ASK = { needsApproval: () => true };
const MAY_HAVE_RUN = expect.stringContaining('The tool may have run');
const PAID = expect.stringContaining('paid');
const never = () => new Promise<string>(() => {});

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'hopwise-frameworks-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

async function setUp(name: string, pay: () => unknown = () => undefined) {
  const server = autoClose(await startMcpServer({ tools: { pay: async () => ((await pay()) as string) ?? 'paid' } }));
  const tools = await autoClose(new McpClient({ url: server.url })).tools();
  const folder = newFolder();
  return {
    folder,
    runs: () => server.executions.length,
    turn: (more: object) => APPS[name]({ tools, folder, wanted: ['pay'], options: ASK, ...more }),
    approveElsewhere: () =>
      promisify(execFile)(process.execPath, [join(import.meta.dirname, 'approve.js'), name, server.url, folder]),
  };
}

/** A pool with a server whose login has ended, and one whose tool answers only after that has been found. */
async function withEndedLogin(name: string) {
  const auth = autoClose(await startAuthServer());
  const work = autoClose(await startMcpServer({ guard: auth.guard }));
  const pay = () => expect.poll(() => work.requests.some(({ message }) => message?.method === 'tools/call')).toBe(true);
  const shop = autoClose(await startMcpServer({ tools: { pay: () => pay().then(() => 'paid') } }));
  const store = memoryStore();
  const logIn = () => store.write('work', auth.seed());
  await logIn();
  const servers = { work: { url: work.url, serverName: 'work', oauth: true }, shop: { url: shop.url } };
  const { tools } = await autoClose(new McpPool({ servers, store })).tools();
  auth.revokeGrants();
  const folder = newFolder();
  return {
    logIn,
    runs: () => [work.executions.length, shop.executions.length],
    turn: (more: object) => APPS[name]({ tools, folder, wanted: ['work__echo', 'shop__pay'], ...more }),
  };
}

describe.for(Object.keys(APPS))('under %s', (name) => {
  test('a call that was aborted is not sent again, and the model learns that it may have run', async () => {
    const controller = new AbortController();
    const { turn, runs } = await setUp(name, () => (controller.abort(new Error('Stopped')), never()));
    expect(await turn({ say: 'Pay' })).toMatchObject({ stop: 'approval' });
    await expect(turn({ approve: true, signal: controller.signal })).rejects.toThrow(/Stopped|abort/i);
    expect(await turn({ approve: true })).toEqual({ stop: 'done', shown: { pay: MAY_HAVE_RUN } });
    expect(runs()).toBe(1);
  });

  test('an approved call beside one that needs a login runs once, and so does that one', async () => {
    const { turn, runs, logIn } = await withEndedLogin(name);
    await turn({ say: 'Both', options: ASK });
    expect(await turn({ approve: true, options: ASK })).toMatchObject({ stop: 'LOGIN_REQUIRED' });
    await logIn();
    // Under the OpenAI Agents SDK the model asks anew, and so the person is asked too.
    let last = await turn({ approve: true, options: ASK });
    if (last.stop === 'approval') last = await turn({ approve: true, options: ASK });
    expect([last.stop, runs()]).toEqual(['done', [1, 1]]);
  });

  test('a new call with an old id and the same arguments is asked about, and runs', async () => {
    const { turn, runs } = await setUp(name);
    for (const count of [1, 2]) {
      expect([(await turn({ say: 'Pay', reuseIds: true })).stop, runs()]).toEqual(['approval', count - 1]);
      expect([await turn({ approve: true }), runs()]).toEqual([{ stop: 'done', shown: { pay: PAID } }, count]);
    }
    await turn({ say: 'Pay', reuseIds: true, options: {} });
    expect(runs()).toBe(3);
  });
});

// The OpenAI Agents SDK refuses to resume a saved run that has ended. Its own case is in openai-agents.test.ts.
test.for([...Object.keys(AI_APPS), 'LangGraph'])(
  'under %s an approval that comes again, also elsewhere, runs once',
  async (name) => {
    const { turn, runs, approveElsewhere } = await setUp(name);
    await turn({ say: 'Pay' });
    expect(await turn({ approve: true, losesReply: true })).toEqual({ stop: 'done', shown: { pay: PAID } });
    expect(await turn({ approve: true, losesReply: true })).toMatchObject({ stop: 'done' });
    expect(JSON.parse((await approveElsewhere()).stdout)).toMatchObject({ stop: 'done' });
    expect(runs()).toBe(1);
  },
);

test.for(['OpenAI Agents SDK', 'LangGraph'])('under %s a free call beside a needed login runs once', async (name) => {
  const { turn, runs, logIn } = await withEndedLogin(name);
  expect(await turn({ say: 'Both' })).toMatchObject({ stop: 'LOGIN_REQUIRED' });
  await logIn();
  expect([await turn({}), runs()]).toMatchObject([{ stop: 'done', shown: { shop__pay: PAID } }, [1, 1]]);
});

test('under the OpenAI Agents SDK another process resumes a run that waits for approval', async () => {
  const { turn, runs, approveElsewhere } = await setUp('OpenAI Agents SDK');
  await turn({ say: 'Pay' });
  expect([JSON.parse((await approveElsewhere()).stdout), runs()]).toEqual([{ stop: 'done', shown: { pay: PAID } }, 1]);
});

test.for([...Object.keys(AI_APPS), 'LangGraph'])('under %s a call outlives the kill of its process', async (name) => {
  const { turn, runs, approveElsewhere } = await setUp(name, () => (replica.child.kill('SIGKILL'), never()));
  await turn({ say: 'Pay' });
  const replica = approveElsewhere();
  await expect(replica).rejects.toMatchObject({ signal: 'SIGKILL' });
  expect([await turn({ approve: true }), runs()]).toEqual([{ stop: 'done', shown: { pay: MAY_HAVE_RUN } }, 1]);
});

describe.for(Object.keys(AI_APPS))('an approval under %s', (name) => {
  test('is spent in memory by default, also when it arrives twice at once', async () => {
    const { turn, runs } = await setUp(name);
    const options = { ...ASK, store: undefined };
    await turn({ say: 'Pay', options });
    const both = await Promise.all([1, 2].map(() => turn({ approve: true, losesReply: true, options })));
    expect(both.map(({ shown }) => shown.pay)).toEqual(expect.arrayContaining([PAID, MAY_HAVE_RUN]));
    expect(runs()).toBe(1);
  });

  test('that cannot be noted sends nothing, and one that is noted expires and is no login', async () => {
    const { turn, runs, folder } = await setUp(name);
    const store = fileStore(join(folder, 'other.json'));
    const errors: unknown[] = [];
    const lifetimes: unknown[] = [];
    const write = store.write.bind(store);
    store.write = (key, entry, options) =>
      lifetimes.push(options?.ttlMs) === 1 ? Promise.reject(new Error('Disk full')) : write(key, entry, options);
    const options = { ...ASK, store, onError: (error) => errors.push(error) };
    await turn({ say: 'Pay', options });
    const { shown } = await turn({ approve: true, losesReply: true, options });
    expect([shown.pay, errors, runs()]).toMatchObject([
      expect.stringContaining('not sent'),
      [{ message: 'Disk full' }],
      0,
    ]);
    await turn({ approve: true, options });
    expect([runs(), lifetimes[1], await listLogins(store)]).toEqual([1, 30 * 24 * 3_600_000, []]);
  });
});
