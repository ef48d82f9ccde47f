import { expect, test } from 'vitest';
import { finishLogin, protectedServer, sandbox } from './sandbox.ts';

const KEY = 'fc-0f3a9c5e7b1d4286a0c4e8f2b6d1a375';
const BASE64 = 'X2hU8fR/zJdp4Xoawez/etf+DGatDtHopa4/eYH1V4';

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
  const { stderr } = await user.run(['logout', url, '--server-name', 'other']);
  expect(stderr).toMatch(/remains, under --server-name .*\[redacted]/);
  expect(stderr).not.toContain(KEY);
});

test.for([
  ['--header "Authorization: Basic YWRhOmh1c2g="', 'Authorization: …'],
  ['--header "Authorization: Token hush" --quiet', 'Authorization: …" --quiet'],
  ['--api-key hush serve', '--api-key … serve'],
  [`http://127.0.0.1/s/${KEY}/mcp`, 'http://127.0.0.1/s/…/mcp'],
  [`-e GITHUB_PAT=${KEY} -e MODE=fast`, '-e GITHUB_PAT=… -e MODE=fast'],
  [`-e PAT="${BASE64}" --root=/srv/projects/2026`, '-e PAT="…" --root=/srv/projects/2026'],
  [`--pat=${BASE64} -e github_pat=${KEY} -ePAT=${KEY}`, '--pat=… -e github_pat=… -ePAT=…'],
  [`-e PAT="a/${KEY}" --pat=a/${KEY}`, '-e PAT="a/…" --pat=a/…'],
  [`--conn=Server=db;Pwd=${KEY} -e SK=/${KEY}`, '--conn=Server=db;Pwd=… -e SK=/…'],
  [`--pat=/${BASE64}= --config=tests/e2e/config.json`, '--pat=…= --config=tests/e2e/config.json'],
  [`--env=NEO4J_AURA_CLIENT_ID="~${KEY}" --env=NEO4J_DATABASE=movies`, '="…" --env=NEO4J_DATABASE=movies'],
])("a key in a program's %s is not printed", async ([words, shown]) => {
  const { stdout, stderr } = await (await sandbox()).run(['doctor', '--stdio', `no-such-program ${words}`]);
  expect(stdout).toContain(shown);
  expect(stdout + stderr).not.toMatch(new RegExp(`hush|YWRh|zJdp|${KEY}`));
});
