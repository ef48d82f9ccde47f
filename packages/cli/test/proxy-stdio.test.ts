import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, never } from '@hopwise/testkit/test-utils';
import { ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, sandbox } from './sandbox.ts';

const HANDSHAKE = [
  '{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}',
  '{"jsonrpc":"2.0","method":"notifications/initialized"}',
];

/** With the id last, as the SDK writes it. */
const call = (id, name, args = '{}') =>
  `{"method":"tools/call","params":{"name":"${name}","arguments":${args}},"jsonrpc":"2.0","id":${id}}`;

/** The proxy under a 256 MiB heap, past its handshake, with its lines as text. */
async function startProxy(url: string) {
  const { env, cwd } = await sandbox();
  const args = ['--max-old-space-size=256', BIN, 'proxy', url];
  const child = spawn(process.execPath, args, { env, cwd, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (line) => child.stdin.write(`${line}\n`);
  const next = async () => (await lines.next()).value;
  HANDSHAKE.forEach(send);
  await next();
  return { child, send, next };
}

test('large integers pass digit for digit: in ids, arguments, results and schemas', async () => {
  const results = {
    'tools/call': '{"content":[],"structuredContent":{"next":-9007199254740993}}',
    'tools/list':
      '{"tools":[{"name":"a","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"id":{"maximum":9223372036854775807}}}}]}',
  };
  function guard({ message }, response) {
    if (!results[message?.method]) return;
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(`{"jsonrpc":"2.0","id":${message.id},"result":${results[message.method]}}`);
  }
  const remote = autoClose(await startMcpServer({ guard }));
  const { send, next } = await startProxy(remote.url);

  send(call('18446744073709551615', 'a', '{"id":1234567890123456789}'));
  expect(await next()).toBe(`{"jsonrpc":"2.0","id":18446744073709551615,"result":${results['tools/call']}}`);
  expect(remote.requests.at(-1)?.body).toContain('"arguments":{"id":1234567890123456789}');
  send('{"jsonrpc":"2.0","id":2,"method":"tools/list"}');
  expect(await next()).toBe(`{"jsonrpc":"2.0","id":2,"result":${results['tools/list']}}`);
});

test('every request gets an answer, however malformed, deep or large, and the proxy goes on', async () => {
  const remote = autoClose(await startMcpServer());
  const { send, next } = await startProxy(remote.url);
  const cases = [
    ['hello', null, -32700],
    ['{"jsonrpc":"2.0","id":"cut","method":"tools/call","params":{"name":', 'cut', -32700],
    [call(1, 'echo', '{"text":NaN}'), 1, -32700],
    ['{"jsonrpc":"2.0","id":2}', 2, -32600],
    ['{"jsonrpc":"2.0","id":3,"method":"tools/call","params":["echo"]}', 3, -32600],
    ['{"jsonrpc":"2.0","id":{},"method":"ping"}', null, -32600],
    ['[]', null, -32600],
    ['null', null, -32600],
    ['{"jsonrpc":"2.0","id":4,"method":"initialize","params":{"capabilities":5}}', 4, -32602],
    [call(5, 'echo', `{"text":${'['.repeat(20_000)}${']'.repeat(20_000)}}`), 5, -32600, 'LIMIT_EXCEEDED'],
    [call(6, 'echo', `{"text":"${'a'.repeat(65 * 2 ** 20)}"}`), 6, -32600, 'LIMIT_EXCEEDED'],
  ];
  for (const [line, id, code, ours] of cases) {
    send(line);
    expect(JSON.parse(await next())).toMatchObject({ id, error: { code, ...(ours && { data: { code: ours } }) } });
  }
  expect(remote.executions).toEqual([]);

  send(`[${call(7, 'echo', '{"text":"a"}')},${call(8, 'echo', '{"text":"b"}')}]`);
  const answered = [await next(), await next()].map((line) => JSON.parse(line).result.content[0].text);
  expect(new Set(answered)).toEqual(new Set(['a', 'b']));
}, 60_000);

test("an answer that is not JSON ends the server's request, and so the call", async () => {
  const ask = (_, { sendRequest }) => sendRequest({ method: 'acme/pick' }, ResultSchema).catch(() => 'unanswered');
  const { send, next } = await startProxy(autoClose(await startMcpServer({ tools: { ask } })).url);
  send(call(1, 'ask'));
  send(`{"jsonrpc":"2.0","id":${JSON.parse(await next()).id},"result":{"size":NaN}}`);
  expect(JSON.parse(await next())).toMatchObject({ id: 1, result: { content: [{ text: 'unanswered' }] } });
});

test('requests piped in with a byte order mark, CRLF and no last newline are answered before it exits', async () => {
  const remote = autoClose(await startMcpServer());
  const input = `\uFEFF${[...HANDSHAKE, '', call(1, 'echo', '{"text":"grüße"}')].join('\r\n')}`;
  const { child, done } = (await sandbox()).start(['proxy', remote.url]);
  child.stdin.end(input);
  const { code, stdout } = await done;
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([{ id: 'hello' }, { id: 1, result: { content: [{ text: 'grüße' }] } }]);
  expect(remote.sessionIds()).toEqual([]);
});

const FLOOD = 8000;

/** Has the server flood a proxy whose editor does not read, and resolves once the server can write no more. */
async function floodUnread() {
  const params = { level: 'info', data: 'a'.repeat(8000) };
  const event = (message) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;
  let written = 0;
  async function guard({ message }, response) {
    if (message?.method !== 'tools/call') return;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (; written < FLOOD; written++) {
      if (!response.write(event({ method: 'notifications/message', params }))) await once(response, 'drain');
    }
    response.end(event({ id: message.id, result: { content: [] } }));
  }
  const remote = autoClose(await startMcpServer({ guard }));
  const proxy = await startProxy(remote.url);
  proxy.child.stdout.pause();
  proxy.send(call(1, 'flood'));
  // Only time can show that a stream has stopped. On a busy machine this ends early, which fails nothing.
  await expect.poll(() => written).toBeGreaterThan(1000);
  for (let before = 0; before < written; await sleep(200)) before = written;
  return { ...proxy, remote, written };
}

test("an editor that stops reading slows the server's stream, and misses nothing", async () => {
  const { child, next, written } = await floodUnread();
  expect(written).toBeLessThan(FLOOD);

  child.stdout.resume();
  let notifications = 0;
  while ((await next()).includes('notifications/message')) notifications++;
  expect(notifications).toBe(FLOOD);
}, 60_000);

test('SIGTERM ends the session and the proxy, even while the editor does not read', async () => {
  const { child, remote } = await floodUnread();
  child.kill('SIGTERM');
  await once(child, 'exit');
  expect(remote.sessionIds()).toEqual([]);
});

test('a call that SIGTERM ends is answered, also where no session is left to end', async () => {
  const remote = autoClose(await startMcpServer({ sessions: false, tools: { slow: never } }));
  const { child, send, next } = await startProxy(remote.url);
  send(call(1, 'slow'));
  await expect.poll(() => remote.executions).toHaveLength(1);
  child.kill('SIGTERM');
  expect(JSON.parse(await next())).toMatchObject({ id: 1, error: { data: { code: 'CLOSED', mayHaveRun: true } } });
});

test('a listing that waits for the server is answered when stdin ends', async () => {
  const { child, next } = await startProxy(`http://127.0.0.1:${await freePort()}/mcp`);
  child.stdin.end('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
  expect(JSON.parse(await next())).toMatchObject({ id: 1, result: { tools: [] } });
});
