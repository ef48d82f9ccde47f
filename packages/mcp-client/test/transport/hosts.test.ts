import { McpClient, McpClientTransport, memoryStore } from '@hopwise/mcp-client';
import { startEverything } from '@hopwise/testkit/everything';
import { sendJson } from '@hopwise/testkit/guard';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { acceptedContent, inputRequired, startModernServer } from '@hopwise/testkit/modern-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import { Client as ClientV2, StreamableHTTPClientTransport as HttpV2 } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { protectedServer } from '../../../cli/test/sandbox.ts';

const INFO = { name: 'host', version: '1' };
const CAPABILITIES = { elicitation: {}, sampling: {}, roots: { listChanged: true } };
const ANSWERS = {
  'elicitation/create': { action: 'accept', content: { name: 'Ada' } },
  'sampling/createMessage': { role: 'assistant', model: 'test', content: { type: 'text', text: 'A sampled answer' } },
  'roots/list': { roots: [{ uri: 'file:///project', name: 'project' }] },
};
const HOSTS = {
  'SDK v1': () => new ClientV1(INFO, { capabilities: CAPABILITIES }),
  'SDK v2': () => new ClientV2(INFO, { capabilities: CAPABILITIES, versionNegotiation: { mode: 'auto' } }),
};

const textOf = (result) => result.content.map(({ text }) => text).join('\n');

async function connect(host, transport) {
  host.fallbackRequestHandler = async ({ method }) => ANSWERS[method];
  onTestFinished(() => host.close());
  await host.connect(transport);
  return host;
}

let everything;
beforeAll(async () => {
  everything = await startEverything();
});
afterAll(() => everything.close());

