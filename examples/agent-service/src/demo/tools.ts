import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';

export const READ_ONLY: { annotations: ToolAnnotations } = { annotations: { readOnlyHint: true } };
export const HARMLESS: { annotations: ToolAnnotations } = { annotations: { destructiveHint: false } };

export function say(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}
