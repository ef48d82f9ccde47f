import { once } from 'node:events';
import { McpClientTransport } from '@hopwise/mcp-client';
import { sendJson } from '@hopwise/testkit/guard';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { inputRequired, startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose, fakeClock, never } from '@hopwise/testkit/test-utils';
import { ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test, vi } from 'vitest';

const FORM = {
  message: 'Size?',
  requestedSchema: { type: 'object', properties: { size: { type: 'number', default: 5 } } },
};

/** A host with no SDK, to see the messages as they are. */
async function rawHost(options, capabilities = {}, { confirms = true } = {}) {
  const transport = autoClose(new McpClientTransport(options));
  const received: any[] = [];
  transport.onmessage = (message) => void received.push(message);
  const send = (message, options?) => transport.send({ jsonrpc: '2.0', ...message }, options);
  async function find(matches) {
    await expect.poll(() => received.some(matches)).toBe(true);
    return received.find(matches);
  }
  const answerTo = (id) => find((message) => message.id === id && !message.method);
  const next = (method) => find((message) => message.method === method);

  const clientInfo = { name: 'raw', version: '1' };
  await send({
    id: 'hello',
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities, clientInfo },
  });
  const { result: handshake } = await answerTo('hello');
  if (confirms) await send({ method: 'notifications/initialized' });
  return { transport, received, handshake, send, answerTo, next };
}

/** A server whose tool `ask` sends the client the request in its arguments, and gives what came back. */
async function askingServer() {
  const ask = (request, { sendRequest }) =>
    sendRequest(request, ResultSchema).then(JSON.stringify, ({ code, data }) => JSON.stringify({ code, data }));
  return autoClose(await startMcpServer({ tools: { ask } }));
}
const askFor = (request) => ({ id: 'call', method: 'tools/call', params: { name: 'ask', arguments: request } });
const outputOf = ({ result }) => JSON.parse(result.content[0].text);

test("the server gets the host's name, capabilities and extensions, and the host its own revision", async () => {
  const remote = autoClose(await startMcpServer());
  const capabilities = {
    sampling: { tools: {} },
    tasks: { requests: { sampling: { createMessage: {} } } },
    extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
  };
  const { handshake } = await rawHost({ url: remote.url }, capabilities);
  expect(remote.handshakes[0].message?.params?.capabilities).toEqual(capabilities);
  expect(remote.handshakes[0].message?.params?.clientInfo).toEqual({ name: 'raw', version: '1' });
  expect(handshake).toMatchObject({ protocolVersion: '2025-06-18', serverInfo: { name: 'testkit' } });
  expect(remote.requests.filter(({ message }) => message?.method === 'notifications/initialized')).toHaveLength(1);
});

test.for([
  ['a form gets no defaults', 'elicitation/create', { result: { action: 'accept', content: {} } }],
  ['an extension gets its result', 'acme/pick', { result: { choice: [1, null] } }],
  ['an error keeps its code and data', 'acme/pick', { error: { code: -1, message: 'No', data: { why: 'user' } } }],
] as const)("the host's answer reaches the server unchanged: %s", async ([, method, answer]: any) => {
  const host = await rawHost({ url: (await askingServer()).url }, { elicitation: {} });
  await host.send(askFor({ method, params: FORM }));
  const { id, params } = await host.next(method);
  expect(params).toEqual(FORM);
  await host.send({ id, ...answer });
  expect(outputOf(await host.answerTo('call'))).toEqual(answer.result ?? { code: -1, data: { why: 'user' } });
});

test('a malformed answer ends the question, and so the call', async () => {
  const host = await rawHost({ url: (await askingServer()).url });
  await host.send(askFor({ method: 'acme/pick' }));
  await host.send({ id: (await host.next('acme/pick')).id, result: 'yes' });
  expect(outputOf(await host.answerTo('call'))).toEqual({ code: -32603 });
});

test('a question that the host leaves open is withdrawn', async () => {
  const host = await rawHost({ url: (await askingServer()).url, inputTimeoutMs: 50 }, { elicitation: {} });
  await host.send(askFor({ method: 'elicitation/create', params: FORM }));
  const { id } = await host.next('elicitation/create');
  expect((await host.next('notifications/cancelled')).params).toEqual({ requestId: id });
  expect(outputOf(await host.answerTo('call'))).toEqual({ action: 'cancel' });
});

test('onRequest answers in place of the host, for the capabilities that the options add', async () => {
  const { url } = await askingServer();
  const host = await rawHost({ url, capabilities: { roots: {} }, onRequest: () => ({ roots: [] }) });
  await host.send(askFor({ method: 'roots/list' }));
  expect(outputOf(await host.answerTo('call'))).toEqual({ roots: [] });
});

