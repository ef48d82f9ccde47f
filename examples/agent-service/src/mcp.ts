// The pool, and its tools for the model. No other file of the service imports Hopwise.
import { toAiTools } from '@hopwise/frameworks/ai';
import { type CallOptions, findHopwiseError, McpPool, memoryStore, type PoolTool } from '@hopwise/mcp-client';
import { postgresStore } from '@hopwise/oauth-postgres';
import { redisStore } from '@hopwise/oauth-redis';
import type { ToolSet } from 'ai';
import { type Database, users } from './database.ts';

export { findHopwiseError };
export type Pool = Pick<McpPool, 'user' | 'close'>;
export type Handlers = Required<Pick<CallOptions, 'onProgress' | 'onElicit'>>;

export function createPool(urls: Record<'notes' | 'reports' | 'callback', string>, database: Database): Pool {
  const { postgres, redis, encryptionKey } = database;
  const store = postgres ? postgresStore(postgres, { encryptionKey }) : redis && redisStore(redis, { encryptionKey });
  return new McpPool({
    store: store ?? memoryStore(),
    redirectUri: urls.callback,
    servers(userId) {
      const key = users.get(userId)?.reportsKey;
      // A server asks questions only if its session begins with this capability.
      const reports = { url: urls.reports, headers: { 'x-api-key': key }, capabilities: { elicitation: {} } };
      const notes = { url: urls.notes, oauth: { authorizationParams: { login_hint: userId } } };
      return { notes, ...(key && { reports }) };
    },
  });
}

/** By MCP's defaults, a tool is destructive unless it says otherwise. Believe only a server that you trust. */
function needsApproval({ tool: { annotations } }: PoolTool): boolean {
  return !annotations?.readOnlyHint && annotations?.destructiveHint !== false;
}

export function forModel(tools: PoolTool[], handlers: Handlers): ToolSet {
  return toAiTools(tools, { needsApproval, callOptions: () => handlers });
}
