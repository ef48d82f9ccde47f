import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { CallToolResult, JSONRPCRequest, Result } from '@modelcontextprotocol/sdk/types.js';
import { sendJson } from './guard.ts';
import { type LoopbackServer, listen } from './http.ts';
import { type Execution, type Guard, type McpReceived, receive } from './mcp-server.ts';

/** A tool of an imitation toolbox. The part of its name before `___` is its source. */
export interface ToolboxTool {
  name: string;
  /** The type of its source. Default: `'mcp'`. */
  type?: string;
  /** Its `require_approval`. As on the real service, nothing enforces it. */
  approval?: unknown;
  annotations?: Record<string, unknown>;
  /** Default: it names itself and the call id that it came with. */
  result?: CallToolResult;
}

/** Options of {@link startToolbox}. A test may change them while the server runs. */
export interface ToolboxOptions {
  tools: ToolboxTool[];
  /** Hides the tools behind `tool_search` and `call_tool`. */
  search?: boolean;
  /** Text or bytes, by URI. */
  resources?: Record<string, string | Uint8Array>;
  /** Gives the JSON-RPC error to answer a request with, if any. */
  fail?: (request: McpReceived) => { code: number; message: string; data?: unknown } | undefined;
  guard?: Guard;
}

/** An SDK server with the documented quirks of a Foundry toolbox. Its name is `support`. */
export interface Toolbox extends LoopbackServer {
  projectEndpoint: string;
  url: string;
  requests: McpReceived[];
  executions: Execution[];
  /** Stands in for Entra: the toolbox accepts the tokens in `tokens`, and this adds one each time it is asked. */
  credential: { getToken(): Promise<{ token: string; expiresOnTimestamp: number }> };
  tokens: Set<string>;
}

type Args = Record<string, unknown>;

const PATH = /^\/api\/projects\/demo\/toolboxes\/support(\/versions\/\w+)?\/mcp$/;
const META_TOOLS = ['tool_search', 'call_tool'].map((name) => ({ name, inputSchema: { type: 'object' } }));

/** Starts a {@link Toolbox} on a free loopback port. */
export async function startToolbox(options: ToolboxOptions): Promise<Toolbox> {
  const requests: McpReceived[] = [];
  const executions: Execution[] = [];
  const tokens = new Set<string>();

  function refusalOf({ method, path, headers, message }: McpReceived): number | undefined {
    const { pathname, searchParams } = new URL(path, 'http://any');
    if (!PATH.test(pathname)) return 404;
    if (!tokens.has(String(headers.authorization).replace('Bearer ', ''))) return 401;
    if (!searchParams.has('api-version') || !headers['foundry-features']?.includes('Toolboxes=V1Preview')) return 400;
    if (method !== 'POST') return 405;
    return message?.method === 'ping' || message?.method === 'prompts/list' ? 500 : undefined;
  }

  function call(name: unknown, args: Args, headers: McpReceived['headers']): CallToolResult {
    if (name === 'call_tool') return call(args.name, (args.arguments ?? {}) as Args, headers);
    if (name === 'tool_search') {
      const hits = options.tools.filter((tool) => tool.name.includes(String(args.query))).map(describe);
      return { content: [{ type: 'text', text: JSON.stringify({ tools: hits }) }], structuredContent: { tools: hits } };
    }
    const tool = options.tools.find((candidate) => candidate.name === name);
    if (!tool) throw rpcError(-32602, `No tool config matches tool name '${String(name)}'`);
    executions.push({ name: tool.name, args, headers });
    const callId = String(headers['x-agent-foundry-call-id'] ?? 'nobody');
    return tool.result ?? { content: [{ type: 'text', text: `${tool.name} ran for ${callId}` }] };
  }

  function answer({ method, params = {} }: JSONRPCRequest, { headers }: McpReceived): Result {
    if (method === 'tools/list') return { tools: options.search ? META_TOOLS : options.tools.map(describe) };
    if (method === 'tools/call') return call(params.name, (params.arguments ?? {}) as Args, headers);
    const { uri } = params;
    const content = options.resources?.[String(uri)];
    if (content === undefined) throw rpcError(-32002, 'Resource not found');
    const body = typeof content === 'string' ? { text: content } : { blob: Buffer.from(content).toString('base64') };
    return { contents: [{ uri, ...body }] };
  }

  const server = await listen(async (incoming, response) => {
    const request = await receive(incoming);
    requests.push(request);
    if ((await options.guard?.(request, response)) === true || response.headersSent) return;
    const status = refusalOf(request);
    if (status) return sendJson(response, status, { error: { code: null, message: 'The request was refused.' } });
    const error = options.fail?.(request);
    if (error) return sendJson(response, 200, { jsonrpc: '2.0', id: request.message?.id, error });

    const mcp = new Server({ name: 'toolbox', version: '1' }, { capabilities: { tools: {}, resources: {} } });
    mcp.fallbackRequestHandler = async (message) => answer(message, request);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await mcp.connect(transport);
    await transport.handleRequest(incoming, response, request.message);
  });

  const projectEndpoint = `${server.origin}/api/projects/demo`;
  async function getToken(): ReturnType<Toolbox['credential']['getToken']> {
    const token = `entra-${randomUUID()}`;
    tokens.add(token);
    return { token, expiresOnTimestamp: Date.now() + 3_600_000 };
  }
  const url = `${projectEndpoint}/toolboxes/support/mcp?api-version=v1`;
  return { ...server, projectEndpoint, url, requests, executions, tokens, credential: { getToken } };
}

/** As the service lists a tool: its schema has no `properties`. */
function describe({ name, type = 'mcp', approval, annotations }: ToolboxTool): Args {
  const isLabelled = type === 'mcp' || name.includes('___');
  const tool_configuration = {
    type,
    server_label: isLabelled ? name.split('___')[0] : undefined,
    require_approval: approval,
  };
  return { name, annotations, inputSchema: { type: 'object' }, _meta: { tool_configuration } };
}

function rpcError(code: number, message: string): Error {
  return Object.assign(new Error(message), { code });
}
