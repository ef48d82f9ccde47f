import { type AuthServer, startAuthServer } from '@hopwise/testkit/auth-server';
import { type McpServerOptions, startMcpServer, type TestMcpServer } from '@hopwise/testkit/mcp-server';

/** An MCP server with the tool `work`, which answers "done". */
export function startServer(options: McpServerOptions = {}): Promise<TestMcpServer> {
  return startMcpServer({ ...options, tools: { work: () => 'done', ...options.tools } });
}

/** Such a server behind a strict authorization server. Its tool `expire` has every access token expire. */
export async function startProtectedServer(
  options: McpServerOptions = {},
): Promise<TestMcpServer & { auth: AuthServer }> {
  const auth = await startAuthServer();
  function expire(): string {
    auth.expireAccessTokens();
    return 'expired';
  }
  const server = await startServer({
    ...options,
    tools: { expire, ...options.tools },
    guard: async (request, response) => (await auth.guard(request, response)) || options.guard?.(request, response),
  });
  return {
    ...server,
    auth,
    async [Symbol.asyncDispose]() {
      await Promise.all([server.close(), auth.close()]);
    },
  };
}

export function repeat<T>(value: T, count: number): T[] {
  return Array.from({ length: count }, () => value);
}
