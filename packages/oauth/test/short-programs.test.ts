import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { fileStore } from '@hopwise/oauth/node';
import { temporaryFile } from '@hopwise/testkit/test-utils';
import { describe, expect, onTestFinished, test } from 'vitest';
import { holdTokenRequest } from './replicas.ts';
import { realServers } from './support.ts';

const PROGRAM = fileURLToPath(new URL('one-call.mjs', import.meta.url));

/** Puts a login in a file, with `secondsLeft` on its token. `start` runs a program that makes one call with it. */
async function setUp(secondsLeft: number) {
  const { auth, url } = await realServers();
  const path = await temporaryFile();
  const store = fileStore(path);
  await store.write('ada', { ...auth.seed(), server_url: url, expires_at: Date.now() / 1000 + secondsLeft });

  function start(options = {}, shellSetup = '') {
    const command = [process.execPath, PROGRAM, url, path, JSON.stringify(options)];
    const run = promisify(execFile)('sh', ['-c', `${shellSetup} exec "$@"`, 'sh', ...command]);
    onTestFinished(() => void run.child.kill('SIGKILL'));
    return { child: run.child, answer: run.then(({ stdout }) => stdout.trim()) };
  }

  async function expectLoginKept() {
    expect([auth.refreshes, auth.reuses]).toEqual([['ada'], []]);
    expect((await store.read('ada'))?.refresh_token).toBe(auth.issued.at(-1));
  }

  return { auth, start, expectLoginKept };
}

describe.skipIf(process.platform === 'win32')('a program that makes one call keeps its login', () => {
  test('when it exits without close(), after a slow early refresh', async () => {
    const { auth, start, expectLoginKept } = await setUp(50);
    auth.onToken = async ({ handle }) => {
      handle();
      await sleep(1500);
    };
    // On a busy machine the store can be so slow that a run puts its early refresh off.
    while (auth.refreshes.length === 0) expect(await start().answer).toBe('ada');
    await expectLoginKept();
  });

  test('when it is stopped past its time limit, with the reply waiting in the socket', async () => {
    const { auth, start, expectLoginKept } = await setUp(-1);
    const held = holdTokenRequest(auth);
    const { child, answer } = start({ timeoutMs: 2000 });
    const resume = await held;
    child.kill('SIGSTOP');
    resume();
    await sleep(2200);
    child.kill('SIGCONT');
    expect(await answer).toMatch(/^(ada|AUTH_UNAVAILABLE)$/);
    await expectLoginKept();
  });

  test('when the reply comes after the call has failed, and it closes the provider', async () => {
    const { auth, start, expectLoginKept } = await setUp(-1);
    const held = holdTokenRequest(auth);
    const { child, answer } = start({ timeoutMs: 2000, closes: true });
    const resume = await held;
    await once(child.stdout!, 'data');
    resume();
    expect(await answer).toBe('AUTH_UNAVAILABLE');
    await expectLoginKept();
  });

  test.each([
    ['good', 50, 'ada'],
    ['expired', -1, 'AUTH_UNAVAILABLE'],
  ])('when it can write no more to disk, and its token is %s', async (_, secondsLeft, outcome) => {
    const { auth, start } = await setUp(secondsLeft);
    expect(await start({}, 'ulimit -f 0;').answer).toBe(outcome);
    expect(auth.refreshes).toEqual([]);
    auth.expireAccessTokens();
    expect(await start().answer).toBe('ada');
  });
});
