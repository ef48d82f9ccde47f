import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shellQuote } from '@hopwise/core/internal';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { startLegacyTaskServer, startModernTaskServer } from '@hopwise/testkit/task-servers';
import { autoClose } from '@hopwise/testkit/test-utils';
import { describe, expect, test, vi } from 'vitest';
import { asWindowsSavesIt, writeConfig } from '../../config/test/config-file.ts';
import { answering, sandbox } from './sandbox.ts';

const inputSchema = {
  type: 'object',
  $defs: {
    Node: {
      type: 'object',
      properties: { id: { type: 'integer', description: 'The id' }, children: { items: { $ref: '#/$defs/Node' } } },
      required: ['id'],
    },
    Level: { enum: [1, 2, 'auto'] },
  },
  properties: {
    count: { type: 'integer', minimum: 2, description: 'How many.\n\nA second paragraph.' },
    ratio: { type: ['number', 'null'] },
    exact: { type: 'boolean', default: false },
    code: { type: 'string' },
    either: { anyOf: [{ type: 'number' }, { type: 'string' }] },
    anything: {},
    tags: { anyOf: [{ type: 'array', items: { type: 'string' } }, { type: 'null' }] },
    sizes: { type: 'array', items: { type: 'number' } },
    level: { allOf: [{ $ref: '#/$defs/Level' }] },
    tree: { $ref: '#/$defs/Node' },
  },
  required: ['count', 'tags', 'tree'],
};

async function setUp(tool = () => 'ok' as any) {
  const annotations = { title: 'Search it', readOnlyHint: false, destructiveHint: true };
  const tools = [{ name: 'search', description: 'Finds things.\n\nAll of them.', annotations, inputSchema }];
  const remote = autoClose(
    await startMcpServer({ ...answering({ 'tools/list': { tools } }), tools: { search: tool, unlisted: tool } }),
  );
  const user = await sandbox();
  return { remote, user, call: (...words: string[]) => user.run(['call', remote.url, 'search', ...words]) };
}

test('key=value takes its type from the schema, and stays text where that allows text or says nothing', async () => {
  const { remote, call } = await setUp();
  await call('count=5', 'ratio=0.5', 'exact=true', 'code=007', 'either=5', 'anything=5', 'level=2', 'tree={"id":1}');
  await call('ratio=null', 'level=auto', 'tags=1', 'sizes=[1,2]', 'code=@name', 'count=1', 'count=2', 'either:=5');
  await call('tags=a', 'tags=2', 'sizes=1', 'sizes:=2.5', 'anything=a', 'anything=b', '{"extra": 1}');
  await call('tags:=["a"]', 'tags=b', 'tags=c', 'sizes=1', 'sizes:=[2]');
  expect(remote.executions.map(({ args }) => args)).toEqual([
    { count: 5, ratio: 0.5, exact: true, code: '007', either: '5', anything: '5', level: 2, tree: { id: 1 } },
    { ratio: null, level: 'auto', tags: ['1'], sizes: [1, 2], code: '@name', count: 2, either: 5 },
    { tags: ['a', '2'], sizes: [1, 2.5], anything: ['a', 'b'], extra: 1 },
    { tags: ['b', 'c'], sizes: [2] },
  ]);
});

test('a large integer is sent with all its digits, in each form of argument', async () => {
  const { remote, call } = await setUp();
  await call('count=1234567890123456789', 'either:=-1234567890123456789', '{"tree": {"id": 1234567890123456781}}');
  expect(remote.requests.find(({ message }) => message?.method === 'tools/call')?.body).toContain(
    '{"count":1234567890123456789,"either":-1234567890123456789,"tree":{"id":1234567890123456781}}',
  );
});

test('key@=path reads a file, as text or as the JSON that the schema wants', async () => {
  const { remote, user } = await setUp();
  await writeConfig(join(user.cwd, 'tree.json'), asWindowsSavesIt('{\n  "id": 7\n}\n'));
  await user.run(['call', remote.url, 'search', 'tree@=tree.json', 'code@=tree.json', 'either@=-'], {}, 'piped\n');
  expect(remote.executions[0].args).toEqual({ tree: { id: 7 }, code: '{\r\n  "id": 7\r\n}\r\n', either: 'piped\n' });
});

