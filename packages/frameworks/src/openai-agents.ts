import { toServerArguments } from '@hopwise/connection/internal';
import { checkOptions } from '@hopwise/core/internal';
import { type FunctionTool, ModelBehaviorError, type ToolOutputImage, type ToolOutputText, tool } from '@openai/agents';
import { type CallResult, errorResult, isAllText, joinText, toParts, toStorable } from './content.ts';
import { DO_NOT_REPEAT, type Outcome } from './run-once.ts';
import { ADAPTER_RULES, type AdapterOptions, runTool, type ToolArgs, type ToolEntry } from './run-tool.ts';
import { stopAfterStep, throwIfStopped } from './stop-run.ts';

export type { AdapterOptions, ToolEntry } from './run-tool.ts';

/** For each run's context, the results that have yet to become the `customData` of their items, by call id. */
const results = new WeakMap<object, Map<string, CallResult>>();

/**
 * Returns the entries of a `tools()` as the `tools` of an `Agent` of the OpenAI Agents SDK. The item of a tool's output
 * has the MCP result as its `customData`. When the user is needed, as for `LOGIN_REQUIRED`, `run` rejects with the SDK's
 * `ToolCallError`, in which `findHopwiseError` finds our error, and whose `state` resumes the run.
 *
 * @example
 * const agent = new Agent({ name: 'Assistant', tools: toOpenAiAgentsTools(await client.tools()) });
 */
export function toOpenAiAgentsTools<Entry extends ToolEntry>(
  tools: readonly Entry[],
  options: AdapterOptions<Entry> = {},
): FunctionTool[] {
  checkOptions(options, ADAPTER_RULES);
  return tools.map((entry) => toFunctionTool(entry, options));
}

function toFunctionTool<Entry extends ToolEntry>(entry: Entry, options: AdapterOptions<Entry>): FunctionTool {
  const { name, description, inputSchema } = entry;
  const { needsApproval, maxResultChars } = options;
  const functionTool = tool({
    name,
    description,
    // Strict mode would make every optional argument required. The types know only a few kinds of schema.
    strict: false,
    parameters: inputSchema as never,
    needsApproval:
      needsApproval && (async (_, args) => needsApproval(entry, toServerArguments(entry, args as ToolArgs))),
    isEnabled: throwIfStopped,
    async execute(args, context, { toolCall, signal } = {}) {
      const callId = toolCall?.callId ?? '';
      const approved = context?.isToolApproved({ toolName: name, callId }) === true;
      const running = runTool(entry, args as ToolArgs, { toolCallId: toolCall?.callId, signal, approved }, options);
      // Outside a run there is no state to keep.
      const isInRun = context && toolCall;
      const { result, needsUser } = await (isInRun ? running.catch(stopped) : running);
      if (needsUser && !isInRun) throw needsUser;
      if (needsUser && isInRun) stopAfterStep(context, needsUser);
      if (isInRun) results.set(context, (results.get(context) ?? new Map()).set(callId, result));
      return toOutput(result, maxResultChars);
    },
    customDataExtractor({ runContext, toolCall: { callId } }) {
      const result = results.get(runContext)?.get(callId);
      results.get(runContext)?.delete(callId);
      return result && toStorable(result);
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

/** For an abort the SDK would put "aborted" in the run's state, and a resumed model would take that for "not run". */
function stopped(): Outcome {
  return { result: errorResult(`The run was stopped during this call. ${DO_NOT_REPEAT}`) };
}

function toOutput(result: CallResult, maxChars?: number): string | (ToolOutputText | ToolOutputImage)[] {
  const parts = toParts(result, maxChars);
  // The SDK has no flag for a failure.
  if (result.isError) return `Error: ${joinText(parts)}`;
  if (isAllText(parts)) return joinText(parts);
  return parts.map((part) =>
    part.type === 'text' ? part : { type: 'image', image: { data: part.data, mediaType: part.mimeType } },
  );
}
