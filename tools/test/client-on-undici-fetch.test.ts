// What McpClient and undiciFetch must do together. Each one's own tests are in its package.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { McpClient } from '@hopwise/mcp-client';
import { listenAndRecord } from '@hopwise/testkit/http';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { forward } from '@hopwise/testkit/proxies';
import { undiciFetch } from '@hopwise/undici-fetch';
import { ProxyAgent } from 'undici';
import { expect, onTestFinished, test } from 'vitest';

const repeat = (bytes: Buffer, times: number) => Buffer.concat(Array(times).fill(bytes));

test.for(['application/json', 'text/event-stream'])(
  'an answer in %s that expands to 64 GiB stops at maxMessageBytes',
  async (type) => {
    const start = gzipSync(gzipSync('data: '));
    const bomb = Buffer.concat([start, repeat(gzipSync(repeat(gzipSync(Buffer.alloc(2 ** 20, 'x')), 256)), 256)]);
    await using server = await startMcpServer();
    await using front = await listenAndRecord((request, response) => {
      if (!request.body.includes('tools/call')) return forward(request, response, new URL(server.url).origin);
      return response.writeHead(200, { 'content-type': type, 'content-encoding': 'gzip, gzip' }).end(bomb);
    });
    const maxMessageBytes = 2 ** 20;
    expect(bomb.length).toBeLessThan(maxMessageBytes);
    await using client = new McpClient({ url: `${front.origin}/mcp`, fetch: undiciFetch(), maxMessageBytes });
    await expect(client.callTool('echo', { text: 'a' })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  },
);

test("a call that meets a proxy's 407 is UNREACHABLE, since it was not sent", async () => {
  await using server = await startMcpServer();
  const proxy = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 No\r\n\r\n'));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const dispatcher = new ProxyAgent(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  const [direct, proxied] = [undiciFetch(), undiciFetch({ dispatcher })];
  const fetch = (url, init) => (String(init.body).includes('tools/call') ? proxied : direct)(url, init);
  await using client = new McpClient({ url: server.url, fetch, timeoutMs: 3000 });
  await expect(client.callTool('echo', { text: 'a' })).rejects.toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringContaining('407'),
  });
});

test('a server whose address is not public is UNREACHABLE, and gets no request', async () => {
  await using server = await listenAndRecord((_, response) => response.end());
  await using client = new McpClient({ url: server.origin, fetch: undiciFetch({ addresses: 'public' }) });
  await expect(client.listTools()).rejects.toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringContaining('127.0.0.1 is not public'),
  });
  expect(server.received).toEqual([]);
});
