import type { HopwiseError } from '@hopwise/core';
import { checkOptions } from '@hopwise/core/internal';
import type { AgentHooks, FunctionTool, ToolOutputImage, ToolOutputText } from '@openai/agents';
import { ModelBehaviorError, ToolCallError, ToolInputGuardrailTripwireTriggered, tool } from '@openai/agents';
import { type CallResult, errorResult, isAllText, joinText, toParts, toStorable } from './content.ts';
import { DO_NOT_REPEAT, type Outcome } from './run-once.ts';
import { ADAPTER_RULES, type AdapterOptions, mustAsk, runTool, type ToolArgs, type ToolEntry } from './run-tool.ts';

export type { AdapterOptions, ToolEntry } from './run-tool.ts';

/** For each run's context, the results that have yet to become the `customData` of their items, by call id. */
const results = new WeakMap<object, Map<string, CallResult>>();

/**
 * When a tool throws, the SDK cancels its siblings and forgets the whole step, so that a resumed model asks for all of it
 * again. So an error for the application waits here until the step is in the run's state.
 */
const errorsByContext = new WeakMap<object, HopwiseError>();
const watched = new WeakSet<object>();

/**
 * Returns the entries of a `tools()` as the `tools` of an `Agent` of the OpenAI Agents SDK. The item of a tool's output
 * has the MCP result as its `customData`. When the user is needed, as for `LOGIN_REQUIRED`, `run` rejects with the
 * SDK's `ToolCallError`, in which `findHopwiseError` finds our error, and whose `state` resumes the run. A failed
 * call's text begins with `Error:`, and one that an abort cuts short enters the state as one that may have run. The SDK
 * itself skips a call id that its run has seen.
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
    needsApproval: needsApproval && ((_, args) => mustAsk(entry, args as ToolArgs, options)),
    isEnabled: throwIfStopped,
    async execute(args, context, { toolCall, signal } = {}) {
      const callId = toolCall?.callId ?? '';
      const approved = context?.isToolApproved({ toolName: name, callId }) === true;
      const running = runTool(entry, args as ToolArgs, { toolCallId: toolCall?.callId, signal, approved }, options);
      // Outside a run there is no state to keep.
      const isInRun = context && toolCall;
      const { result, needsUser } = await (isInRun ? running.catch(stopped) : running);
      if (isInRun) {
        results.set(context, (results.get(context) ?? new Map()).set(callId, result));
        if (needsUser && !errorsByContext.has(context)) errorsByContext.set(context, needsUser);
      } else if (needsUser) {
        throw needsUser;
      }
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

/** A tool's `isEnabled`, which the SDK asks before each request to the model. */
function throwIfStopped({ runContext, agent }: { runContext: object; agent: object }): true {
  throwWaitingError(runContext);
  watch(agent as AgentHooks);
  return true;
}

/** A step can also end the run, or hand it to an agent that has none of our tools. */
function watch(agent: AgentHooks): void {
  if (watched.has(agent)) return;
  watched.add(agent);
  agent.on('agent_start', throwWaitingError);
  agent.on('agent_end', throwWaitingError);
  agent.on('agent_handoff', (_, next) => watch(next as AgentHooks));
}

function throwWaitingError(runContext: object): void {
  const cause = errorsByContext.get(runContext);
  if (!cause) return;
  errorsByContext.delete(runContext);
  // Between steps, the SDK gives the run's state only to a tripwire that is inside a `ToolCallError`.
  const tripwire = new ToolInputGuardrailTripwireTriggered(cause.message, undefined as never);
  const error = Object.assign(new ToolCallError(cause.message, tripwire), { cause });
  throw Object.defineProperty(error, 'state', { get: () => tripwire.state, set() {} });
}
