import assert from 'node:assert/strict';
import { McpClientTransport } from '@hopwise/mcp-client';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  aiSdkHost,
  type Host,
  MODEL_REPLY,
  mcpClientHost,
  ROOT_URI,
  sdkV1Host,
  sdkV2Host,
  USER_NAME,
} from '../support/hosts.ts';
import { assertSaid } from '../support/server.ts';
import { User } from '../support/user.ts';
import type { Step } from './step.ts';

interface ToolCall {
  args?: Record<string, unknown>;
  /** Text that the result must hold. */
  says: string;
  /** A capability without which a host cannot use the tool. */
  needs?: string;
}

/** Every tool of server-everything. Our FastMCP server has some of them, under the same names. */
const TOOL_CALLS: Record<string, ToolCall> = {
  echo: { args: { message: 'hello' }, says: 'hello' },
  'get-annotated-message': { args: { messageType: 'success' }, says: '"priority":0.7' },
  'get-env': { says: 'MCP_PORT' },
  'get-resource-links': { says: '"type":"resource_link"' },
  'get-resource-reference': { says: '"type":"resource"' },
  'get-roots-list': { says: ROOT_URI, needs: 'roots' },
  'get-structured-content': { args: { location: 'Chicago' }, says: '"structuredContent":{"temperature":' },
  'get-sum': { args: { a: 2, b: 3 }, says: 'The sum of 2 and 3 is 5' },
  'get-tiny-image': { says: 'image/png' },
  // Without `data`, it would download a file from the internet.
  'gzip-file-as-resource': { args: { data: 'data:text/plain,hops' }, says: 'application/gzip' },
  'simulate-research-query': { args: { topic: 'hops', ambiguous: true }, says: 'Research Report: hops' },
  'toggle-simulated-logging': { says: 'Started' },
  'toggle-subscriber-updates': { says: 'Started' },
  'trigger-elicitation-request': { says: USER_NAME },
  'trigger-elicitation-request-async': { says: USER_NAME },
  'trigger-long-running-operation': { args: { duration: 0.2, steps: 2 }, says: 'operation completed' },
  'trigger-sampling-request': { args: { prompt: 'What are hops?' }, says: MODEL_REPLY, needs: 'sampling' },
  'trigger-sampling-request-async': { args: { prompt: 'What are hops?' }, says: MODEL_REPLY },
  'trigger-url-elicitation': { args: { url: 'https://app.example/link' }, says: 'completed' },
};

/**
 * Checks that a host gets the same tools through Hopwise as on the SDK's own transport, and that each of them works.
 * @param reference The host to compare with.
 */
function everyTool(
  name: string,
  reference: (transport: Transport) => Promise<Host>,
  connect: (url: string) => Host | Promise<Host> = (url) => reference(new McpClientTransport({ url })),
): Step {
  return {
    name,
    async run({ url }) {
      await using direct = await reference(new StreamableHTTPClientTransport(new URL(url)));
      await using host = await connect(url);
      const { tools } = await host.listTools();
      const listed = (await direct.listTools()).tools;
      // Only `McpClient` itself lists without the transport.
      const expected = connect === mcpClientHost ? listed : listed.map(withOptionalTask);
      assert.deepEqual(tools.map(comparable), expected.map(comparable));
      assert.notEqual(tools.length, 0);
      await Promise.all(tools.map((tool) => checkTool(host, tool.name)));
    },
  };
}

/** Our transport can run a task for the host, so it lists a required one as optional. */
function withOptionalTask(tool: { name: string; execution?: { taskSupport?: string } }): typeof tool {
  if (tool.execution?.taskSupport !== 'required') return tool;
  return { ...tool, execution: { ...tool.execution, taskSupport: 'optional' } };
}

/** Undoes what our transport does to an output schema that has numbers: it allows digits, and names no draft. */
function comparable(tool: { name: string; outputSchema?: object }): object {
  const outputSchema: unknown = JSON.parse(JSON.stringify(tool.outputSchema ?? null), (key, value) => {
    if (key === '$schema') return undefined;
    if (value?.pattern !== '^-?\\d{16,}$') return value;
    const { pattern: _, type, ...keywords } = value;
    return { ...keywords, type: type[0] };
  });
  return { ...tool, outputSchema };
}

async function checkTool(host: Host, name: string): Promise<void> {
  const call = TOOL_CALLS[name];
  assert.ok(call, `The server has a new tool, ${name}. Add it to TOOL_CALLS.`);
  if (call.needs && !(call.needs in host.capabilities)) return;
  try {
    assertSaid(await host.callTool(name, call.args ?? {}), call.says);
  } catch (error) {
    throw new Error(`The tool ${name} failed.`, { cause: error });
  }
}

export const HOST_STEPS: Step[] = [
  everyTool('mcp-client', sdkV1Host, mcpClientHost),
  everyTool('sdk-v1-client', sdkV1Host),
  everyTool('sdk-v2-client', sdkV2Host),
  everyTool('ai-sdk', aiSdkHost),
  everyTool('proxy', sdkV1Host, (url) => sdkV1Host(new User().proxy(url))),
];
