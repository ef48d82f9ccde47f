// Features that need more of a runtime than `fetch`.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtemp } from 'node:fs/promises';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { sendJson } from '@hopwise/testkit/guard';
import { PROXIED_HOST, startProxy } from '@hopwise/testkit/proxies';
import type { Feature } from '../guest/scenarios.ts';
import { type Case, everywhere, inProcesses, type ProcessRuntime, type Runtime, type Variables } from '../runtime.ts';
import { repeat, startProtectedServer, startServer } from './servers.ts';

/** Checks that each feature says at its construction why it cannot work. */
export function refuses(...features: Feature[]): (runtime: Runtime) => Promise<'refused'> {
  return async (runtime) => {
    for (const feature of features) {
      assert.match(await runtime.run('construct', { feature }), /^CONFIG_INVALID: .+ cannot work on workerd, \w+/);
    }
    return 'refused' as const;
  };
}

export function newFolder({ setup }: Runtime): Promise<string> {
  return mkdtemp(join(setup.project.folder, 'My Tools-'));
}

export async function newTokenFile(runtime: ProcessRuntime): Promise<Variables> {
  return { HOPWISE_TOKEN_STORE: runtime.path(join(await newFolder(runtime), 'tokens.json')) };
}

async function outputSchema(runtime: Runtime): Promise<void> {
  const count = { content: [{ type: 'text' as const, text: 'valid' }], structuredContent: { count: 1 } };
  await using server = await startServer({ tools: { count: () => count } });
  assert.deepEqual(await runtime.run('checkOutput', { url: server.url }), ['valid', 'OUTPUT_INVALID']);
}

async function transport(runtime: Runtime): Promise<void> {
  const tools = [{ name: 'work', inputSchema: { type: 'object' }, outputSchema: { type: 'object' } }];
  await using server = await startServer({
    guard: ({ message }, response) =>
      message?.method === 'tools/list' &&
      sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result: { tools } }),
  });
  const listed = await runtime.run('listAsHost', { url: server.url });
  assert.deepEqual(listed, { hasSchema: [runtime.kind !== 'workerd'], logged: [] });
}

async function tokenFile(runtime: ProcessRuntime): Promise<void> {
  await using server = await startProtectedServer();
  const { url, auth } = server;
  const env = await newTokenFile(runtime);
  assert.equal(await runtime.run('logInOnLoopback', { url }, env), true);

  auth.expireAccessTokens();
  const before = server.requests.length;
  const refused = (): number => server.requests.slice(before).filter(({ message }) => message).length;
  const outcomes = Promise.all(repeat(env, 4).map(() => runtime.run('callFromTokenFile', { url }, env)));
  // The refresh is held until all four have sent the old token, so that the others meet its lock.
  auth.onToken = async () => {
    for (let tries = 0; refused() < 4 && tries < 400; tries++) await new Promise((done) => setTimeout(done, 20));
  };
  assert.deepEqual(await outcomes, repeat('done', 4));
  assert.deepEqual([auth.refreshes.length, auth.reuses], [1, []]);
}

async function userServers(runtime: ProcessRuntime): Promise<void> {
  await using server = await startServer();
  let connections = 0;
  const front = createServer(runtime.setup.tls, (socket) => {
    pipeline(socket, connect(server.port, '127.0.0.1'), socket, () => {});
  }).on('connection', () => connections++);
  await once(front.listen(0, '127.0.0.1').unref(), 'listening');
  const at = (host: string): string => `https://${host}:${(front.address() as AddressInfo).port}/mcp`;

  const blocked = await runtime.run('callUserServers', { urls: [at('127.0.0.1'), at('localhost')] });
  assert.deepEqual([blocked, connections], [repeat('ERR_ADDRESS_NOT_PUBLIC', 2), 0]);

  await using proxy = await startProxy();
  const input = { urls: [at(PROXIED_HOST)], isProxied: true };
  assert.deepEqual(await runtime.run('callUserServers', input, { HTTPS_PROXY: proxy.origin }), ['done']);
  front.close();
}

export const FEATURES: Case[] = [
  { title: 'A JSON Schema as `outputSchema`', checks: everywhere(outputSchema) },
  { title: 'A host on the SDK lists tools through `McpClientTransport`', checks: everywhere(transport) },
  {
    title: 'A login on loopback, and the token file across processes',
    checks: { ...inProcesses(tokenFile), workerd: refuses('tokenFile', 'fileStore', 'loopbackLogin') },
  },
  {
    title: "`undiciFetch`, and a pool's `userServers`",
    checks: { ...inProcesses(userServers), workerd: refuses('undiciFetch', 'userServers') },
  },
];
