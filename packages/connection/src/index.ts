export type { LargeIntegers } from '@hopwise/core/internal';
export { McpError } from '@modelcontextprotocol/sdk/types.js';
export type * from './call-options.ts';
export { McpConnection } from './mcp-connection.ts';
export type * from './options.ts';
export type { Protocol } from './protocol.ts';
export type { Skill, SkillSummary } from './skills.ts';
export type { ExecutableTool, ToolsOptions } from './tools/executable-tools.ts';
