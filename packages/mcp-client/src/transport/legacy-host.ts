// The host speaks a revision up to 2025-11-25, and the server may speak 2026-07-28. These are the messages that differ
// in a way that the host would notice: https://modelcontextprotocol.io/specification/2026-07-28/changelog
import type { ServerInfo } from '@hopwise/connection';
import { isRecord, stringifyExactJson } from '@hopwise/core/internal';
import {
  type CallToolResult,
  type InitializeResult,
  LATEST_PROTOCOL_VERSION,
  type Request,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';

/** Gives the host the revision that it asked for, if we know it, whichever one the server speaks. */
function negotiateVersion(requested: unknown): string {
  return SUPPORTED_PROTOCOL_VERSIONS.find((version) => version === requested) ?? LATEST_PROTOCOL_VERSION;
}

export function toInitializeResult(server: ServerInfo, requestedVersion: unknown): InitializeResult {
  const { serverInfo, capabilities, instructions, protocol } = server;
  // The tasks of 2026-07-28 have other methods. The connection runs them, and the host gets the final result.
  const { tasks: _, ...withoutTasks } = capabilities;
  return {
    protocolVersion: negotiateVersion(requestedVersion),
    serverInfo: { name: 'unknown', version: 'unknown', ...serverInfo },
    capabilities: protocol === '2026-07-28' ? withoutTasks : capabilities,
    ...(instructions !== undefined && { instructions }),
  };
}

/** Revision 2026-07-28 removed the `elicitationId` that a URL elicitation needed before. */
export function withElicitationId(request: Request): Request {
  const { method, params } = request;
  if (method !== 'elicitation/create' || params?.mode !== 'url' || params.elicitationId) return request;
  return { method, params: { ...params, elicitationId: crypto.randomUUID() } };
}

/** Before 2026-07-28, `structuredContent` had to be an object. Any other value goes to the host as text. */
export function withObjectOutput(result: CallToolResult): CallToolResult {
  const { structuredContent, ...rest } = result;
  if (structuredContent === undefined || isRecord(structuredContent)) return result;
  const text = stringifyExactJson(structuredContent);
  const hasText = result.content.some((block) => block.type === 'text' && block.text === text);
  return { ...rest, content: hasText ? result.content : [...result.content, { type: 'text', text }] };
}
