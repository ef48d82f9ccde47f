import { isRecord, stringifyExactJson, tryParseExactJson } from '@hopwise/core/internal';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';

/** What a toolbox's author has set for one tool. */
interface ToolSetting {
  source: string | undefined;
  needsApproval: boolean;
}

/** Promoting a version changes the tools behind an unchanged URL, so a setting is trusted only this long. */
const MAX_AGE_MS = 60_000;

/** The settings seen in lists and searches. They belong to the toolbox and not to a user, so all callers share them. */
export class ToolSettings {
  readonly #seen = new Map<string, ToolSetting & { expiresAt: number }>();

  learn(tools: readonly Tool[]): void {
    const expiresAt = performance.now() + MAX_AGE_MS;
    for (const tool of tools) {
      const { type, server_label: label, require_approval: given } = configurationOf(tool) ?? {};
      const source = typeof label === 'string' ? label : undefined;
      // Microsoft documents "always" as the default for each source that has a label: MCP, Fabric IQ and Web IQ.
      const isServer = label != null || (typeof type === 'string' && type.toLowerCase() === 'mcp');
      const rule = given ?? (isServer ? 'always' : 'never');
      this.#seen.set(tool.name, { source, needsApproval: requiresApproval(rule, tool, source), expiresAt });
    }
  }

  get(name: string): ToolSetting | undefined {
    const setting = this.#seen.get(name);
    return setting && setting.expiresAt > performance.now() ? setting : undefined;
  }
}

export function configurationOf(tool: Tool): Record<string, unknown> | undefined {
  const configuration = tool._meta?.tool_configuration;
  return isRecord(configuration) ? configuration : undefined;
}

/** A tool needs approval unless the rule clearly says "never". */
function requiresApproval(rule: unknown, tool: Tool, source: string | undefined): boolean {
  if (!isRecord(rule)) return typeof rule !== 'string' || rule.toLowerCase() !== 'never';

  // A filter names a tool as its source does, without the label that the toolbox puts in front.
  const isThisTool = (name: string): boolean => [name, `${source}___${name}`, `${source}.${name}`].includes(tool.name);
  const matches = (filter: unknown): boolean[] => {
    const { tool_names: names, read_only: readOnly } = isRecord(filter) ? filter : {};
    return [
      ...(Array.isArray(names) ? [names.some(isThisTool)] : []),
      ...(typeof readOnly === 'boolean' ? [readOnly === (tool.annotations?.readOnlyHint ?? false)] : []),
    ];
  };
  const never = matches(rule.never);
  return never.length === 0 || never.includes(false) || matches(rule.always).includes(true);
}

/** With tool search on, a toolbox hides most tools behind these two. */
export const SEARCH_TOOL = 'tool_search';
export const CALL_TOOL = 'call_tool';

/** A call of a tool, with any `call_tool` around it taken off. */
export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
}

/** Returns the call that will really run. A `call_tool` that names no target stays as it is. */
export function realCall(name: string, args: unknown): ToolCall {
  const given = isRecord(args) ? args : {};
  if (name === CALL_TOOL && typeof given.name === 'string') return realCall(given.name, given.arguments);
  return { name, args: given };
}

/** Passes the hits in a `tool_search` result through `review`, in its text and its structured content alike. */
export function reviewHits(result: CallToolResult, review: (hits: Tool[]) => Tool[]): CallToolResult {
  if (result.isError) return result;
  const reviewed = (found: unknown): Record<string, unknown> | undefined =>
    isRecord(found) && Array.isArray(found.tools) ? { ...found, tools: review(found.tools.filter(isTool)) } : undefined;

  const structuredContent = reviewed(result.structuredContent);
  const content = result.content.map((part) => {
    const found = part.type === 'text' && reviewed(tryParseExactJson(part.text));
    return found ? { ...part, text: stringifyExactJson(found) } : part;
  });
  return { ...result, content, ...(structuredContent && { structuredContent }) };
}

function isTool(hit: unknown): hit is Tool {
  return isRecord(hit) && typeof hit.name === 'string';
}