test('a mistyped tool or argument gets a suggestion, a value of the wrong type is not quoted, and nothing runs', async () => {
  const { remote, user, call } = await setUp();
  const cases: [Promise<unknown>, string][] = [
    [user.run(['call', remote.url, 'serach']), 'has no tool "serach".\nDid you mean "search"?'],
    [call('cuont=1'), 'search has no argument "cuont".\nDid you mean "count"?'],
    [call('{"Tag": []}'), 'Did you mean "tags"?'],
    [call('count=1.5'), 'error: The value of "count" must be of the type integer.\n'],
    [call('ratio=1e999'), 'error: The value of "ratio" must be of the type number | null.\n'],
    [call('ratio:=1e999'), 'error: A number in "ratio" is too large.\n'],
    [call('{"tree": {"sizes": [1, -1e999]}}'), 'error: A number in "tree" is too large.\n'],
    [call('tree={"size": 1e999}'), 'error: The value of "tree" must be of the type'],
    [call('level=hush'), 'error: The value of "level" must be of the type 1 | 2 | "auto".\n'],
    [call('--save', join(process.execPath, 'out')), 'Cannot save in'],
  ];
  expect(await Promise.all(cases.map(([result]) => result))).toEqual(
    cases.map(([, text]) => ({ code: 1, stdout: '', stderr: expect.stringContaining(text) })),
  );
  expect(remote.executions).toEqual([]);
});

test('an argument that is not listed is sent, unless the schema forbids others', async () => {
  const toolWith = (name: string, keywords: object) => ({
    name,
    inputSchema: { type: 'object', properties: { tags: {} }, ...keywords },
  });
  const tools = [
    toolWith('open', { additionalProperties: { type: 'integer' } }),
    toolWith('silent', {}),
    toolWith('closed', { additionalProperties: false }),
  ];
  const ok = () => 'ok';
  const remote = autoClose(
    await startMcpServer({ ...answering({ 'tools/list': { tools } }), tools: { open: ok, silent: ok, closed: ok } }),
  );
  const { run } = await sandbox();
  const call = (tool: string, word: string) => run(['call', remote.url, tool, word]);

  expect(await call('open', 'tag=1')).toMatchObject({ code: 0, stderr: '' });
  expect(await call('silent', 'depth=1')).toMatchObject({ code: 0, stderr: expect.stringContaining('may ignore it') });
  expect(await call('closed', 'depth=1')).toMatchObject({ code: 1, stderr: expect.stringContaining('are: tags.') });
  expect(remote.executions.map(({ args }) => args)).toEqual([{ tag: 1 }, { depth: '1' }]);
});

test('a server that fails to list its tools can still be called', async () => {
  function guard({ message }, response) {
    if (message?.method !== 'tools/list') return;
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error: { code: -32603, message: 'No list' } }));
  }
  const { url } = autoClose(await startMcpServer({ guard }));
  expect(await (await sandbox()).run(['call', url, 'echo', 'text=hi'])).toEqual({
    code: 0,
    stdout: 'hi\n',
    stderr: expect.stringContaining('did not list its tools'),
  });
});

test('a tool that the server has and does not list can be called', async () => {
  const { remote, user } = await setUp();
  expect(await user.run(['call', remote.url, 'unlisted', 'n=1'])).toEqual({ code: 0, stdout: 'ok\n', stderr: '' });
});

test('a tool that fails without its required arguments has them named', async () => {
  const { remote, call } = await setUp(() => ({ isError: true, content: [{ type: 'text', text: 'Invalid input' }] }));
  expect((await call('count=2')).stderr).toBe(
    `error: search failed: Invalid input\nIt needs tags, tree. To see its arguments, run:\n  hopwise tools ${remote.url} search\n`,
  );
});

