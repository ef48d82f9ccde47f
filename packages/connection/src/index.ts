export { McpError } from '@modelcontextprotocol/sdk/types.js';
export type { ConnectionEvent, ReplayReason } from './events.ts';
export type { LargeIntegers } from './json.ts';
export { McpConnection } from './mcp-connection.ts';
export type {
  CallOptions,
  CallToolOptions,
  CloseOptions,
  CommonOptions,
  ElicitHandler,
  McpConnectionOptions,
  OutputSchema,
  Protocol,
  RequestHandler,
  ServerInfo,
  ToolResult,
  TransportOptions,
  UpdateHandler,
  UrlOptions,
} from './options.ts';
export type { ExecutableTool, ToolsOptions } from './tools/executable-tools.ts';
