import { HopwiseError } from '@hopwise/core';
import { isRecord, stringifyExactJson } from '@hopwise/core/internal';
import { redactor, UNREDACTED } from '@hopwise/core/internal/http';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import type { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import type { Era, Params } from '../protocol.ts';
import { coerceToolResult, normalizeResult } from '../quirks/results.ts';

/** `tools/list` is left out: its schema rejects a whole list over one tool's valid but unusual JSON Schema. */
const RESULT_SCHEMAS = new Map<string, typeof mcp.ResultSchema>([
  ['initialize', mcp.InitializeResultSchema.partial({ serverInfo: true })],
  ['tools/call', mcp.CallToolResultSchema],
  ['prompts/list', mcp.ListPromptsResultSchema],
  ['prompts/get', mcp.GetPromptResultSchema],
  ['resources/list', mcp.ListResourcesResultSchema],
  ['resources/templates/list', mcp.ListResourceTemplatesResultSchema],
  ['resources/read', mcp.ReadResourceResultSchema],
  ['completion/complete', mcp.CompleteResultSchema],
]);

/**
 * Turns a raw result into a checked one. Fields that the schema does not know are kept. The result has a `resultType`
 * only if it is not the final one. @throws `PROTOCOL_ERROR`
 */
export function checkResult(sent: unknown, attempt: Attempt, era: Era): mcp.Result {
  const { method } = attempt;
  const result = normalizeResult(method, sent);
  if (!result) throw protocolError(attempt, 'it has no result object');

  // The specification's own example of a poll is marked as a task.
  if (method === 'tasks/get' && result.resultType === 'task') delete result.resultType;
  if (result.resultType && result.resultType !== 'complete') return checkInterimResult(result, attempt, era);
  if ('resultType' in result) delete result.resultType;

  // Only the modern revision says that an empty cursor is a cursor. Before it, servers sent one for the last page.
  if (era === 'legacy' && result.nextCursor === '') delete result.nextCursor;
  if (method === 'tools/call' && era === 'legacy' && startedTask(result)) return result;
  if (method === 'tools/call') return checkToolResult(result, sent as Params, attempt, era);
  if (method === 'tools/list' && !isToolList(result.tools)) {
    throw protocolError(attempt, '"tools" is not a list of named tools');
  }
  const issue = findIssue(method, result);
  if (issue) throw protocolError(attempt, attempt.call.quote(`${issue.path.join('.')}: ${issue.message}`));
  return result;
}

/** Returns the task that a legacy server has answered a tool call with, if it has. */
export function startedTask({ task, content }: Params): Params | undefined {
  const hasContent = Array.isArray(content) && content.length > 0;
  return isRecord(task) && typeof task.taskId === 'string' && !hasContent ? task : undefined;
}

/** Returns the well-formed requests among a result's `inputRequests`. */
export function questionsOf({ inputRequests }: Params): Record<string, mcp.Request> {
  const isRequest = (entry: [string, unknown]): entry is [string, mcp.Request] =>
    isRecord(entry[1]) && typeof entry[1].method === 'string';
  return Object.fromEntries(Object.entries(isRecord(inputRequests) ? inputRequests : {}).filter(isRequest));
}

export function protocolError({ method, call }: Attempt, detail: string): HopwiseError {
  const problem = `${method} on ${call.settings.server} broke the protocol: ${detail}.`;
  return new HopwiseError('PROTOCOL_ERROR', problem, { advice: 'Check the server.' });
}

function findIssue(method: string, result: Params): { path: PropertyKey[]; message: string } | undefined {
  const schema = RESULT_SCHEMAS.get(method);
  if (!schema || schema.safeParse(result).success) return undefined;
  // A schema takes no `bigint` for a number.
  return schema.safeParse(JSON.parse(stringifyExactJson(result))).error?.issues[0];
}

function checkToolResult(result: Params, sent: Params, attempt: Attempt, era: Era): mcp.Result {
  // The modern revision allows any JSON value here, where the SDK's schema wants an object.
  const { structuredContent } = sent;
  const isFreeForm = era === 'modern' && structuredContent !== undefined && !isRecord(structuredContent);
  if (isFreeForm) delete result.structuredContent;

  result.content ??= [];
  const checked = findIssue('tools/call', result) ? coerceToolResult(result) : result;
  if (!checked) throw protocolError(attempt, '"content" is not a list');
  if (isFreeForm) checked.structuredContent = structuredContent;
  return checked;
}

function checkInterimResult(result: Params, attempt: Attempt, era: Era): mcp.Result {
  const { resultType, requestState } = result;
  const canBeTask = era === 'modern' && attempt.method === 'tools/call';
  if (resultType === 'task' && canBeTask && typeof result.taskId === 'string') return result;
  if (resultType !== 'input_required') throw protocolError(attempt, 'its "resultType" is unknown, or not allowed here');

  // The request is sent again with the answers. That would run a tool twice, unless the server can tell the two apart.
  const hasQuestions = Object.keys(questionsOf(result)).length > 0;
  if (era === 'modern' && (hasQuestions || typeof requestState === 'string')) return result;
  throw protocolError(attempt, 'it asks for input in a way that cannot be answered');
}

function isToolList(tools: unknown): boolean {
  return Array.isArray(tools) && tools.every(({ name }) => typeof name === 'string');
}

/** Turns a server's JSON-RPC error into the SDK's, with the call's header and query values redacted. */
export function toMcpError({ code: sent, message, data }: Record<string, unknown>, call: Call): mcp.McpError {
  const code = toCode(sent);
  const redact = redactor(call.secrets());
  // A server that is built on the SDK has already added the prefix that `McpError` adds.
  const text = typeof message === 'string' ? message.replace(`MCP error ${code}: `, '') : 'No message';

  // The user must open these links, which often hold the session id. So they are not redacted, but hidden from logs.
  const hasLinks = code === mcp.ErrorCode.UrlElicitationRequired;
  const error = mcp.McpError.fromError(code, redact(text), hasLinks ? data : redactDeep(data, redact));
  if (hasLinks) Object.defineProperty(error, 'data', { get: () => data, enumerable: false });
  return Object.defineProperty(error, UNREDACTED, { get: () => text });
}

/** Some servers write the code as text. Any other value would make `Number` return nonsense, or throw. */
function toCode(sent: unknown): number {
  const code = typeof sent === 'string' ? Number.parseInt(sent, 10) : sent;
  return Number.isFinite(code) ? (code as number) : mcp.ErrorCode.InternalError;
}

function redactDeep(value: unknown, redact: (text: string) => string): unknown {
  if (typeof value === 'string') return redact(value);
  if (Array.isArray(value)) return value.map((item) => redactDeep(item, redact));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [redact(key), redactDeep(inner, redact)]));
}