test("an example is for the same account, and shows no header's value", async () => {
  const { remote, user } = await setUp();
  const account = ['--protocol', 'streamable-http', '--server-name', 'second', '--token-store', 'other.json'];
  const { stdout } = await user.run(['tools', remote.url, 'search', ...account, '-H', 'X-Key: hush']);
  expect(stdout).toContain(`hopwise call ${account.join(' ')} -H ${shellQuote('X-Key: …')} ${remote.url} search `);
});

test.skipIf(process.platform === 'win32')('tools describes a tool whole, with an example that runs', async () => {
  const { remote, user } = await setUp();
  const { stdout } = await user.run(['tools', remote.url, 'search']);
  const example = `hopwise call ${remote.url} search count=2 tags='["TEXT"]' tree='{"id":1}'`;
  expect(stdout).toBe(`search  Search it
(makes changes, destructive)

Finds things.

All of them.

Arguments
  count: integer (required, min 2)
      How many.

      A second paragraph.
  ratio: number | null
  exact: boolean (default false)
  code: string
  either: number | string
  anything: any
  tags: string[] | null (required)
  sizes: number[]
  level: 1 | 2 | "auto"
  tree: object (required)
    id: integer (required)
        The id
    children: object[]
        It has the same fields as tree.

Example
  ${example}
`);
  await user.shell(example).done;
  expect(remote.executions).toMatchObject([{ args: { count: 2, tags: ['TEXT'], tree: { id: 1 } } }]);
});

test('--save writes binary content under names of its own, and replaces no file', async () => {
  const data = Buffer.from([0, 255]).toString('base64');
  const content = [
    { type: 'image', mimeType: 'image/png', data },
    { type: 'audio', mimeType: 'audio/wav', data },
    { type: 'resource', resource: { uri: 'file:///../../run.sh', mimeType: 'application/x-sh', blob: data } },
  ];
  const { user, call } = await setUp(() => ({ content }));
  const first = await call('--save', 'out');
  expect(first.stdout).toContain(`[image/png, 2 bytes: saved as ${join('out', 'image-1.png')}]`);
  const second = await call('--save', 'out', '--json');
  expect(JSON.parse(second.stdout)).toEqual({ content });
  expect(JSON.parse(second.stderr).messages).toContain(`saved: ${join('out', 'blob-2.bin')}`);

  const names = ['audio-1.wav', 'audio-2.wav', 'blob-1.bin', 'blob-2.bin', 'image-1.png', 'image-2.png'];
  expect((await readdir(join(user.cwd, 'out'))).sort()).toEqual(names);
  expect(await readFile(join(user.cwd, 'out/blob-1.bin'), 'base64')).toBe(data);
});

test("the server's warnings and errors are shown, and the rest of its log with --verbose", async () => {
  async function noisy(_, { sendNotification }) {
    const log = (level, data) => sendNotification({ method: 'notifications/message', params: { level, data } });
    await log('info', 'starting');
    await log('warning', { msg: 'slow\ndisk' });
    await log('error', { retries: 3 });
    throw new Error('gave up');
  }
  const { url } = autoClose(await startMcpServer({ tools: { noisy } }));
  const { run } = await sandbox();
  const [plain, verbose, json] = await Promise.all(
    [[], ['--verbose'], ['--json']].map((flags) => run(['call', url, 'noisy', ...flags])),
  );
  const messages = ['server warning: slow disk', 'server error: {"retries":3}'];
  expect(plain.stderr.split('\n').slice(0, 2)).toEqual(messages);
  expect(verbose.stderr).toMatch(/^server info: starting\n/);
  expect(json.stderr).toMatch(/^.*\n$/);
  expect(JSON.parse(json.stderr)).toMatchObject({ error: { code: -32603, serverText: 'gave up' }, messages });
});

