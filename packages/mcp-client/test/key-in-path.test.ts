import { join } from 'node:path';
import { McpClient, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { failureOf, printed, temporaryFolder } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';

const KEYS = [
  'fc-0f3a9c5e7b1d4286a0c4e8f2b6d1a375',
  '3b241101-e2bb-4255-8caf-4136c566a962',
  'NzQ2YzFkOTMtYWJjZA==',
  'sk_live_abcdefghijklmnopqrst',
];

test.for(KEYS)('the key %s in a path is in no error or event, also where the server repeats it', async (key) => {
  await using server = await startMcpServer({
    guard: ({ path }, response) =>
      path.endsWith('/')
        ? response.writeHead(403).end(`Cannot POST ${path}`)
        : response.writeHead(307, { location: `${path}/` }).end(),
  });
  const events: unknown[] = [];
  await using client = new McpClient({ url: `${server.origin}/${key}/v2/mcp`, onEvent: (event) => events.push(event) });
  const error = await failureOf(client.callTool('echo'));
  expect(error).toMatchObject({
    url: `${server.origin}/[redacted]/v2/mcp`,
    serverText: 'Cannot POST /[redacted]/v2/mcp/',
  });
  expect(events).toMatchObject([{ type: 'redirect' }, { type: 'call' }]);
  expect(printed([error, events])).not.toContain(key);
});

test('words and versions in a path stay', async () => {
  await using server = await startMcpServer();
  const url = `${server.origin}/v1beta1/customer-support-toolbox-v2/2025-11-25-preview/getCustomerOrders`;
  await using client = new McpClient({ url });
  expect((await failureOf(client.connect())).url).toBe(url);
});

test('a login keeps the real path as its resource and its name, so two keys are two logins', async () => {
  await using auth = await startAuthServer();
  const store = memoryStore();
  const [first, second] = KEYS.slice(0, 2).map((key) => `${auth.origin}/${key}/mcp`);
  await using client = new McpClient({ url: first, oauth: { store, authorizationServerUrl: auth.issuer } });
  let resource: unknown;
  await client.login({
    async openUrl(url) {
      resource = new URL(url).searchParams.get('resource');
      await (await fetch(await auth.approve(url))).text();
    },
  });
  expect([resource, (await client.status()).serverName]).toEqual([first, first]);
  await using other = new McpClient({ url: second, oauth: { store } });
  expect((await other.status()).loggedIn).toBe(false);
});

test('the command that an error suggests for a login does not hold the key', async () => {
  await using auth = await startAuthServer();
  await using server = await startMcpServer({ guard: auth.guard });
  const tokenStorePath = join(await temporaryFolder(), 'tokens.json');
  await using client = new McpClient({ url: `${server.origin}/${KEYS[0]}/mcp`, oauth: { tokenStorePath } });
  const error = await failureOf(client.connect());
  expect(error.message).toContain("hopwise login '<url>'");
  expect(printed(error)).not.toContain(KEYS[0]);
});
