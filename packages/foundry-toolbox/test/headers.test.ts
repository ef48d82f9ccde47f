import { inspect } from 'node:util';
import type { TokenCredential } from '@azure/core-auth';
import { withFoundryRequest } from '@hopwise/foundry-toolbox';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { failureOf } from '@hopwise/testkit/test-utils';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { setUp } from './setup.ts';

const CALL_ID = 'x-agent-foundry-call-id';
const forwarded = { [CALL_ID]: 'call-1', traceparent: '00-aaaa-bbbb-01', tracestate: 'k=v' };
const inbound = { ...forwarded, 'x-agent-user-id': 'u', authorization: 'Bearer user', cookie: 'c', baggage: 'b' };

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test('100 inbound requests at once each forward their own call id, with 1 token fetch', async () => {
  const { server, toolbox } = await setUp();
  const ids = Array.from({ length: 100 }, (_, index) => `call-${index}`);
  const results = await Promise.all(
    ids.map((id) => withFoundryRequest({ [CALL_ID]: id }, () => toolbox.callTool('crm___find'))),
  );
  expect(results.map(({ content }: any) => content[0].text)).toEqual(ids.map((id) => `crm___find ran for ${id}`));
  expect(server.tokens.size).toBe(1);

  await toolbox.callTool('crm___find');
  expect(server.executions.at(-1)?.headers).not.toHaveProperty(CALL_ID);
});

test.for([
  ['a Headers', new Headers(inbound)],
  ["Node's record", { ...inbound, tracestate: ['k=v'], 'x-request-id': undefined }],
  ['a record in another case', Object.fromEntries(Object.entries(inbound).map(([k, v]) => [k.toUpperCase(), v]))],
] as const)('from %s, every request gets the call id and trace context, and nothing else', async ([, headers]) => {
  const own = () => ({ 'x-own': '1', [CALL_ID]: 'stale', Authorization: 'mine' });
  const { server, toolbox, methods } = await setUp({}, { headers: own });
  await withFoundryRequest(headers, () => toolbox.callTool('crm___find'));
  expect(methods()).toEqual(['initialize', 'notifications/initialized', 'tools/list', 'tools/call']);
  for (const request of server.requests) {
    expect(request.headers).toMatchObject({ ...forwarded, 'x-own': '1' });
    expect(Object.keys(request.headers).filter((name) => /user-id|cookie|baggage/.test(name))).toEqual([]);
  }
});

test('callers whose headers name different users share one handshake', async () => {
  const { toolbox, methods } = await setUp();
  for (const name of ['ann', 'bob', 'cy']) await toolbox.callTool('crm___find', {}, { headers: { 'x-user': name } });
  expect(methods().filter((method) => method === 'initialize')).toHaveLength(1);
});

test("a request's own trace context is not mixed with the inbound one", async () => {
  const { server, toolbox } = await setUp();
  await withFoundryRequest(inbound, () => toolbox.listTools({ headers: { traceparent: 'own' } }));
  const { traceparent, tracestate } = server.requests.at(-1)!.headers;
  expect([traceparent, tracestate]).toEqual(['own', undefined]);
});

test("Foundry-Features holds the platform's extra flags, and ours once", async () => {
  vi.stubEnv('FOUNDRY_AGENT_TOOLSET_FEATURES', ' toolboxes=v1preview, Skills=V1Preview,');
  const { server, toolbox } = await setUp();
  await toolbox.connect();
  expect(server.requests[0].headers['foundry-features']).toBe('Toolboxes=V1Preview,Skills=V1Preview');
});

test('a redirect to another origin gets no token, call id or trace context', async () => {
  await using elsewhere = await startMcpServer();
  const { toolbox } = await setUp({
    guard: (_, response) => response.writeHead(307, { location: elsewhere.url }).end(),
  });
  await withFoundryRequest(inbound, () => toolbox.callTool('echo', { text: 'hi' }));
  expect(elsewhere.executions).toHaveLength(1);
  const names = elsewhere.requests.flatMap(({ headers }) => Object.keys(headers));
  expect(names.filter((name) => /authorization|foundry|trace/.test(name))).toEqual([]);
});

