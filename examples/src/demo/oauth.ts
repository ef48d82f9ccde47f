import assert from 'node:assert/strict';
import { McpClient } from '@hopwise/mcp-client';
import { listenAndRecord } from '@hopwise/testkit/http';
import { startOidcProvider } from '@hopwise/testkit/oidc';
import { forward } from '@hopwise/testkit/proxies';
import { temporaryTokenFile } from '../support/servers.ts';

const CALLS = 50;

/** A token expires under many calls at once, at a server whose refresh tokens work only once. */
export async function showOAuth(mcpOrigin: string): Promise<void> {
  await using auth = await startOidcProvider();
  await using server = await listenAndRecord(
    async (request, response) => (await auth.guard(request, response)) || forward(request, response, mcpOrigin),
  );
  await using tokens = await temporaryTokenFile();
  console.log(`2. A token expires under ${CALLS} calls at once\n`);
  console.log(`   authorization server  ${auth.issuer}  oidc-provider, with rotating refresh tokens\n`);

  await using client = new McpClient({ url: `${server.origin}/mcp`, oauth: { tokenStorePath: tokens.path } });
  await client.login({ openUrl: async (url) => (await fetch(await auth.approve(url))).text() });
  console.log(`   logged in, and listed ${(await client.listTools()).tools.length} tools`);

  await auth.expireAccessTokens();
  const calls = Array.from({ length: CALLS }, (_, index) => client.callTool('echo', { text: `call ${index}` }));
  const answered = (await Promise.allSettled(calls)).filter(({ status }) => status === 'fulfilled').length;
  console.log(`   calls answered: ${answered} of ${CALLS}`);
  console.log(`   refreshes made: ${auth.refreshes.length}`);
  assert.deepEqual([answered, auth.refreshes.length], [CALLS, 1]);
}
