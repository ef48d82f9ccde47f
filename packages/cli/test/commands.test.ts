import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startEverything } from '@hopwise/testkit/everything';
import { freePort } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { PROXIED_HOST, startProxy } from '@hopwise/testkit/proxies';
import { autoClose, never } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import { writeConfig } from '../../config/test/config-file.ts';
import { answering, finishLogin, isLinux, protectedServer, sandbox } from './sandbox.ts';

test('tools, resources and read show what server-everything has', async () => {
  const { url } = autoClose(await startEverything());
  const { run } = await sandbox();
  const [tools, tool, resources, read, image] = await Promise.all([
    run(['tools', url]),
    run(['tools', url, 'get-sum']),
    run(['resources', url]),
    run(['read', url, 'demo://resource/dynamic/text/1']),
    run(['call', url, 'get-tiny-image']),
  ]);
  expect(tools.stdout).toMatch(/^TOOL +DESCRIPTION\necho +Echoes/);
  expect(tool.stdout).toMatch(/^ {2}a: number \(required\)\n +First number$/m);
  expect(resources.stdout).toMatch(/^demo:\/\/resource\/dynamic\/text\/\{resourceId\} +text\/plain/m);
  expect(read.stdout).toMatch(/^Resource 1: /);
  expect(image.stdout).toMatch(/^\[image\/png, \d+ bytes: add --save/m);
});

test('info, prompts, prompt and request show what server-everything has', async () => {
  const { url } = autoClose(await startEverything());
  const { run } = await sandbox();
  const [info, json, prompts, prompt, mistyped, request] = await Promise.all([
    run(['info', url]),
    run(['info', url, '--json']),
    run(['prompts', url]),
    run(['prompt', url, 'args-prompt', 'city=1']),
    run(['prompt', url, 'arg-prompt']),
    run(['request', url, 'tools/call', 'name=get-sum', 'arguments:={"a": 1, "b": 2}']),
  ]);
  expect(info.stdout).toMatch(/^protocol +2025-11-25 over streamable-http\ncapabilities +tools .*\n\ninstructions\n/m);
  expect(JSON.parse(json.stdout)).toMatchObject({
    serverInfo: { name: 'mcp-servers/everything' },
    capabilities: { tools: {} },
  });
  expect(prompts.stdout).toMatch(/^args-prompt +city \[state\] +A prompt/m);
  expect(prompt).toEqual({ code: 0, stdout: "What's weather in 1?\n", stderr: '' });
  expect(mistyped).toMatchObject({ code: 1, stderr: expect.stringContaining('Did you mean "args-prompt"?') });
  expect(JSON.parse(request.stdout).content[0].text).toBe('The sum of 1 and 2 is 3.');
});

test('call takes pairs, JSON and stdin, and -H sets headers', async () => {
  const remote = autoClose(await startMcpServer());
  const words = ['-', '{"b": 2, "c": 2}', 'c=3', 'd:=[4, null]', 'text=a=b:=c', 'empty=', '__proto__=x'];
  const args = ['call', remote.url, 'echo', ...words, '-H', 'X-One: a:b', '-H', 'Authorization: Bearer ${KEY}'];
  const result = await (await sandbox()).run([...args, '--json'], { KEY: 'k1' }, '\ufeff{"a": 1, "b": 1}\r\n');
  expect(JSON.parse(result.stdout)).toEqual({ content: [{ type: 'text', text: 'a=b:=c' }] });
  expect(remote.executions).toMatchObject([
    {
      args: { a: 1, b: 2, c: '3', d: [4, null], empty: '' },
      headers: { 'x-one': 'a:b', authorization: 'Bearer k1' },
    },
  ]);
  expect(remote.sessionIds()).toEqual([]);
});

test('a usage error exits 1, names its cause, quotes no value and sends nothing', async () => {
  const remote = autoClose(await startMcpServer());
  const { run } = await sandbox();
  const call = ['call', remote.url, 'echo'];
  const cases: [string[], string][] = [
    [['call', remote.url], "missing required argument 'tool'"],
    [[...call, 'hush'], 'Argument 1 is not key=value'],
    [[...call, 'a:=hush'], 'The value of "a" is not valid JSON'],
    [[...call, '["hush"]'], 'Argument 1 is not a JSON object'],
    [[...call, 'a@=missing.txt'], 'Cannot read missing.txt (ENOENT)'],
    [[...call, '-H', 'hush'], 'Write -H "Name: value"'],
    [['proxy', remote.url, '-H', 'Authorization:', 'Bearer', 'hush'], "-H 'Authorization:${HEADER_VALUE}'"],
    [['tools', remote.url, '-H', 'Authorization:Bearer', 'hush'], 'may have been split at its spaces'],
    [[...call, '--header X-Key: hush'], "unknown option '--header'"],
    [['list', '--check', '-H', 'X-Key: hush'], '-H is for one server'],
    [[...call, '-H', 'X-Key: hush ${KEY}'], 'the variable KEY, which is not set'],
    [[...call, '-H', 'X-Key: Bearer $KEY'], 'names a variable as a shell would'],
    [[...call, '--key=hush', '--json'], `{"error":{"code":"CONFIG_INVALID","message":"unknown option '--key'`],
    [[`${remote.url}?key=hush`], `unknown command '${remote.url}'`],
    [[...call, '--timeout', 'soon'], '--timeout must be a number'],
    [['login', remote.url, '-H', 'Authorization: hush'], 'it has an Authorization header'],
  ];
  const results = await Promise.all(cases.map(([args]) => run(args)));
  expect(results).toEqual(cases.map(([, cause]) => ({ code: 1, stdout: '', stderr: expect.stringContaining(cause) })));
  for (const { stderr } of results) expect(stderr).not.toMatch(/hush|^\s+at /m);
  expect(remote.requests).toEqual([]);
});

test('each kind of failure has its exit code, and a short message on stderr', async () => {
  const tools = { fail: () => ({ isError: true, content: [{ type: 'text' as const, text: 'No luck' }] }) };
  const { url } = autoClose(await startMcpServer({ tools }));
  const silent = autoClose(await startMcpServer({ guard: never }));
  const port = await freePort();
  const locked = (await protectedServer()).remote;
  const { run } = await sandbox();
  const results = await Promise.all([
    run(['call', url, 'fail', 'n=1']),
    run(['call', url, 'nope']),
    run(['tools', silent.url, '--timeout', '0.05']),
    run(['tools', `http://127.0.0.1:${port}/mcp?key=hush`, '--json']),
    run(['tools', locked.url, '-H', 'Authorization: Bearer wrong']),
  ]);
  expect(results).toEqual([
    { code: 2, stdout: '', stderr: expect.stringMatching(/^error: fail failed: No luck\n$/) },
    {
      code: 2,
      stdout: '',
      stderr: 'error: The request failed with JSON-RPC error -32602.\nThe server said: "Unknown tool nope"\n',
    },
    { code: 3, stdout: '', stderr: expect.stringMatching(/^error: .*no answer/) },
    {
      code: 3,
      stdout: '',
      stderr: expect.stringMatching(/^{"error":{"code":"UNREACHABLE","message":"[^?]*","mayHaveRun":false[^?]*}}\n$/),
    },
    { code: 4, stdout: '', stderr: expect.stringMatching(/^error: .*401/) },
  ]);
});

test('a call that was cut off says that it may have run', async () => {
  const guard = ({ message }, response) => message?.method === 'tools/call' && response.destroy();
  const { url } = autoClose(await startMcpServer({ guard }));
  const { code, stderr } = await (await sandbox()).run(['call', url, 'echo']);
  expect({ code, stderr }).toEqual({ code: 3, stderr: expect.stringContaining('may or may not have run') });
});

describe("a server's control characters", () => {
  const HOSTILE = 'a\x1b]0;title\x07\x9b2J\rb\u202ec\x7f';
  const results = {
    'tools/list': { tools: [{ name: `${HOSTILE}\nforged`, description: HOSTILE, inputSchema: { type: 'object' } }] },
    'resources/read': { contents: [{ uri: 'a:b', text: HOSTILE }] },
  };
  const fail = () => Promise.reject(new Error(HOSTILE));

  test('are spelled out, and --json still gives them exactly', async () => {
    const { url } = autoClose(await startMcpServer({ ...answering(results), tools: { fail } }));
    const { run } = await sandbox();
    const [json, table, ...others] = await Promise.all([
      run(['call', url, 'echo', `text=${HOSTILE}`, '--json']),
      run(['tools', url]),
      run(['call', url, 'echo', `text=${HOSTILE}`]),
      run(['call', url, 'fail']),
      run(['read', url, 'a:b']),
    ]);
    for (const { stdout, stderr } of [json, table, ...others]) {
      expect(stdout + stderr).toContain('a\\u001b]0;title');
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }
    expect(JSON.parse(json.stdout).content[0].text).toBe(HOSTILE);
    expect(table.stdout).not.toMatch(/^forged/m);
  });

  test.skipIf(process.platform === 'win32')('stay as they are in a resource that is read into a file', async () => {
    const bytes = Buffer.from([0, 27, 255, 10]);
    const blob = { contents: [{ uri: 'a:b', blob: bytes.toString('base64') }] };
    const text = autoClose(await startMcpServer(answering(results)));
    const binary = autoClose(await startMcpServer(answering({ 'resources/read': blob })));
    const { shell, cwd } = await sandbox();
    await shell(`hopwise read ${text.url} a:b > text & hopwise read ${binary.url} a:b > binary; wait`).done;
    expect(await readFile(join(cwd, 'text'), 'utf8')).toBe(HOSTILE);
    expect(await readFile(join(cwd, 'binary'))).toEqual(bytes);
  });

  test.skipIf(process.platform === 'win32')('stay as they are in any result that goes to a file', async () => {
    const text = `${HOSTILE}\f\r\n`;
    const block = { type: 'text', text: HOSTILE } as const;
    const tools = { one: () => text, two: () => ({ content: [block, block] }) };
    const prompt = { messages: [{ role: 'user', content: block }] };
    const { url } = autoClose(await startMcpServer({ ...answering({ 'prompts/get': prompt }), tools }));
    const { shell, cwd } = await sandbox();
    await shell(`for t in one two; do hopwise call ${url} $t > $t; done; hopwise prompt ${url} greet > prompt`).done;
    const saved = await Promise.all(['one', 'two', 'prompt'].map((name) => readFile(join(cwd, name), 'utf8')));
    expect(saved).toEqual([text, `${HOSTILE}\n${HOSTILE}\n`, HOSTILE]);
  });
});

test.skipIf(process.platform === 'win32')('Ctrl-C while stdin is being read ends the command quietly', async () => {
  const call = (await sandbox()).start(['call', `http://127.0.0.1:${await freePort()}/mcp`, 'echo', '-']);
  // More than a pipe holds, so the write ends only once the command is reading.
  await new Promise((resolve) => call.child.stdin.write(' '.repeat(2 ** 22), resolve));
  call.child.kill('SIGINT');
  expect(await call.done).toEqual({ code: 130, stdout: '', stderr: '' });
});

describe.runIf(isLinux)('on a terminal', () => {
  test('a long call shows its progress, and Ctrl-C cancels it on the server', async () => {
    const cancelled = vi.fn();
    async function slow(_, { sendNotification, _meta, signal }) {
      const params = { progressToken: _meta.progressToken, progress: 1, total: 4, message: 'warming\x1b[2J up' };
      await sendNotification({ method: 'notifications/progress', params });
      return once(signal, 'abort').then(cancelled);
    }
    const { url } = autoClose(await startMcpServer({ tools: { slow } }));
    const call = (await sandbox()).onTerminal(['call', url, 'slow']);
    await call.shows(/slow \d+s 25% warming\\u001b\[2J up/);
    call.child.stdin.write('\x03');
    expect(await call.done).toMatchObject({ code: 130, stdout: expect.not.stringContaining('error') });
    expect(cancelled).toHaveBeenCalled();
  });

  test('output fits 80 columns, and is broken between words', async () => {
    const description = 'wordy '.repeat(40);
    const tools = [{ name: 'long', description, inputSchema: { type: 'object', properties: { a: { description } } } }];
    const resources = [{ uri: `a:${'b'.repeat(70)}`, name: description }];
    const { url } = autoClose(
      await startMcpServer(answering({ 'tools/list': { tools }, 'resources/list': { resources } })),
    );
    const { onTerminal } = await sandbox();
    const commands = [
      ['tools', url],
      ['tools', url, 'long'],
      ['resources', url],
      ['tools', url, description],
    ];
    for (const { stdout } of await Promise.all(commands.map((args) => onTerminal(args, { NO_COLOR: '1' }).done))) {
      expect(stdout).toMatch(/^(.{0,80}\r\n)+$/);
      expect(new Set(stdout.match(/\bw\w*/g))).toEqual(new Set(['wordy']));
    }
  });

  test('there is colour, unless NO_COLOR is set', async () => {
    const { onTerminal } = await sandbox();
    const args = ['status', '--timeout', 'soon'];
    const [plain, colored] = await Promise.all([onTerminal(args, { NO_COLOR: '1' }).done, onTerminal(args).done]);
    expect(plain.stdout).toMatch(/^error: /);
    expect(colored.stdout).toContain('\x1b[31merror: ');
  });
});

test('a proxy carries the traffic for other hosts, and none for loopback', async () => {
  const { auth, remote } = await protectedServer();
  const open = autoClose(await startMcpServer());
  const { origin: HTTP_PROXY, tunnelled, forwarded } = autoClose(await startProxy());
  const user = await sandbox();

  await finishLogin(user.start(['login', remote.url, '--no-browser'], { HTTP_PROXY }), auth);
  expect([...tunnelled, ...forwarded]).toEqual([]);

  expect((await user.run(['tools', `http://${PROXIED_HOST}:${open.port}/mcp`], { HTTP_PROXY })).code).toBe(0);
  await user.run(['tools', `https://${PROXIED_HOST}:${remote.port}/mcp`], { HTTPS_PROXY: HTTP_PROXY });
  expect([[...forwarded], [...tunnelled]]).toEqual([[open.port], [remote.port]]);
});

describe('what is loaded', () => {
  /** Gives the variables under which Node notes each module that it resolves, and a way to read the notes. */
  async function recorder(root: string) {
    const log = join(root, 'modules.log');
    const hooks = `import { appendFileSync } from 'node:fs';
      export async function resolve(...args) {
        const found = await args[2](args[0], args[1]);
        appendFileSync(${JSON.stringify(log)}, found.url + '\\n');
        return found;
      }`;
    await writeConfig(join(root, 'hooks.mjs'), hooks);
    const register = `(await import('node:module')).register('./hooks.mjs', import.meta.url);`;
    const preload = pathToFileURL(await writeConfig(join(root, 'register.mjs'), register));
    return { env: { NODE_OPTIONS: `--import ${preload.href}` }, loaded: () => readFile(log, 'utf8') };
  }

  /** The bundler names each module's path in a comment. */
  async function librariesIn(log: string) {
    const files = log.split('\n').filter((url) => url.startsWith('file:'));
    const code = await Promise.all(files.map((url) => readFile(new URL(url), 'utf8')));
    const paths = [...files, ...code].join('\n').matchAll(/^(?:file:|\/\/ ).*node_modules\/([^/]+)/gm);
    return [...new Set(Array.from(paths, ([, name]) => name))];
  }

  test('--help fits a screen, gives examples, and loads no SDK', async () => {
    const { root, run } = await sandbox();
    const { env, loaded } = await recorder(root);
    const help = await run(['--help'], env);
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining('Examples:') });
    expect(help.stdout).toMatch(/^(.{0,80}\n){1,24}$/);
    expect((await run(['call', '--help'], env)).stdout).toContain('hopwise call work search');
    expect((await run(['proxy', '--help'], env)).stdout).toMatch(/3600\s+for\s+proxy/);
    expect(await librariesIn(await loaded())).toContain('commander');
    expect(String(await librariesIn(await loaded()))).not.toMatch(/modelcontextprotocol|zod|undici|oauth4webapi/);
  });

  test('a call loads neither the undici package nor the library for logging in', async () => {
    await using server = await startMcpServer();
    const { root, run } = await sandbox();
    const { env, loaded } = await recorder(root);
    expect((await run(['call', server.url, 'echo'], env)).code).toBe(0);
    expect(await librariesIn(await loaded())).toContain('zod');
    expect(String(await librariesIn(await loaded()))).not.toMatch(/undici|oauth4webapi|ajv/);
  });

  test.skipIf(process.platform === 'win32')('the library loads no command line, and no stdio transport', async () => {
    const { root, shell } = await sandbox();
    const { env, loaded } = await recorder(root);
    const config = await writeConfig(join(root, 'mcp.json'), { servers: { local: { command: 'node' } } });
    const library = new URL('../../mcp-client/dist/index.js', import.meta.url).href;
    await writeConfig(join(root, 'use.mjs'), `await (await import('${library}')).loadConfig('${config}');`);
    expect(await shell(`'${process.execPath}' ../use.mjs`, env).done).toMatchObject({ code: 0 });
    expect(await loaded()).toContain('load-config');
    expect(await loaded()).not.toMatch(
      /\/cli\/dist\/|commander|\/undici(-fetch)?\/|\/open\/|stdio\.js|cross-spawn|opentelemetry/,
    );
  });
});