describe.each([
  ['2025-11-25', startLegacyTaskServer],
  ['2026-07-28', startModernTaskServer],
])('a task under %s', (_, startServer) => {
  async function startTask() {
    const { url, tasks, requests } = autoClose<any>(await startServer());
    const call = (await sandbox()).start(['call', url, 'build']);
    const isFollowed = () => requests.some(({ message }) => message?.method?.startsWith('tasks/'));
    await vi.waitUntil(isFollowed, 60_000);
    return { call, tasks };
  }

  test('is started once, and followed to its result', async () => {
    const { call, tasks } = await startTask();
    await tasks[0].complete('built');
    expect(await call.done).toEqual({ code: 0, stdout: 'built\n', stderr: '' });
    expect(tasks).toHaveLength(1);
  });

  test.skipIf(process.platform === 'win32')('is cancelled by Ctrl-C', async () => {
    const { call, tasks } = await startTask();
    call.child.kill('SIGINT');
    expect(await call.done).toMatchObject({ code: 130 });
    expect(await tasks[0].isCancelled()).toBe(true);
  });
});

test.for([
  ['tools/call', true],
  ['tools/list', false],
] as const)("with --json, a gateway's 403 to %s says that the tool may have run: %s", async ([method, mayHaveRun]) => {
  await using server = await startMcpServer({
    guard: ({ message }, response) => message?.method === method && response.writeHead(403).end('<html>'),
  });
  const { stderr } = await (await sandbox()).run(['call', server.url, 'echo', '--json']);
  expect(JSON.parse(stderr).error).toMatchObject({ code: 'HTTP_ERROR', mayHaveRun });
});

test('a branch that only refines an argument leaves it its type', async () => {
  const inputSchema = {
    type: 'object',
    properties: { id: { type: 'integer' } },
    anyOf: [{ properties: { id: { minimum: 1 } } }, {}],
  };
  await using server = await startMcpServer(answering({ 'tools/list': { tools: [{ name: 'echo', inputSchema }] } }));
  await (await sandbox()).run(['call', server.url, 'echo', 'id=5']);
  expect(server.executions).toMatchObject([{ args: { id: 5 } }]);
});

test.skipIf(process.platform === 'win32').each([
  ['a=b', { '--stdio': 'touch ran' }],
  ['--stdio=touch ran', { a: 'b' }],
  [
    '--json',
    { '-H': 'X-Key: ${KEY}', 'file@': 'secret.txt', 'a@=secret.txt': '', 'n:': '1', '{': '', '': '$(touch ran)' },
  ],
])('the example for a tool named %s calls it with %j, and does nothing else', async (name, args) => {
  const properties = Object.fromEntries(Object.entries(args).map(([key, value]) => [key, { default: value }]));
  const tools = [{ name, inputSchema: { type: 'object', properties, required: Object.keys(args) } }];
  const listing = answering({ 'tools/list': { tools } });
  const remote = autoClose(await startMcpServer({ ...listing, tools: { [name]: () => 'called' } }));
  const user = await sandbox();
  const example = (await user.run(['tools', '--', remote.url, name])).stdout.trim().split('\n').at(-1);
  expect(await user.shell(String(example)).done).toEqual({ code: 0, stdout: 'called\n', stderr: '' });
  expect(remote.executions.map((execution) => execution.args)).toEqual([args]);
  expect(await readdir(user.cwd)).toEqual([]);
});

test('tools describes an object that extends another and holds itself', async () => {
  const extending = (properties: object) => ({ allOf: [{ $ref: '#/$defs/Base' }, { properties }] });
  const $defs = {
    Base: { type: 'object', properties: { id: { type: 'integer' } } },
    Group: extending({ parent: { $ref: '#/$defs/Group' } }),
    User: extending({ name: { type: 'string' } }),
  };
  const properties = { group: { $ref: '#/$defs/Group' }, user: { $ref: '#/$defs/User' } };
  const tools = [{ name: 'add', inputSchema: { type: 'object', $defs, properties } }];
  await using server = await startMcpServer(answering({ 'tools/list': { tools } }));
  const { code, stdout } = await (await sandbox()).run(['tools', server.url, 'add']);
  expect(code).toBe(0);
  expect(stdout).toContain(`Arguments
  group: object
    id: integer
    parent: object
        It has the same fields as group.
  user: object
    id: integer
    name: string
`);
});
