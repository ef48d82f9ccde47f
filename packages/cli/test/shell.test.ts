import { execFileSync } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { everythingOverStdio } from '@hopwise/testkit/everything';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { asWindowsSavesIt, writeConfig } from '../../config/test/config-file.ts';
import { answering, finishLogin, isLinux, protectedServer, sandbox } from './sandbox.ts';

/** A server whose `count` belongs to a session, and whose `wait` ends only when it is cancelled. */
async function statefulServer(options = {}) {
  const counts = new Map<unknown, number>();
  const cancelled: string[] = [];
  const form = { message: 'Who?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } };
  const tools = {
    count: (_, { sessionId }) => `count ${counts.set(sessionId, (counts.get(sessionId) ?? 0) + 1).get(sessionId)}`,
    fail: () => ({ content: [], isError: true }),
    wait: (_, { signal }) => new Promise<string>(() => signal.addEventListener('abort', () => cancelled.push('wait'))),
    ask: async (_, { sendRequest }) =>
      JSON.stringify(await sendRequest({ method: 'elicitation/create', params: form }, ElicitResultSchema)),
  };
  return { ...autoClose(await startMcpServer({ tools, ...options })), cancelled };
}

describe('from a pipe', () => {
  async function runScript(script: string, ...options: string[]) {
    const remote = await statefulServer();
    const user = await sandbox();
    return { remote, user, result: await user.run(['shell', remote.url, ...options], { KEY: 'k1' }, script) };
  }

  test.each([
    ['as it is', (text: string) => text],
    ['as Windows saves it', asWindowsSavesIt],
  ])('the lines of a script %s share one session, which ends with it', async (_, save) => {
    const script =
      "# It's a comment\ncall count\n\n  call count # too\nread test://a\nprompt greet name=Ada\ncall count";
    const { remote, result } = await runScript(save(script));
    expect(result).toEqual({ code: 0, stdout: 'count 1\ncount 2\nHello\nGreet Ada\ncount 3\n', stderr: '' });
    expect([remote.handshakes.length, remote.sessionIds()]).toEqual([1, []]);
  });

  test.each([
    ["call echo 'text=hush", 1, 'The quote at column 11 is not closed'],
    ['call echo text=hush\\', 1, 'ends in a backslash'],
    ['cal echo text=hush', 1, 'Did you mean call?'],
    ['call echo text=hush; call count', 1, 'Argument 2 is not key=value'],
    ['call echo -', 1, 'stdin holds the commands'],
    ['call echo --stdio "touch hush"', 1, "unknown option '--stdio'"],
    ['proxy', 1, "unknown command 'proxy'"],
    ['call fail', 2, 'fail failed'],
    ['call wait --timeout 0.05', 3, 'within 0.05 seconds'],
  ])('it stops at %s, with the exit code %i and the number of the line', async (line, code, cause) => {
    const { remote, user, result } = await runScript(`call count\n\n${line}\ncall count\n`);
    expect(result).toEqual({ code, stdout: 'count 1\n', stderr: expect.stringContaining(cause) });
    expect(result.stderr).toMatch(/\nStopped at line 3\.\n$/);
    expect(result.stderr).not.toContain('hush');
    expect(remote.executions.filter(({ name }) => name === 'count' || name === 'echo')).toHaveLength(1);
    expect(await readdir(user.cwd)).toEqual([]);
  });

  test('with --json each result is one line, and so is the error', async () => {
    const lines = ['info', 'tools', 'tools echo', 'call count', 'resources', 'read a:b', 'prompts', 'request ping'];
    const { result } = await runScript([...lines, 'status --oops'].join('\n'), '--json');
    const results = result.stdout.trim().split('\n');
    expect(results.map((line) => JSON.parse(line))).toHaveLength(lines.length);
    expect(results[3]).toBe('{"content":[{"type":"text","text":"count 1"}]}');
    expect(JSON.parse(result.stderr)).toMatchObject({ line: 9, error: { code: 'CONFIG_INVALID' } });
  });

  test('help and examples leave the server out, and exit ends the script', async () => {
    const { result } = await runScript('help\ncall --help\ntools echo\nexit\ncall fail');
    expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/Example\n {2}call echo\n$/) });
    expect(result.stdout).toContain('call search query=hops');
    expect(result.stdout).not.toMatch(/<server>|hopwise /);
  });

  test('nothing is expanded or run', async () => {
    const words = ['$KEY', '${KEY}', '$(touch,ran)', '`id`', '~', '*', 'a>b', 'a;b|c&', 'a#b', '!!'];
    const { user, result } = await runScript(words.map((word) => `call echo text=${word}`).join('\n'));
    expect(result.stdout).toBe(`${words.join('\n')}\n`);
    expect(await readdir(user.cwd)).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('quotes mean what they do in sh', async () => {
    const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 4 });
    const piece = fc.oneof(
      text('a', 'é', '#', '\\ ', "\\'", '\\"', '\\\\', '\\a', '\\$'),
      text('a', ' ', '\t', '"', '\\', '#', '$').map((inner) => `'${inner}'`),
      text('a', ' ', "'", '#', '\\"', '\\\\', '\\n', '\\$', '\\`').map((inner) => `"${inner}"`),
    );
    const words = fc.sample(fc.array(piece), { seed: 1, numRuns: 100 }).map((pieces) => pieces.join(''));
    const expected = execFileSync('sh', ['-c', `printf '%s\\n' ${words.map((word) => `=${word}`).join(' ')}`]);
    const { remote } = await runScript(`call echo ${words.map((word, index) => `k${index}=${word}`).join(' \t')}`);
    const values = Object.values(remote.executions[0].args);
    expect(values.map((value) => `=${String(value)}\n`).join('')).toBe(String(expected));
  });

  test('it answers each line as it comes, and says when the session has been replaced', async () => {
    const remote = await statefulServer();
    const shell = (await sandbox()).start(['shell', remote.url]);
    shell.child.stdin.write('call count\ncall count\n');
    await shell.shows(/count 2/);
    remote.loseSessions();
    shell.child.stdin.end('call count\n');
    expect(await shell.done).toEqual({
      code: 0,
      stdout: 'count 1\ncount 2\ncount 1\n',
      stderr: expect.stringMatching(/^warning: The session was lost and has been replaced.*\n$/),
    });
  });

  test('a failure ends it while the pipe is still open', async () => {
    const shell = (await sandbox()).start(['shell', (await statefulServer()).url]);
    shell.child.stdin.write('call fail\n');
    expect(await shell.done).toMatchObject({ code: 2 });
  });

  test.skipIf(process.platform === 'win32')('SIGINT cancels the call, and runs no further line', async () => {
    const remote = await statefulServer();
    const shell = (await sandbox()).start(['shell', remote.url]);
    shell.child.stdin.write('call wait\ncall count\n');
    await expect.poll(() => remote.executions, { timeout: 30_000 }).toHaveLength(1);
    shell.child.kill('SIGINT');
    expect(await shell.done).toMatchObject({ code: 130, stdout: '' });
    expect([remote.cancelled, remote.executions.length]).toEqual([['wait'], 1]);
  });

  test.skipIf(process.platform === 'win32')('in a file, each result ends its line', async () => {
    const { url } = await statefulServer();
    const user = await sandbox();
    await user.shell(`printf 'call count\\nread a:b\\n' | hopwise shell ${url} > out`).done;
    expect(await readFile(join(user.cwd, 'out'), 'utf8')).toBe('count 1\nHello\n');
  });

  test('a line can log in, without taking the next line for its answer', async () => {
    const { auth, remote } = await protectedServer();
    const shell = (await sandbox()).start(['shell', remote.url]);
    shell.child.stdin.write('login --no-browser\n');
    await shell.loginUrl();
    shell.child.stdin.end('call echo text=in\n');
    expect(await finishLogin(shell, auth)).toMatchObject({ code: 0, stdout: 'in\n' });
  });

  test("a project's entry needs consent, since a line could log in", async () => {
    const remote = await statefulServer();
    const user = await sandbox();
    await writeConfig(join(user.cwd, '.mcp.json'), { mcpServers: { work: { url: remote.url } } });
    const { code, stderr } = await user.run(['shell', 'work'], {}, 'y\n');
    expect([code, stderr, remote.requests]).toEqual([1, expect.stringContaining('would use your login'), []]);
  });
});

