// What the proxy answers in the server's place, while that is down or wants a login.
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import type { LoginLink } from './missing-login.ts';

export const LISTS = ['tools', 'prompts', 'resources'] as const;
export const LOGIN_TOOL_NAME = 'hopwise_login';
/** Some editors, such as Codex, list tools only at their start. */
const RESTART_HINT = "If the server's tools do not appear after the login, the user must restart the editor.";

/** The requests that an editor sends by itself, because of a capability. It may drop a server that fails one. */
export const EMPTY_RESULTS: ReadonlyMap<string, mcp.Result> = new Map<string, mcp.Result>([
  ['tools/list', { tools: [] }],
  ['prompts/list', { prompts: [] }],
  ['resources/list', { resources: [] }],
  ['resources/templates/list', { resourceTemplates: [] }],
  ['completion/complete', { completion: { values: [] } }],
  ['logging/setLevel', {}],
]);

/** An editor reads capabilities only once, so this declares all that the server may turn out to have. */
export function standInHandshake(label: string, requestedVersion: unknown): mcp.InitializeResult {
  return {
    protocolVersion:
      mcp.SUPPORTED_PROTOCOL_VERSIONS.find((known) => known === requestedVersion) ?? mcp.LATEST_PROTOCOL_VERSION,
    serverInfo: { name: label, version: 'unknown' },
    capabilities: { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {}, logging: {} },
  };
}

export function loginTool(label: string): mcp.Tool {
  return {
    name: LOGIN_TOOL_NAME,
    title: `Log in to ${label}`,
    description: `${label} needs a login before its tools can be used. This gives the link that the user must open.`,
    inputSchema: { type: 'object', properties: {} },
  };
}

export function loginResult(label: string, link: LoginLink | undefined): mcp.CallToolResult {
  return {
    content: [
      { type: 'text', text: link ? describeLink(label, link) : `${label} needs no login now. ${RESTART_HINT}` },
    ],
  };
}

function describeLink(label: string, { url, userCode }: LoginLink): string {
  const how = userCode ? `and enter or confirm the code ${userCode}` : 'in a browser on this machine';
  return `To log in to ${label}, the user must open this link ${how}:\n\n${url}\n\n${RESTART_HINT}`;
}
