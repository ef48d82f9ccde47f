import { join } from 'node:path';
import { fileStore } from '@hopwise/oauth/node';
import { temporaryFolder } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { expectServed, holdTokenRequest, startForTest } from './replicas.ts';
import { expectLocked } from './store-contract.ts';
import { realServers } from './support.ts';

const [NATIVE, PLAIN] = [[], ['--no-addons']];

/** Starts a process for each list of Node options, on one file with logins for Ada and Bob. */
async function setUp(nodeOptions: string[][]) {
  const folder = await temporaryFolder();
  const { auth, url } = await realServers();
  const store = fileStore(join(folder, 'tokens.json'));
  for (const user of ['ada', 'bob']) await store.write(user, auth.seed(user));
  const program = new URL('file-replica.mjs', import.meta.url);
  const replicas = await Promise.all(nodeOptions.map((options) => startForTest(program, [url, store.path], options)));
  await expectServed(replicas, ['ada', 'bob']);
  return { auth, store, replicas };
}

test('8 processes on one file pass 20 expiries with one refresh each, and no failed call', async () => {
  const { auth, store, replicas } = await setUp(Array.from({ length: 8 }, (_, n) => (n < 6 ? NATIVE : PLAIN)));
  for (let expiries = 1; expiries <= 20; expiries++) {
    auth.expireAccessTokens();
    await expectServed(replicas, ['ada', 'ada', 'bob']);
    expect(auth.refreshes.splice(0).toSorted()).toEqual(['ada', 'bob']);
  }
  expect(auth.reuses).toEqual([]);
  expect(auth.issued.slice(-4)).toContain((await store.read('ada'))?.refresh_token);
}, 90_000);

describe.skipIf(process.platform === 'win32')('a process in mid-refresh', () => {
  async function startRefresh() {
    const { auth, store, replicas } = await setUp([NATIVE, NATIVE]);
    const [holder, other] = [replicas[0]!, replicas[1]!];
    auth.expireAccessTokens();
    const held = holdTokenRequest(auth);
    const answer = holder.call('request', ['ada']).catch(() => 'killed');
    return { auth, store, holder, other, answer, resume: await held };
  }

  test('blocks nobody once it is killed', async () => {
    const { auth, holder, other } = await startRefresh();
    const served = expectServed([other], ['ada']);
    await holder.kill();
    await served;
    expect([auth.refreshes, auth.reuses]).toEqual([['ada'], []]);
  });

  test('is not overtaken while it is stopped, and holds up no other login', async () => {
    const { auth, store, holder, other, answer, resume } = await startRefresh();
    holder.signal('SIGSTOP');
    resume();
    const served = expectServed([other], ['ada']);
    await expectServed([other], ['bob']);
    await expectLocked(store, 'ada', 500);
    holder.signal('SIGCONT');
    await served;
    expect(await answer).toEqual(['ada']);
    expect([auth.refreshes, auth.reuses]).toEqual([['ada', 'bob'], []]);
  });
});
