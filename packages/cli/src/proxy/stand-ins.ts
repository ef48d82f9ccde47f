// What the proxy answers in the server's place, while that is down or wants a login.
import {
  type CallToolResult,
  type InitializeResult,
  LATEST_PROTOCOL_VERSION,
  type Result,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import type { LoginLink } from './login-link.ts';

export const LISTS = ['tools', 'prompts', 'resources'] as const;
export const LOGIN_TOOL_NAME = 'hopwise_login';

/** The requests that an editor sends by itself, because of a capability. It may drop a server that fails one. */
export const EMPTY_RESULTS: ReadonlyMap<string, Result> = new Map<string, Result>([
  ['tools/list', { tools: [] }],
  ['prompts/list', { prompts: [] }],
  ['resources/list', { resources: [] }],
  ['resources/templates/list', { resourceTemplates: [] }],
  ['completion/complete', { completion: { values: [] } }],
  ['logging/setLevel', {}],
]);

/** An editor reads capabilities only once, so this declares all that the server may turn out to have. */
export function standInHandshake(label: string, requestedVersion: unknown): InitializeResult {
  return {
    protocolVersion: SUPPORTED_PROTOCOL_VERSIONS.find((known) => known === requestedVersion) ?? LATEST_PROTOCOL_VERSION,
    serverInfo: { name: label, version: 'unknown' },
    capabilities: { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {}, logging: {} },
  };
}

export function loginTool(label: string): Tool {
  return {
    name: LOGIN_TOOL_NAME,
    title: `Log in to ${label}`,
    description: `${label} needs a login before its tools can be used. This gives the link that the user must open.`,
    inputSchema: { type: 'object', properties: {} },
  };
}

export function loginResult(label: string, link: LoginLink | undefined): CallToolResult {
  return { content: [{ type: 'text', text: link ? describeLink(label, link) : `${label} needs no login now.` }] };
}

function describeLink(label: string, { url, userCode }: LoginLink): string {
  const how = userCode ? `and enter or confirm the code ${userCode}` : 'in a browser on this machine';
  return `To log in to ${label}, the user must open this link ${how}:\n\n${url}\n\nThe server's tools then appear by themselves.`;
}