test('a URL elicitation of 2026-07-28 gets the id that older revisions require', async () => {
  const visit = inputRequired.elicitUrl({ message: 'Pay', url: 'https://pay.example/1' });
  const setUp = (server) => server.registerTool('pay', {}, () => inputRequired({ inputRequests: { visit } }));
  const remote = autoClose(await startModernServer({ setUp }));
  const host = await rawHost({ url: remote.url }, { elicitation: { url: {} } });
  await host.send({ id: 1, method: 'tools/call', params: { name: 'pay' } });
  expect((await host.next('elicitation/create')).params).toMatchObject({ elicitationId: expect.any(String) });
});

test("the server's messages wait until the host has finished its handshake", async () => {
  const remote = autoClose(await startMcpServer());
  const onNotification = vi.fn();
  const host = await rawHost({ url: remote.url, onNotification }, {}, { confirms: false });
  await expect
    .poll(() => remote.notify({ method: 'notifications/tools/list_changed' }).then(() => onNotification.mock.calls[0]))
    .toBeDefined();
  expect(host.received).toHaveLength(1);
  await host.send({ method: 'notifications/initialized' });
  await host.next('notifications/tools/list_changed');
});

test.for(['a notification', 'a signal'])("progress keeps the host's token, and %s cancels the call", async (way) => {
  const cancelled = vi.fn();
  async function slow(_, { sendNotification, _meta: { progressToken }, signal }) {
    await sendNotification({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
    return once(signal, 'abort').then(cancelled);
  }
  const host = await rawHost({ url: autoClose(await startMcpServer({ tools: { slow } })).url });
  const stop = new AbortController();
  const params = { name: 'slow', _meta: { progressToken: 7 } };
  await host.send({ id: 1, method: 'tools/call', params }, { signal: stop.signal });
  expect((await host.next('notifications/progress')).params).toEqual({ progressToken: 7, progress: 1 });

  if (way === 'a signal') stop.abort();
  else await host.send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  await expect.poll(() => cancelled.mock.calls).toHaveLength(1);
  expect(host.received.filter(({ id }) => id === 1)).toEqual([]);
});

test('the host owns the deadline: a call that is silent for ten minutes succeeds, and one ends after an hour', async () => {
  const waiting: (() => void)[] = [];
  function guard({ message }, response) {
    if (message?.method !== 'tools/call') return false;
    waiting.push(() => sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result: { content: [] } }));
    return true;
  }
  const host = await rawHost({ url: autoClose(await startMcpServer({ guard, sessions: false })).url });
  fakeClock();
  for (const id of [1, 2]) {
    await host.send({ id, method: 'tools/call', params: { name: 'silent' } });
    await expect.poll(() => waiting).toHaveLength(id);
  }

  await vi.advanceTimersByTimeAsync(600_000);
  waiting[0]();
  expect(await host.answerTo(1)).toMatchObject({ result: { content: [] } });
  await vi.advanceTimersByTimeAsync(3_000_000);
  expect(await host.answerTo(2)).toMatchObject({ error: { data: { code: 'TIMEOUT' } } });
});

test("the server's own error passes as it came", async () => {
  const error = { code: -32042, message: 'Pay first', data: { elicitations: [] } };
  const guard = ({ message }, response) =>
    message?.method === 'tools/call' && sendJson(response, 200, { jsonrpc: '2.0', id: message.id, error });
  const host = await rawHost({ url: autoClose(await startMcpServer({ guard })).url });
  await host.send({ id: 1, method: 'tools/call', params: { name: 'echo' } });
  expect((await host.answerTo(1)).error).toEqual(error);
});

test('closing answers the calls in flight, ends the session and tells the host once', async () => {
  const remote = autoClose(await startMcpServer({ tools: { hang: never } }));
  const host = await rawHost({ url: remote.url });
  const onclose = vi.fn();
  host.transport.onclose = onclose;
  await host.send({ id: 1, method: 'tools/call', params: { name: 'hang' } });
  await expect.poll(() => remote.executions).toHaveLength(1);

  await Promise.all([host.transport.close(), host.transport.close()]);
  expect(host.received.at(-1)).toMatchObject({ id: 1, error: { data: { code: 'CLOSED' } } });
  expect(onclose).toHaveBeenCalledOnce();
  expect(remote.sessionIds()).toEqual([]);
  await expect(host.send({ id: 2, method: 'ping' })).rejects.toMatchObject({ code: 'CLOSED' });
});

test('a bad option is reported by the constructor', () => {
  expect(() => new McpClientTransport({ url: 'not a URL' })).toThrow(
    expect.objectContaining({ code: 'CONFIG_INVALID' }),
  );
});
