// Many users on one connection. The header function runs in its caller's async context, so it knows who is asking,
// and each user gets a session of their own.
import { AsyncLocalStorage } from 'node:async_hooks';
import { McpClient } from '@hopwise/mcp-client';
import { mcpServer } from './support/servers.ts';
import { namesOf } from './support/text.ts';

const currentUser = new AsyncLocalStorage<string>();

await using server = await mcpServer(['x-user', 'mcp-session-id']);
await using client = new McpClient({
  url: server.url,
  // Each session's stream for notifications would only add to what the server prints.
  listen: false,
  headers: () => ({ 'x-user': currentUser.getStore() }),
});

async function serve(user: string): Promise<void> {
  const { tools } = await currentUser.run(user, () => client.listTools());
  console.log(`${user} sees ${namesOf(tools)}`);
}

await Promise.all(['user-1', 'user-2', 'user-3'].map(serve));
