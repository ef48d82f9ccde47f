import { McpPool, memoryStore } from '@hopwise/mcp-client';
import { startAuthServer } from '@hopwise/testkit/auth-server';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose, deferred } from '@hopwise/testkit/test-utils';

export const redirectUri = 'https://app.example.com/callback';

export function newPool(options) {
  return autoClose(new McpPool({ store: memoryStore(), redirectUri, ...options }));
}

export async function openServer(options = {}) {
  return autoClose(await startMcpServer(options));
}

/** An MCP server behind its own authorization server. Its tool `whoami` gives the account of the token. */
export async function oauthServer() {
  const auth = autoClose(await startAuthServer());
  const whoami = (_, { headers }) => String(auth.check(headers.authorization)?.user);
  const mcp = await openServer({ guard: auth.guard, tools: { whoami } });
  return { auth, mcp, options: { url: mcp.url, oauth: true } };
}

export async function logIn(user, server, auth, account = 'ada') {
  const { url } = await user.beginLogin(server);
  return user.completeLogin(await auth.approve(url, account));
}

export const codesOf = ({ problems }) => problems.map(({ server, error }) => [server, error.code]);
export const listingsAt = (mcp) => mcp.requests.filter(({ message }) => message?.method === 'tools/list').length;

/** A tool that runs until `finish` is called. */
export function slowTool() {
  const result = deferred<string>();
  return { slow: () => result.promise, finish: () => result.resolve('done') };
}
