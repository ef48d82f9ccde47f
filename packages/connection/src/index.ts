export type { LargeIntegers } from '@hopwise/core/internal';
export { McpError } from '@modelcontextprotocol/sdk/types.js';
export type {
  Answers,
  CallOptions,
  CallToolOptions,
  OutputSchema,
  RequestOptions,
  ResumeHandle,
  ResumeOptions,
  ToolResult,
} from './call-options.ts';
export type { ConnectionEvent, ReplayReason } from './events.ts';
export { McpConnection } from './mcp-connection.ts';
export type {
  CloseOptions,
  CommonOptions,
  ElicitHandler,
  McpConnectionOptions,
  RequestHandler,
  ServerInfo,
  TransportOptions,
  UpdateHandler,
  UrlOptions,
} from './options.ts';
export type { Protocol } from './protocol.ts';
export type { ExecutableTool, ToolsOptions } from './tools/executable-tools.ts';
