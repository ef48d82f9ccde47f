import { HopwiseError } from '@hopwise/core';
import type { Result, Tool } from '@modelcontextprotocol/sdk/types.js';

/** Which of a server's tools may be listed and called. Both lists hold the server's own names. */
export interface ToolLists {
  /** The only tools that are listed and can be called. Default: all. */
  allowedTools?: readonly string[];
  /** Tools that are not listed and cannot be called, even if `allowedTools` has them. */
  excludedTools?: readonly string[];
}

/** Returns the option that forbids a tool, if one does. A server may turn a name that is no string into any tool's. */
export function listThatForbids({ allowedTools, excludedTools }: ToolLists, name: unknown): string | undefined {
  if (excludedTools && (typeof name !== 'string' || excludedTools.includes(name))) return 'excludedTools';
  return allowedTools && !allowedTools.includes(name as string) ? 'allowedTools' : undefined;
}

/** @throws `TOOL_NOT_ALLOWED` */
export function checkToolAllowed(lists: ToolLists, name: unknown): void {
  const option = listThatForbids(lists, name);
  if (!option) return;
  const problem = `The tool ${JSON.stringify(String(name))} did not run, since it is not allowed.`;
  const advice = `To allow it, ${option === 'allowedTools' ? 'add it to' : 'remove it from'} "${option}".`;
  throw new HopwiseError('TOOL_NOT_ALLOWED', problem, { advice, option });
}

/** Returns a page of `tools/list` without the tools that the lists forbid. */
export function withAllowedTools(lists: ToolLists, page: Result): Result {
  return { ...page, tools: (page.tools as Tool[]).filter(({ name }) => !listThatForbids(lists, name)) };
}
