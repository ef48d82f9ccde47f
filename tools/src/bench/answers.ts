// The benchmark's server does the least that MCP allows. An SDK server would be the bottleneck, and would make all
// clients look alike.
import { JOBS, type JobName } from './jobs.ts';

const HANDSHAKE = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {} },
  serverInfo: { name: 'b', version: '1' },
};
const TOOLS = { tools: Object.keys(JOBS).map((name) => ({ name, inputSchema: { type: 'object', properties: {} } })) };

const results = new Map<JobName, string>();

function resultOf(name: JobName): string {
  if (!results.has(name)) results.set(name, JSON.stringify(JOBS[name].result()));
  return results.get(name)!;
}

/**
 * Returns the JSON that answers a request, and `undefined` for a notification.
 * @param list The job whose list to give. Default: a tool for each job.
 */
export function answer(request: string, list?: JobName): string | undefined {
  const { id, method, params } = JSON.parse(request);
  if (id === undefined) return undefined;
  const start = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},`;
  if (method === 'tools/call') return `${start}"result":${resultOf(params.name)}}`;
  if (method === 'tools/list') return `${start}"result":${list ? resultOf(list) : JSON.stringify(TOOLS)}}`;
  if (method === 'initialize') return `${start}"result":${JSON.stringify(HANDSHAKE)}}`;
  return `${start}"error":{"code":-32601,"message":"Method not found"}}`;
}
