// The host speaks a revision up to 2025-11-25, and the server may speak 2026-07-28. These are the messages that differ
// in a way that the host would notice: https://modelcontextprotocol.io/specification/2026-07-28/changelog
import type { ServerInfo } from '@hopwise/connection';
import { type Keywords, toDraft2020, toSchemaObject } from '@hopwise/connection/internal';
import {
  asArray,
  isRecord,
  isWorkerd,
  type LargeIntegers,
  stringifyExactJson,
  unlessThrown,
} from '@hopwise/core/internal';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import type { jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation';

export function toInitializeResult(server: ServerInfo, asked: unknown): mcp.InitializeResult {
  const { serverInfo, capabilities, instructions, protocol } = server;
  // The tasks of 2026-07-28 have other methods. The connection runs them, and the host gets the final result.
  const { tasks: _, ...withoutTasks } = capabilities;
  return {
    // The host gets the revision that it asked for, if we know it, whichever one the server speaks.
    protocolVersion: mcp.SUPPORTED_PROTOCOL_VERSIONS.find((known) => known === asked) ?? mcp.LATEST_PROTOCOL_VERSION,
    serverInfo: { name: 'unknown', version: 'unknown', ...serverInfo },
    capabilities: protocol === '2026-07-28' ? withoutTasks : capabilities,
    ...(instructions !== undefined && { instructions }),
  };
}

/** Revision 2026-07-28 removed the `elicitationId` that a URL elicitation needed before. */
export function withElicitationId(request: mcp.Request): mcp.Request {
  const { method, params } = request;
  if (method !== 'elicitation/create' || params?.mode !== 'url' || params.elicitationId) return request;
  return { method, params: { ...params, elicitationId: crypto.randomUUID() } };
}

/** Before 2026-07-28, `structuredContent` had to be an object. Any other value goes to the host as text. */
export function withObjectOutput(result: mcp.CallToolResult): mcp.CallToolResult {
  const { structuredContent, ...rest } = result;
  if (structuredContent === undefined || isRecord(structuredContent)) return result;
  const text = stringifyExactJson(structuredContent);
  const hasText = result.content.some((block) => block.type === 'text' && block.text === text);
  return { ...rest, content: hasText ? result.content : [...result.content, { type: 'text', text }] };
}

// A host on the SDK rejects a whole list if one tool fails the SDK's schema, or has an output schema that Ajv cannot
// compile. Such a tool is adjusted here, and so is one that the host could not call. Any other passes as it came.

/** Returns a list that a strict host accepts, with every tool still on it. */
export async function toStrictToolList(
  list: mcp.ListToolsResult,
  largeIntegers: LargeIntegers = 'string',
): Promise<mcp.ListToolsResult> {
  const tools = list.tools.map((tool) => withPassableOutput(withOptionalTask(toStrictTool(tool)), largeIntegers));
  if (!tools.some(({ outputSchema }) => outputSchema)) return { ...list, tools };
  // Ajv generates code, which workerd forbids. It would log an error for each schema, here or in the host.
  if (isWorkerd()) return { ...list, tools: tools.map((tool) => omit(tool, ['outputSchema'])) };

  // Loaded late, and made anew for each list, since Ajv keeps all that it has compiled.
  const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/sdk/validation/ajv');
  const validator = new AjvJsonSchemaValidator();
  return { ...list, tools: tools.map((tool) => (canCompile(tool, validator) ? tool : omit(tool, ['outputSchema']))) };
}

/** A tool needs only its name and input schema, so any other field that fails is left out. */
function toStrictTool(tool: mcp.Tool): mcp.Tool {
  const failed = mcp.ToolSchema.safeParse(tool).error?.issues.map(({ path }) => path[0]);
  if (!failed) return tool;
  const inputSchema = failed.includes('inputSchema') ? toStrictInputSchema(tool.inputSchema) : tool.inputSchema;
  return { ...omit(tool, failed), inputSchema };
}

function toStrictInputSchema({ properties, required, ...keywords }: mcp.Tool['inputSchema']): mcp.Tool['inputSchema'] {
  const fields = Object.entries<unknown>(isRecord(properties) ? properties : {});
  return {
    ...keywords,
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, schema]) => [name, toSchemaObject(schema)])),
    ...(Array.isArray(required) && { required: required.filter((name) => typeof name === 'string') }),
  };
}

/** SDK 1.x refuses an ordinary call to a tool that requires a task, but the connection would run that task for it. */
function withOptionalTask(tool: mcp.Tool): mcp.Tool {
  if (tool.execution?.taskSupport !== 'required') return tool;
  return { ...tool, execution: { ...tool.execution, taskSupport: 'optional' } };
}

/** The host checks each result against the output schema, so that must allow a right result as the host gets it. */
function withPassableOutput(tool: mcp.Tool, largeIntegers: LargeIntegers): mcp.Tool {
  let isChanged = false;
  function adjust(keywords: Keywords): Keywords {
    const { type, minimum, maximum, prefixItems, items } = keywords;
    const types = [type].flat();
    // SDK 1.x reads every schema as draft 7, where `items` also covers the items of a tuple.
    const isTuple = prefixItems !== undefined && items !== undefined;
    const isUnbounded = !isSafeBound(minimum) || !isSafeBound(maximum);
    const isNumeric = types.includes('integer') || types.includes('number');
    const canBeDigits = largeIntegers === 'string' && isNumeric && isUnbounded && !keywords.enum;
    if (isTuple) delete keywords.items;
    if (isTuple && items === false) keywords.maxItems ??= asArray(prefixItems).length;
    if (canBeDigits && !types.includes('string'))
      Object.assign(keywords, { type: [...types, 'string'], pattern: '^-?\\d{16,}$' });
    // Two branches of a `oneOf` could now both allow the digits.
    if (keywords.oneOf) keywords.anyOf = keywords.oneOf;
    delete keywords.oneOf;
    isChanged ||= isTuple || canBeDigits;
    return keywords;
  }
  const outputSchema = unlessThrown(() => tool.outputSchema && toDraft2020(tool.outputSchema, { adjust }));
  return outputSchema && isChanged ? ({ ...tool, outputSchema } as mcp.Tool) : tool;
}

function isSafeBound(bound: unknown): boolean {
  return typeof bound === 'number' && Math.abs(bound) <= Number.MAX_SAFE_INTEGER;
}

function canCompile({ outputSchema }: mcp.Tool, validator: jsonSchemaValidator): boolean {
  if (!outputSchema) return true;
  // The copy has no `bigint`, which Ajv rejects, and no `format`, since Ajv prints a warning for an unknown one.
  const copy: object = JSON.parse(stringifyExactJson(outputSchema), (key, value: unknown) =>
    key === 'format' && typeof value === 'string' ? undefined : value,
  );
  return unlessThrown(() => validator.getValidator(copy)) !== undefined;
}

function omit(tool: mcp.Tool, fields: unknown[]): mcp.Tool {
  return Object.fromEntries(Object.entries(tool).filter(([field]) => !fields.includes(field))) as mcp.Tool;
}