test('ping and prompts/list are never sent', async () => {
  const { toolbox, methods } = await setUp();
  expect(await toolbox.listPrompts()).toEqual({ prompts: [] });
  await expect(toolbox.request('ping')).rejects.toMatchObject({ code: -32601 });
  expect(methods()).toEqual([]);
});

describe('the token', () => {
  /** A client whose credential is the server's, passed through `change`. */
  async function withCredential(change = (token): any => token) {
    const getToken = vi.fn(async (_scopes) => change(await made.server.credential.getToken()));
    const made = await setUp({}, { credential: { getToken } satisfies TokenCredential });
    vi.useFakeTimers({ toFake: ['Date'] });
    const listAfter = (minutes) => {
      vi.setSystemTime(Date.now() + minutes * 60_000);
      return made.toolbox.listTools();
    };
    return { ...made, getToken, listAfter };
  }

  test.for([
    ['near expiry', undefined, 57],
    ['refreshAfterTimestamp', (token) => ({ ...token, refreshAfterTimestamp: Date.now() + 600_000 }), 9],
  ] as const)('is kept until %s', async ([, change, minutes]) => {
    const { getToken, listAfter } = await withCredential(change);
    await listAfter(0);
    await listAfter(minutes);
    expect(getToken.mock.calls.map(([scopes]) => scopes)).toEqual([['https://ai.azure.com/.default']]);
    await listAfter(2);
    expect(getToken).toHaveBeenCalledTimes(2);
  });

  test('is fetched again after a 401, once for all callers', async () => {
    const { server, toolbox, getToken, ran } = await withCredential();
    await toolbox.listTools();
    server.tokens.clear();
    await Promise.all(Array.from({ length: 20 }, () => toolbox.callTool('crm___find')));
    expect([getToken.mock.calls.length, ran().length]).toEqual([2, 20]);
  });

  test('that is always refused fails the call after one more fetch', async () => {
    const { toolbox, getToken } = await withCredential((token) => ({ ...token, token: 'wrong' }));
    await expect(toolbox.listTools()).rejects.toMatchObject({ code: 'HTTP_ERROR', status: 401 });
    expect(getToken).toHaveBeenCalledTimes(2);
  });

  test('outlives an outage of the credential, until it expires', async () => {
    const { getToken, listAfter } = await withCredential();
    await listAfter(0);
    getToken.mockRejectedValue(Object.assign(new Error('Entra is down'), { request: 'client_secret=SECRET' }));
    expect((await listAfter(59)).tools).toHaveLength(2);
    const error = await failureOf(listAfter(2));
    expect(error).toMatchObject({ code: 'AUTH_UNAVAILABLE', cause: { message: 'Error: Entra is down' } });
    expect(inspect(error)).not.toContain('SECRET');
  });

  test('of null is reported, and nothing is sent', async () => {
    const { toolbox, methods } = await withCredential(() => null);
    const refusal = { code: 'AUTH_UNAVAILABLE', message: expect.stringContaining('credential') };
    await expect(toolbox.listTools()).rejects.toMatchObject(refusal);
    expect(methods()).toEqual([]);
  });

  test('is still fetched for the others when the first caller gives up', async () => {
    const controller = new AbortController();
    const { toolbox, getToken } = await withCredential((token) => (controller.abort('gave up'), token));
    const [first, second] = [toolbox.listTools({ signal: controller.signal }), toolbox.listTools()];
    await expect(first).rejects.toBe('gave up');
    expect((await second).tools).toHaveLength(2);
    expect(getToken).toHaveBeenCalledOnce();
  });
});

test.for<[string, any]>([
  ['a Request', new Request('https://agent.example', { headers: inbound })],
  ["Node's request", { method: 'POST', headers: inbound }],
  ['nothing', undefined],
])('%s in place of headers is refused, so that no call loses its user', ([, given]) => {
  expect(() => withFoundryRequest(given, () => {})).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID' }));
});
