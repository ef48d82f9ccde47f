import { createHash } from 'node:crypto';
import { isRecord, propertiesOf, stringifyExactJson } from '@hopwise/core/internal';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import type { CallOptions, CallToolOptions, OutputSchema } from '../call-options.ts';
import type { Params } from '../protocol.ts';

/** Options of `tools()`. The call options apply to the listing. */
export interface ToolsOptions extends CallOptions {
  /** Goes before each name, to tell servers apart. An underscore joins the two, unless it ends in `_` or `-`. */
  prefix?: string;
}

/** A tool, ready to hand to a model. */
export interface ExecutableTool<Options = CallToolOptions<OutputSchema | undefined>> {
  /** Unique in its list: at most 64 letters, digits, `_` and `-`, the first a letter or `_`. */
  name: string;
  /** The tool's description, or else its title, or else its name. */
  description: string;
  /** One object schema that has `properties`, as model APIs require. */
  inputSchema: Tool['inputSchema'];
  /** The server's own definition: its name, title, annotations, schemas and `_meta`. */
  tool: Tool;
  /** Calls the tool under the name that the server knows. */
  execute(this: void, args?: Params, options?: Options): Promise<CallToolResult>;
}

const MAX_NAME_LENGTH = 64;
const ILLEGAL_IN_NAME = /[^\w-]/g;

export function toExecutableTools<Options>(
  tools: readonly Tool[],
  prefix: string | undefined,
  callTool: (name: string, args?: Params, options?: Options) => Promise<CallToolResult>,
): ExecutableTool<Options>[] {
  const start = prefix ? legalPrefix(prefix) : '';
  const distinct = [...new Map(tools.filter(isForModels).map((tool) => [tool.name, tool])).values()];
  const uses = new Map<string, number>();
  for (const { name } of distinct) {
    const legal = legalName(start + name);
    uses.set(legal, (uses.get(legal) ?? 0) + 1);
  }

  return distinct.map((tool) => {
    const { name, title, description, inputSchema } = tool;
    const legal = legalName(start + name);
    // Of several that come to one name, the tool whose own name needed no change keeps it.
    const isFree = uses.get(legal) === 1 || legal === start + name;
    return {
      name: isFree && legal.length <= MAX_NAME_LENGTH ? legal : withHash(legal, start + name),
      description: description || title || name,
      inputSchema: toObjectSchema(inputSchema),
      tool,
      execute: (args, options) => callTool(name, args, options),
    };
  });
}

/** An MCP App can have tools that only its own interface may call: https://modelcontextprotocol.io/extensions/apps */
function isForModels({ _meta }: Tool): boolean {
  const visibility = isRecord(_meta?.ui) && _meta.ui.visibility;
  return !Array.isArray(visibility) || visibility.includes('model');
}

/** Different prefixes, such as `a.b` and `a b`, can be replaced by the same text. A hash keeps them apart. */
function legalPrefix(prefix: string): string {
  const legal = legalName(prefix);
  return legal === prefix ? prefix.replace(/[^_-]$/, '$&_') : `${legal}_${hash(prefix).slice(0, 6)}_`;
}

function legalName(name: string): string {
  return name.replace(ILLEGAL_IN_NAME, '_').replace(/^(?![a-z_])/i, '_');
}

/** A hash and not a counter, so that a name means the same tool whatever the order of the list. */
function withHash(legal: string, original: string): string {
  const suffix = `_${hash(original).slice(0, 8)}`;
  return legal.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}

function hash(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/**
 * Returns the one object schema that model APIs require: they reject `anyOf`, `oneOf` and `allOf` at the top, and some
 * reject a schema with no `properties`. It has every branch's properties, and the server still checks the arguments.
 */
function toObjectSchema(root: Tool['inputSchema']): Tool['inputSchema'] {
  const { anyOf, oneOf, allOf, $ref, ...rest } = root;
  if (!(anyOf ?? oneOf ?? allOf ?? $ref)) return { properties: {}, ...root, type: 'object' };

  const { schemas, required } = propertiesOf(root);
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(Array.from(schemas, ([name, each]) => [name, toOneSchema(each)])),
    required: [...required] as string[],
  };
}

function toOneSchema(schemas: unknown[]): object {
  const distinct = [...new Map(schemas.map((schema) => [stringifyExactJson(schema), schema])).values()];
  return distinct.length === 1 ? (distinct[0] as object) : { anyOf: distinct };
}