describe.for(Object.keys(HOSTS))('under the Client of %s', (name) => {
  const open = (options) => connect(HOSTS[name](), new McpClientTransport(options));

  test('server-everything lists what it lists to a direct client, and its requests reach the host', async () => {
    const Http = name === 'SDK v1' ? HttpV1 : HttpV2;
    const direct = await connect(HOSTS[name](), new Http(new URL(everything.url)));
    const host = await open({ url: everything.url });
    expect(host.getServerCapabilities()).toEqual(direct.getServerCapabilities());
    expect(host.getInstructions()).toEqual(direct.getInstructions());
    // An output schema's numbers also allow digits, which the test of 64-bit integers covers.
    const outline = (tool) => ({ ...tool, outputSchema: tool.outputSchema?.required });
    // No tool requires a task of the host, since the transport can run that.
    const tools = (await direct.listTools()).tools.map((tool) =>
      tool.execution?.taskSupport === 'required' ? { ...tool, execution: { taskSupport: 'optional' } } : tool,
    );
    expect((await host.listTools()).tools.map(outline)).toEqual(tools.map(outline));
    const rounding = await open({ url: everything.url, largeIntegers: 'number' });
    expect(await rounding.listTools()).toEqual({ tools });

    const call = async (name, args = {}) => textOf(await host.callTool({ name, arguments: args }));
    expect(await call('trigger-sampling-request', { prompt: 'Hi' })).toContain('A sampled answer');
    expect(await call('trigger-elicitation-request')).toContain('Ada');
    expect(await call('get-roots-list')).toContain('file:///project');
  });

  test('the host outlives an expiry and a lost session', async () => {
    const { auth, remote } = await protectedServer();
    const store = memoryStore();
    await store.write('work', auth.seed());
    const host = await open({ url: remote.url, serverName: 'work', oauth: { store } });
    const refreshes = auth.refreshes.length;

    auth.expireAccessTokens();
    remote.loseSessions();
    expect(textOf(await host.callTool({ name: 'echo', arguments: { text: 'still here' } }))).toBe('still here');
    expect(auth.refreshes).toHaveLength(refreshes + 1);
    expect(remote.handshakes).toHaveLength(2);
    expect(remote.executions).toHaveLength(1);
  });

  test('a cut call is not sent again, and its error has our code in data.code', async () => {
    const guard = ({ message }, response) => message?.method === 'tools/call' && response.destroy();
    const remote = autoClose(await startMcpServer({ guard }));
    const host = await open({ url: remote.url });
    await expect(host.callTool({ name: 'echo' })).rejects.toMatchObject({
      code: -32603,
      data: { code: 'OUTCOME_UNKNOWN', advice: 'Check its effect before you repeat it.' },
    });
    expect(remote.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
  });

  test('with no login, connecting fails with LOGIN_REQUIRED', async () => {
    const { remote } = await protectedServer();
    await expect(open({ url: remote.url, oauth: { store: memoryStore() } })).rejects.toMatchObject({
      data: { code: 'LOGIN_REQUIRED' },
    });
  });

  test('a server that speaks only 2026-07-28 asks its question, and gives output that is no object', async () => {
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } } as const;
    function setUp(server) {
      server.registerTool('ask', {}, ({ mcpReq }) => {
        const answer = acceptedContent(mcpReq.inputResponses, 'who');
        if (answer) return { content: [{ type: 'text', text: answer.name }] };
        return inputRequired({ inputRequests: { who: inputRequired.elicit({ message: 'Who?', requestedSchema }) } });
      });
      server.registerTool('numbers', {}, () => ({ content: [], structuredContent: [1, 2] }));
    }
    const remote = autoClose(await startModernServer({ setUp }));
    const host = await open({ url: remote.url });
    expect(textOf(await host.callTool({ name: 'ask' }))).toBe('Ada');
    expect(textOf(await host.callTool({ name: 'numbers' }))).toBe('[1,2]');
    await host.ping();
    await host.sendRootsListChanged();
    expect(remote.requests.map(({ message }) => message?.method)).not.toContain('notifications/roots/list_changed');
  });

  test('a right result with a tuple or a 64-bit integer passes the check of the host, with every digit', async () => {
    const share = { type: 'number', minimum: 0, maximum: 0.5 };
    const pair = { type: 'array', prefixItems: [{ type: 'string' }, { type: 'number' }], items: false };
    const id = { oneOf: [{ type: 'integer' }, { type: 'string' }] };
    const outputSchema = {
      type: 'object',
      properties: { pair, count: { type: 'integer' }, bytes: { type: 'number' }, share, id },
    };
    const tools = [{ name: 'get', inputSchema: { type: 'object' }, outputSchema }];
    const guard = ({ message }, response) =>
      message?.method === 'tools/list' &&
      sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result: { tools } });
    const get = ({ count }) => ({
      content: [],
      structuredContent: { pair: ['a', 1], count: count ?? 2 ** 60, bytes: 2 ** 60, id: 2 ** 60 },
    });
    const host = await open({ url: autoClose(await startMcpServer({ guard, tools: { get } })).url });
    expect((await host.listTools()).tools[0].outputSchema.properties.share).toEqual(share);
    const digits = '1152921504606847000';
    expect((await host.callTool({ name: 'get' })).structuredContent).toEqual({
      pair: ['a', 1],
      count: digits,
      bytes: digits,
      id: digits,
    });
    await expect(host.callTool({ name: 'get', arguments: { count: 'many' } })).rejects.toThrow('output schema');
  });

  test('tools with odd schemas do not cost the host the list', async () => {
    const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
    const plain = { name: 'plain', inputSchema, outputSchema: inputSchema, _meta: { ui: { resourceUri: 'ui://a' } } };
    const tools = [
      plain,
      { name: 'booleans', inputSchema: { type: 'object', properties: { any: true, none: false }, required: true } },
      { name: 'nullable', inputSchema: { ...inputSchema, type: ['object', 'null'] }, description: 5 },
      { name: 'array', inputSchema, outputSchema: { type: 'array' } },
      { name: 'dangling', inputSchema, outputSchema: { type: 'object', properties: { a: { $ref: '#/$defs/gone' } } } },
    ];
    const guard = ({ message }, response) =>
      message?.method === 'tools/list' &&
      sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result: { tools } });
    const remote = autoClose(await startMcpServer({ guard }));
    expect((await (await open({ url: remote.url })).listTools()).tools).toEqual([
      plain,
      { name: 'booleans', inputSchema: { type: 'object', properties: { any: {}, none: { not: {} } } } },
      { name: 'nullable', inputSchema },
      { name: 'array', inputSchema },
      { name: 'dangling', inputSchema },
    ]);
  });
});

test('a host that is itself a Hopwise client gets its progress', async () => {
  const host = autoClose(new McpClient({ transport: () => new McpClientTransport({ url: everything.url }) }));
  const steps: number[] = [];
  const onProgress = ({ progress }) => steps.push(progress);
  await host.callTool('trigger-long-running-operation', { duration: 0.02, steps: 2 }, { onProgress });
  expect(steps).toEqual([1, 2]);
});
