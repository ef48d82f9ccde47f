import { expect, test } from 'vitest';
import { finishLogin, protectedServer, sandbox } from './sandbox.ts';

const KEY = 'fc-0f3a9c5e7b1d4286a0c4e8f2b6d1a375';

test('a key in the path is not printed, and no command to copy has the masked URL', async () => {
  const { auth, remote } = await protectedServer();
  const url = `${remote.origin}/${KEY}/mcp`;
  const user = await sandbox();
  const refused = await user.run(['tools', url]);
  expect(refused.stderr).toContain("hopwise login '<url>'");

  await finishLogin(user.start(['login', url, '--no-browser', '--authorization-server-url', auth.issuer]), auth);
  const commands = [['status'], ['status', url], ['doctor', url], ['tools', url.replace('http://', '')]];
  for (const { stdout, stderr } of [refused, ...(await Promise.all(commands.map((words) => user.run(words))))]) {
    expect(stdout + stderr).toContain('/[redacted]/mcp');
    expect(stdout + stderr).not.toContain(KEY);
  }
});
