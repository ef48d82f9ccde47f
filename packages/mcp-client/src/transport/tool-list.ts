// A host on the SDK rejects a whole list if one tool fails the SDK's schema, or has an output schema that Ajv cannot
// compile. Such a tool is adjusted here. Every other one passes as it came.
import { isRecord, stringifyExactJson } from '@hopwise/core/internal';
import { type ListToolsResult, type Tool, ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import type { jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation';

/** Gives a list that a strict host accepts, with every tool still on it. */
export async function toStrictToolList(list: ListToolsResult): Promise<ListToolsResult> {
  const tools = list.tools.map(toStrictTool);
  if (!tools.some(({ outputSchema }) => outputSchema)) return { ...list, tools };

  // Loaded late, and made anew for each list, since Ajv keeps all that it has compiled.
  const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/sdk/validation/ajv');
  const validator = new AjvJsonSchemaValidator();
  return { ...list, tools: tools.map((tool) => (canCompile(tool, validator) ? tool : omit(tool, ['outputSchema']))) };
}

/** A tool needs only its name and input schema, so any other field that fails is left out. */
function toStrictTool(tool: Tool): Tool {
  const failed = ToolSchema.safeParse(tool).error?.issues.map(({ path }) => path[0]);
  if (!failed) return tool;
  const inputSchema = failed.includes('inputSchema') ? toStrictInputSchema(tool.inputSchema) : tool.inputSchema;
  return { ...omit(tool, failed), inputSchema };
}

function toStrictInputSchema({ properties, required, ...keywords }: Tool['inputSchema']): Tool['inputSchema'] {
  const fields = Object.entries<unknown>(isRecord(properties) ? properties : {});
  return {
    ...keywords,
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, schema]) => [name, toSchemaObject(schema)])),
    ...(Array.isArray(required) && { required: required.filter((name) => typeof name === 'string') }),
  };
}

/** https://json-schema.org/draft/2020-12/json-schema-core#name-boolean-json-schemas */
function toSchemaObject(schema: unknown): object {
  if (isRecord(schema)) return schema;
  return schema === false ? { not: {} } : {};
}

function canCompile({ outputSchema }: Tool, validator: jsonSchemaValidator): boolean {
  if (!outputSchema) return true;
  // The copy has no `bigint`, which Ajv rejects, and no `format`, since Ajv prints a warning for an unknown one.
  const copy: object = JSON.parse(stringifyExactJson(outputSchema), (key, value: unknown) =>
    key === 'format' && typeof value === 'string' ? undefined : value,
  );
  try {
    validator.getValidator(copy);
    return true;
  } catch {
    return false;
  }
}

function omit(tool: Tool, fields: unknown[]): Tool {
  return Object.fromEntries(Object.entries(tool).filter(([field]) => !fields.includes(field))) as Tool;
}
