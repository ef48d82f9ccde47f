import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { PROXIED_HOST } from '@hopwise/testkit/proxies';
import { LINGERING_SERVER, startRollCall } from '@hopwise/testkit/roll-call';
import { expect, test } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { listenRaw } from '../../undici-fetch/test/servers.ts';
import { isLinux, quote, sandbox } from './sandbox.ts';

test.skipIf(process.platform === 'win32')('a server with a timer, under npx, ends with the command', async () => {
  const user = await sandbox();
  await using rollCall = await startRollCall();
  const answer = `require('node:net').connect(${rollCall.port}, '127.0.0.1').on('close', () => process.exit()).resume().unref()`;
  const preload = await writeConfig(join(user.root, 'answer.cjs'), answer);
  await user.configure({
    all: {
      command: 'npx',
      args: ['--offline', '--no-update-notifier', '--yes=false', 'mcp-server-everything', 'stdio'],
      cwd: fileURLToPath(new URL('../../testkit/everything', import.meta.url)),
      env: { NODE_OPTIONS: `--require ${preload}` },
    },
  });
  const { code } = await user.run(['call', 'all', 'toggle-simulated-logging']);
  expect([code, await rollCall.allGone()]).toEqual([0, 2]);
});

test.skipIf(process.platform === 'win32')('SIGINT ends a server that is busy under a shell', async () => {
  const user = await sandbox();
  await using rollCall = await startRollCall();
  const line = [process.execPath, LINGERING_SERVER, rollCall.port].map(quote).join(' ');
  await user.configure({ busy: { command: 'sh', args: ['-c', `${line}; true`] } });
  const { child, done } = user.start(['call', 'busy', 'hang']);
  await rollCall.busy;
  child.kill('SIGINT');
  expect((await done).code).toBe(130);
  expect(await rollCall.allGone()).toBeGreaterThan(0);
});

test('it exits after its time limit, though a proxy has not answered CONNECT', async () => {
  await using proxy = await listenRaw((socket) => socket.resume());
  const args = ['tools', `https://${PROXIED_HOST}/mcp`, '--timeout', '1'];
  const result = await (await sandbox()).run(args, { HTTPS_PROXY: proxy.origin });
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('1 second') });
});

test('it exits whatever is left running, but only when all of its output has been read', async () => {
  const size = 2 ** 22;
  await using remote = await startMcpServer({ tools: { large: () => 'x'.repeat(size) } });
  const user = await sandbox();
  const holder = await writeConfig(join(user.root, 'holder.cjs'), 'setInterval(() => {}, 1000)');
  const { child, done } = user.start(['call', remote.url, 'large'], { NODE_OPTIONS: `--require ${holder}` });
  child.stdout.pause();
  await expect.poll(() => remote.requests.at(-1)?.method).toBe('DELETE');
  // Longer than a finished command lingers.
  setTimeout(() => child.stdout.resume(), 1000);
  const { code, stdout } = await done;
  expect([code, stdout.length]).toEqual([0, size + 1]);
});

test.runIf(isLinux)(
  'a full disk under stdout does not change the failure of a command that wrote nothing',
  async () => {
    const { code, stderr } = await (await sandbox()).shell('hopwise tools --stdio false >/dev/full').done;
    expect([code, stderr]).toEqual([3, expect.not.stringContaining('ENOSPC')]);
  },
);
