import { isRecord } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { CallOptions, CallToolOptions, OutputSchema, ToolArguments, ToolResult } from '../call-options.ts';
import type { McpConnection } from '../mcp-connection.ts';
import type { Settings } from '../settings.ts';
import { legalNames, legalPrefix, toModelSchema } from './input-schema.ts';
import { toPlainJson } from './json-schema.ts';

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
  /** One object schema in JSON Schema 2020-12, with the properties and names that model APIs require. */
  inputSchema: Tool['inputSchema'];
  /** The server's name for each argument that has another in `inputSchema`. Absent if none has. */
  renamed?: ReadonlyMap<string, string>;
  /** The server's own definition: its name, title, annotations, schemas and `_meta`. */
  tool: Tool;
  /** Calls the tool, with its name and its arguments' names as the server knows them. */
  execute<Schema extends OutputSchema | undefined = undefined>(
    this: void,
    args?: ToolArguments,
    options?: Options & { outputSchema?: Schema },
  ): Promise<ToolResult<Schema>>;
}

export function toExecutableTools(
  tools: readonly Tool[],
  prefix: string | undefined,
  connection: Pick<McpConnection, 'callTool'>,
  emit: Settings['emit'],
): ExecutableTool[] {
  const start = prefix ? legalPrefix(prefix) : '';
  const distinct = [...new Map(tools.filter(isForModels).map((tool) => [tool.name, tool])).values()];
  const names = legalNames(distinct.map(({ name }) => start + name));

  function toEntry(tool: Tool): ExecutableTool {
    const { inputSchema, renamed } = toModelSchema(tool.inputSchema);
    const description = [tool.description, tool.title].find((text) => text && typeof text === 'string') ?? tool.name;
    return {
      name: names.get(start + tool.name) as string,
      description: toPlainJson(description) as string,
      inputSchema,
      ...(renamed.size > 0 && { renamed }),
      tool,
      execute: (args, options) => connection.callTool(tool.name, toServerArguments({ renamed }, args), options),
    };
  }

  return distinct.flatMap((tool) => {
    try {
      return toEntry(tool);
    } catch (error) {
      const reason = `Its input schema ${quoteServerText((error as Error).message, [])}.`;
      emit({ type: 'tool-left-out', tool: tool.name, reason });
      return [];
    }
  });
}

/** Returns a model's arguments under the server's names. Those that have such a name already keep it. */
export function toServerArguments(
  { renamed }: Pick<ExecutableTool, 'renamed'>,
  args: ToolArguments = {},
): ToolArguments {
  if (!renamed?.size || !isRecord(args)) return args;
  return Object.fromEntries(Object.entries(args).map(([name, value]) => [renamed.get(name) ?? name, value]));
}

/** An MCP App can have tools that only its own interface may call: https://modelcontextprotocol.io/extensions/apps */
function isForModels({ _meta }: Tool): boolean {
  const visibility = isRecord(_meta?.ui) && _meta.ui.visibility;
  return !Array.isArray(visibility) || visibility.includes('model');
}
