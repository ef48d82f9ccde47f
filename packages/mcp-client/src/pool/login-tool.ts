import { loginToolName } from './names.ts';
import type { PoolTool } from './options.ts';

/**
 * Returns the tool that stands for a server until its user logs in. A framework that resumes calls it again after the
 * login, and it then succeeds.
 *
 * @param requireLogin Rejects with `LOGIN_REQUIRED` while there is none.
 */
export function loginTool(server: string, requireLogin: (signal?: AbortSignal) => Promise<unknown>): PoolTool {
  const name = loginToolName(server);
  const description = `Asks the user to connect "${server}". Call it when they want something from that service, whose tools appear once it is connected.`;
  const inputSchema = { type: 'object' as const, properties: {} };
  const text = `"${server}" is connected. Its tools appear when the tools are next listed.`;
  return {
    name,
    description,
    inputSchema,
    server,
    tool: { name, title: `Connect ${server}`, description, inputSchema, annotations: { readOnlyHint: true } },
    execute: (_, options) => requireLogin(options?.signal).then(() => ({ content: [{ type: 'text', text }] }) as never),
  };
}
