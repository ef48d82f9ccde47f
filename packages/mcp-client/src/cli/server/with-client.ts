import type { McpClient } from '../../mcp-client.ts';
import type { Invocation } from '../flags.ts';
import { withCommandAdvice } from './advice.ts';
import type { Server } from './find-server.ts';

/** Runs `work` with a client, and closes that whatever happens, so that a refreshed login is saved. */
export async function withClient<T>(
  server: Server,
  run: Invocation,
  work: (client: McpClient) => Promise<T>,
): Promise<T> {
  // Loaded this late so that a mistake in the command or its config is reported at once.
  const { McpClient } = await import('../../mcp-client.ts');
  let client: McpClient | undefined;
  try {
    client = new McpClient(server.options);
    return await work(client);
  } catch (error) {
    throw withCommandAdvice(error, server, run);
  } finally {
    await client?.close();
  }
}
