import { type FunctionTool, ModelBehaviorError, type ToolOutputImage, type ToolOutputText, tool } from '@openai/agents';
import { type CallResult, isAllText, joinText, toParts } from './content.ts';
import { type AdapterOptions, checkAdapterOptions, runTool, type ToolArgs, type ToolEntry } from './run-tool.ts';

export type { AdapterOptions, ToolEntry } from './run-tool.ts';

/**
 * Returns the entries of a `tools()` as the `tools` of an `Agent` of the OpenAI Agents SDK. When a login is needed, `run`
 * rejects with the SDK's `ToolCallError`, in which `findHopwiseError` finds the `LOGIN_REQUIRED`.
 *
 * @example
 * const agent = new Agent({ name: 'Assistant', tools: toOpenAiAgentsTools(await client.tools()) });
 */
export function toOpenAiAgentsTools<Entry extends ToolEntry>(
  tools: readonly Entry[],
  options: AdapterOptions<Entry> = {},
): FunctionTool[] {
  checkAdapterOptions(options);
  return tools.map((entry) => toFunctionTool(entry, options));
}

function toFunctionTool<Entry extends ToolEntry>(entry: Entry, options: AdapterOptions<Entry>): FunctionTool {
  const { name, description, inputSchema } = entry;
  const { needsApproval } = options;
  const functionTool = tool({
    name,
    description,
    // Strict mode would make every optional argument required. The types know only a few kinds of schema.
    strict: false,
    parameters: inputSchema as never,
    needsApproval: needsApproval && (async (_, args) => needsApproval(entry, args as ToolArgs)),
    async execute(args, context, details) {
      const callId = details?.toolCall?.callId ?? '';
      const call = { signal: details?.signal, approved: context?.isToolApproved({ toolName: name, callId }) === true };
      const outcome = await runTool(entry, args as ToolArgs, call, options);
      if ('needsUser' in outcome) throw outcome.needsUser;
      return toOutput(outcome.result);
    },
    // The default hides every error from the application, and tells the model to try again.
    errorFunction(_, error) {
      if (error instanceof ModelBehaviorError) return 'The tool did not run, since its arguments were not valid JSON.';
      throw error;
    },
  });
  // `tool()` turns each `-` into `_`, which could give two tools one name. The API accepts both.
  return Object.assign(functionTool as FunctionTool, { name });
}

function toOutput(result: CallResult): string | (ToolOutputText | ToolOutputImage)[] {
  const parts = toParts(result);
  // The SDK has no flag for a failure.
  if (result.isError) return `Error: ${joinText(parts)}`;
  if (isAllText(parts)) return joinText(parts);
  return parts.map((part) =>
    part.type === 'text' ? part : { type: 'image', image: { data: part.data, mediaType: part.mimeType } },
  );
}