describe.runIf(isLinux)('on a terminal', () => {
  /** `type` sends keys, and waits until what follows them on the screen matches. */
  async function open(user, server: string) {
    const shell = user.onTerminal(['shell', server]);
    let screen = '';
    shell.child.stdout.on('data', (text: string) => (screen += text));
    await shell.shows(/> /);
    async function type(keys: string, pattern: RegExp) {
      screen = '';
      shell.child.stdin.write(keys);
      await expect.poll(() => screen, { timeout: 30_000 }).toMatch(pattern);
      return screen;
    }
    return { ...shell, type };
  }

  test('errors and Ctrl-C leave the session open, and the history stays off the disk', async () => {
    const remote = await statefulServer();
    const user = await sandbox();
    const { type, child, done } = await open(user, remote.url);
    await type('call count key=hush\r', /count 1.*> /s);
    await type('\x1b[A\r', /count 2.*> /s);
    await type("call 'open\rcall fail\r", /not closed.*fail failed.*> /s);
    await type('call count', /call count/);
    await type('\x03', /> /);
    await type('call wait\rcall count\r', /wait \d+s/);
    await type('\x03', /Cancelled.*> /s);
    await expect.poll(() => remote.cancelled).toEqual(['wait']);
    await type('call count\r', /count 3.*> /s);
    await type('call fail\r', /fail failed.*> /s);
    child.stdin.write('\x04');
    expect(await done).toMatchObject({ code: 0 });
    expect([remote.handshakes.length, remote.sessionIds()]).toEqual([1, []]);
    expect((await readdir(user.root, { recursive: true })).sort()).toEqual(['home', 'project']);
  });

  test('Ctrl-C does not reach a local server', async () => {
    const user = await sandbox();
    await user.configure({ all: everythingOverStdio });
    const { type } = await open(user, 'all');
    await type('call trigger-long-running-operation duration=20 steps=200\r', /\d%/);
    await type('\x03', /Cancelled.*> /s);
    expect(await type('call echo message=alive\r', /Echo: alive/)).not.toContain('session was lost');
  });

  test("a tool's question is asked in between, and ends with its call", async () => {
    const { type } = await open(await sandbox(), (await statefulServer()).url);
    await type('call ask\r', /optional\).*> /s);
    await type('Ada\ry\r', /"name":"Ada".*> /s);
    await type('\x1b[A\r', /optional\).*> /s);
    await type('\x04', /"action":"cancel".*> /s);
    await type('call ask\r', /optional\).*> /s);
    await type('\x03', /Cancelled.*> /s);
    expect(await type('call count\r', /count \d/)).toContain('count 1');
  });

  test("Tab completes commands, tools, arguments and values, and none of a server's odd words", async () => {
    const properties = { text: { enum: ['plain', 'p q'] }, 'text@': {}, loud: { type: 'boolean' }, '--json': {} };
    const tools = ['echo', 'e\x1b[2J', 'e --json'].map((name) => ({
      name,
      inputSchema: { type: 'object', properties },
    }));
    const results = { 'tools/list': { tools } };
    const remote = await statefulServer(answering(results));
    const { type } = await open(await sandbox(), remote.url);
    await type('ca\t', /ll /);
    await type('\t', /echo /);
    await type('t\t', /ext=/);
    await type('\t', /plain /);
    await type('\t', /loud=/);
    await type('t\t', /rue /);
    await type('\r', /plain\r\n.*> /s);
    expect(remote.executions).toMatchObject([{ name: 'echo', args: { text: 'plain', loud: true } }]);
  });

  test('Tab completes a name with a colon in it', async () => {
    const { type } = await open(await sandbox(), (await statefulServer({ tools: { 'db:query': () => '' } })).url);
    await type('call d\t', /b:query /);
  });

  test('the advice for a binary resource is one that a line can follow', async () => {
    const remote = await statefulServer(answering({ 'resources/read': { contents: [{ uri: 'a:b', blob: 'AAEC' }] } }));
    const { type } = await open(await sandbox(), remote.url);
    expect(await type('read a:b\r', /binary.*--json/s)).not.toContain('> name');
  });

  test('a wrong URL gets no prompt, and a missing login does', async () => {
    const { auth, remote } = await protectedServer();
    const user = await sandbox();
    expect(await user.onTerminal(['shell', `${(await statefulServer()).origin}/typo`]).done).toMatchObject({ code: 3 });

    const { type, loginUrl } = await open(user, remote.url);
    await type('login --no-browser\r', /Paste/);
    await (await fetch(await auth.approve(await loginUrl()))).text();
    await type('', /Logged in.*> /s);
    await type('call ec\t', /ho /);
    expect(await type('text=in\r', /\nin\r\n/)).not.toContain('warning');
  });
});
