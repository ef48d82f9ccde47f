import dns from 'node:dns/promises';
import { syncBuiltinESMExports } from 'node:module';
import { McpClient, memoryStore } from '@hopwise/mcp-client';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test, vi } from 'vitest';

test("with a fetch of the user's, discovery still resolves the names that a server supplies", async () => {
  const addresses = { 'mcp.example.com': '93.184.215.14', 'inside.example.com': '10.0.0.5' };
  vi.spyOn(dns, 'lookup').mockImplementation((async (name) => [{ address: addresses[name], family: 4 }]) as any);
  syncBuiltinESMExports();
  const url = 'https://mcp.example.com/mcp';
  const fetch = vi.fn(async (_url) =>
    Response.json({ resource: url, authorization_servers: ['https://inside.example.com'] }),
  );
  await using client = new McpClient({ url, fetch, oauth: { store: memoryStore() } });
  expect((await failureOf(client.login({ openUrl() {} }))).message).toContain('private address');
  expect(fetch.mock.calls.map(([target]) => new URL(target).host)).not.toContain('inside.example.com');
});
