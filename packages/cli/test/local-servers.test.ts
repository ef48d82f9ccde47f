import { join } from 'node:path';
import { everythingOverStdio } from '@hopwise/testkit/everything';
import { describe, expect, test } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { quote, sandbox } from './sandbox.ts';

/** A server with no SDK, whose one tool gives `size` bytes of text, or else the line that called it. */
const PLAIN_SERVER = `import { createInterface } from 'node:readline';
  console.log('A banner, which is not JSON');
  for await (const line of createInterface(process.stdin)) {
    const { id, method, params } = JSON.parse(line);
    const { size, crash } = params?.arguments ?? {};
    if (crash) process.exit(7);
    const result = {
      initialize: { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 'plain', version: '1' } },
      'tools/list': { tools: [] },
      'tools/call': { content: [{ type: 'text', text: size ? 'x'.repeat(size) : line }], structuredContent: { id: 'ID' } },
    }[method];
    if (result) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }).replace('"ID"', '1234567890123456789'));
  }`;

async function withPlainServer() {
  const user = await sandbox();
  const script = await writeConfig(join(user.root, 'plain.mjs'), PLAIN_SERVER);
  await user.configure({ plain: { command: process.execPath, args: [script] } });
  return user;
}

test("a local server's stderr shows only with --verbose, while all goes well", async () => {
  const user = await sandbox();
  await user.configure({ all: everythingOverStdio });
  const args = ['call', 'all', 'get-sum', 'a=1', 'b=2'];
  const [quiet, verbose] = await Promise.all([user.run(args), user.run([...args, '--verbose'])]);
  expect(quiet).toEqual({ code: 0, stdout: 'The sum of 1 and 2 is 3.\n', stderr: '' });
  expect(verbose.stderr).toMatch(/^\[all\] Starting/);
});

test('one that exits has its stderr, its exit code and its command shown, without its secrets', async () => {
  const user = await sandbox();
  const script = await writeConfig(
    join(user.root, 'crash.js'),
    'console.error("bad " + process.env.API_KEY); process.exit(3)',
  );
  const args = [script, '--token', 'hush-1', 'postgres://ada:hush-2@127.0.0.1/db', '${OTHER}'];
  await user.configure({ crash: { command: 'node', args, env: { API_KEY: 'hush-3' } } });
  const [tools, json, doctor] = await Promise.all(
    [['tools'], ['tools', '--json'], ['doctor']].map((words) => user.run([...words, 'crash'], { OTHER: 'hush-4' })),
  );

  expect(tools).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^\[crash\] bad \[redacted\]\nerror: .*code 3/),
  });
  expect(json.stderr).toMatch(/^.*\n$/);
  expect(JSON.parse(json.stderr)).toMatchObject({
    error: { code: 'UNREACHABLE' },
    messages: ['[crash] bad [redacted]'],
  });
  expect(doctor.stdout).toContain(`command    node ${script} --token … postgres://…@127.0.0.1/db \${OTHER}\n`);
  expect(doctor.stdout).toContain('exited with code 3');
  expect(JSON.stringify([tools, json, doctor])).not.toContain('hush');
});

test('one that exits during a call may have run it', async () => {
  const { code, stderr } = await (await withPlainServer()).run(['call', 'plain', 'any', 'crash:=true', '--json']);
  expect(code).toBe(3);
  expect(JSON.parse(stderr).error).toMatchObject({
    code: 'OUTCOME_UNKNOWN',
    problem: expect.stringContaining('code 7'),
  });
});

test('one that is not installed is named', async () => {
  const user = await sandbox();
  await user.configure({ gone: { command: 'no-such-program' } });
  expect((await user.run(['tools', 'gone'])).stderr).toMatch(/ENOENT.*\nCheck its command:\n {2}no-such-program\n$/);
});

test("a local server's messages may have 64 MiB, and no more", async () => {
  const { run } = await withPlainServer();
  const large = await run(['call', 'plain', 'any', `size:=${12 * 2 ** 20}`]);
  expect([large.code, large.stdout.length]).toEqual([0, 12 * 2 ** 20 + 1]);
  const tooLarge = await run(['call', 'plain', 'any', `size:=${64 * 2 ** 20}`]);
  expect(tooLarge).toEqual({
    code: 3,
    stdout: '',
    stderr: expect.stringMatching(/sent a message of over .*\nAsk for less\.\n$/),
  });
});

test('a large integer is sent exactly, and --json prints it as the number that it is', async () => {
  const { stdout } = await (await withPlainServer()).run(['call', 'plain', 'any', 'id:=9876543210987654321', '--json']);
  expect(stdout).toContain(':9876543210987654321}');
  expect(stdout).toContain('"id": 1234567890123456789\n');
});

describe.skipIf(process.platform === 'win32')('--stdio', () => {
  test("stands in for <server>, and runs a command line with the user's variables", async () => {
    const line = `INLINE='a b' ${[everythingOverStdio.command, ...everythingOverStdio.args].map(quote).join(' ')}`;
    const { code, stdout } = await (await sandbox()).run(['call', '--stdio', line, 'get-env'], { INHERITED: 'yes' });
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ INLINE: 'a b', INHERITED: 'yes' });
  });
});
