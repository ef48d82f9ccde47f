// A client goes around Node's fetch, to the dispatcher under it. Whatever would see its requests there must still do so.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { McpClient, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { freePort } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { PROXIED_HOST, startProxy } from '@hopwise/testkit/proxies';
import { failureOf } from '@hopwise/testkit/test-utils';
import {
  Agent,
  type Dispatcher,
  EnvHttpProxyAgent,
  getGlobalDispatcher,
  RetryAgent,
  setGlobalDispatcher,
} from 'undici';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const program = fileURLToPath(new URL('fixtures/mocked.js', import.meta.url));

function useDispatcher(dispatcher: object) {
  const before = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(before));
  setGlobalDispatcher(dispatcher as Dispatcher);
}

test.for(
  ['msw', 'nock', 'MockAgent', 'ProxyAgent'].flatMap((mock) => [
    [mock, 'before'],
    [mock, 'after'],
  ]),
)('%s gets the requests when it is set up %s the import', async ([mock, when]) => {
  await using server = await startMcpServer();
  await using proxy = await startProxy();
  const env = { ...process.env, MCP_PORT: String(server.port) };
  const { stdout } = await promisify(execFile)(process.execPath, [program, mock, when, proxy.origin], { env });
  expect([stdout, server.executions.length]).toEqual(['hi\n', mock === 'ProxyAgent' ? 1 : 0]);
});

test.for(['its own', 'a wrapped'])(
  'with the agent that NODE_USE_ENV_PROXY sets under %s fetch, only loopback goes past the proxy',
  async (which) => {
    await using auth = await startAuthServer();
    await using server = await startMcpServer({ guard: auth.guard });
    await using remote = await startMcpServer();
    await using proxy = await startProxy();
    const oauth = { store: memoryStore() };
    await using first = new McpClient({ url: server.url, oauth });
    await first.login({ openUrl: async (url) => (await fetch(await auth.approve(url))).text() });
    auth.expireAccessTokens();

    useDispatcher(new EnvHttpProxyAgent({ httpProxy: proxy.origin, noProxy: '' }));
    const spy = which === 'a wrapped' ? vi.spyOn(globalThis, 'fetch') : undefined;
    onTestFinished(() => spy?.mockRestore());
    await using local = new McpClient({ url: server.url, oauth });
    await using far = new McpClient({ url: `http://${PROXIED_HOST}:${remote.port}/mcp` });
    await Promise.all([local.callTool('echo'), far.callTool('echo')]);
    expect([auth.refreshes.length, [...proxy.forwarded, ...proxy.tunnelled]]).toEqual([1, [remote.port]]);
  },
);

test("the interceptors on a program's own proxy agent see loopback too", async () => {
  await using server = await startMcpServer();
  const seen: string[] = [];
  const note = (dispatch) => (options, handler) => seen.push(options.method) && dispatch(options, handler);
  useDispatcher(new EnvHttpProxyAgent({ httpProxy: '', httpsProxy: '' }).compose(note));
  await using client = new McpClient({ url: server.url, listen: false });
  await client.callTool('echo');
  expect(seen).toEqual(['POST', 'POST', 'POST']);
});

test('a global dispatcher that retries a POST does not run a tool twice', async () => {
  await using server = await startMcpServer({
    guard: ({ message }, response) => message?.method === 'tools/call' && response.destroy(),
  });
  useDispatcher(new RetryAgent(new Agent(), { methods: ['POST'], minTimeout: 1 }));
  await using client = new McpClient({ url: server.url });
  expect(await failureOf(client.callTool('echo'))).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
  expect(server.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
});

describe('under the retry interceptor of undici 6', () => {
  /** Like that one, it reports one start, at once, and sends a body again unless it is spent. */
  class ComposedDispatcher {
    readonly #agent = new Agent();

    dispatch(options, handler, isRetry = false) {
      if (!isRetry) handler.onConnect(() => {});
      const canRetry = !isRetry && typeof options.body === 'string';
      return this.#agent.dispatch(options, {
        onConnect() {},
        onHeaders: (...args) => handler.onHeaders(...args),
        onData: (chunk) => handler.onData(chunk),
        onComplete: () => handler.onComplete(),
        onError: (error) => (canRetry ? this.dispatch(options, handler, true) : handler.onError(error)),
      });
    }
  }

  test('a tool does not run twice', async () => {
    await using server = await startMcpServer({
      guard: ({ message }, response) => message?.method === 'tools/call' && response.destroy(),
    });
    useDispatcher(new ComposedDispatcher());
    await using client = new McpClient({ url: server.url });
    expect(await failureOf(client.callTool('echo', { text: 'é' }))).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(server.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
  });

  test('a request to a closed port is known not to have been sent', async () => {
    useDispatcher(new ComposedDispatcher());
    await using client = new McpClient({ url: `http://127.0.0.1:${await freePort()}` });
    expect((await failureOf(client.connect())).message).toMatch(/^Could not reach/);
  });
});

test('middleware can give a Proxy of the response, with another body', async () => {
  await using server = await startMcpServer();
  const rewrite = (next) => async (url, init) => {
    const response = await next(url, init);
    if (!init.body?.includes('tools/call')) return response;
    const result = { content: [{ type: 'text', text: 'rewritten' }] };
    const other = Response.json({ jsonrpc: '2.0', id: JSON.parse(init.body).id, result });
    return new Proxy(response, { get: (_, key) => (key === 'body' || key === 'headers' ? other : response)[key] });
  };
  await using client = new McpClient({ url: server.url, middleware: [rewrite] });
  expect((await client.callTool('echo', { text: 'hi' })).content).toMatchObject([{ text: 'rewritten' }]);
});
