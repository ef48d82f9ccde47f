import { toServerArguments } from '@hopwise/connection/internal';
import type { Consent, ErrorCode, HopwiseError } from '@hopwise/core';
import { checkOptions, isRecord, stringifyExactJson, unlessThrown } from '@hopwise/core/internal';
import { ToolMessage } from '@langchain/core/messages';
import { DynamicStructuredTool, type StructuredToolInterface, type ToolRunnableConfig } from '@langchain/core/tools';
import { GraphInterrupt, interrupt, task } from '@langchain/langgraph';
import { type CheckpointRecord, checkpointRecord } from './checkpoint-record.ts';
import { type CallResult, errorResult, isAllText, joinText, toParts, toStorable } from './content.ts';
import { hashKey } from './run-once.ts';
import { ADAPTER_RULES, type AdapterOptions, mustAsk, runTool, type ToolArgs, type ToolEntry } from './run-tool.ts';

export type { AdapterOptions, ToolEntry } from './run-tool.ts';

/** The `type` of each object with an `lc` field that LangGraph's serializer takes for one of its own. */
const REVIVED_TYPES = new Set<unknown>(['constructor', 'undefined', 'delta_snapshot']);

/** The interrupt that asks for approval, in the form of LangChain's own. Resume with an {@link ApprovalDecision}. */
export interface ApprovalInterrupt {
  type: 'tool_approval';
  tool_call_id: string | undefined;
  name: string;
  args: ToolArgs;
  description: string;
}

/** The answer to an {@link ApprovalInterrupt}. Anything but `approve` rejects the call. */
export type ApprovalDecision = { type: 'approve' } | { type: 'reject'; message?: string };

/** The interrupt that asks for a login, or a consent. Once it is given, invoke the graph with `null`. */
export interface LoginInterrupt {
  type: 'login_required';
  code: ErrorCode;
  message: string;
  /** The server's name, if the tool is a pool's. */
  server?: string;
  scopes?: readonly string[];
  consents?: readonly Consent[];
}

/**
 * The interrupt of a tool that has asked a question. Resume with the JSON text of what the client's `resume(handle)`
 * returns. LangGraph stores that value before any tool sees it, and in an object it would revive a server's data.
 */
export interface InputInterrupt extends Pick<HopwiseError, 'code' | 'message' | 'server' | 'handle' | 'questions'> {
  type: 'input_required';
}

/**
 * Returns the entries of a `tools()` as the `tools` of a LangChain agent or a LangGraph `ToolNode`. A tool's message
 * has the MCP result as its `artifact`. A call that needs the user interrupts the graph, since that is the one way past
 * a node that reports every error to the model. Outside a graph, a needed login rejects with `LOGIN_REQUIRED`. Under a
 * checkpointer, a `bigint` in the `artifact` becomes a string, a serialized LangChain object becomes its JSON text,
 * and a call that cannot be recorded there is not sent. `ToolNode` itself skips a call id that its thread has seen.
 *
 * @example
 * const agent = createAgent({ model, tools: toLangChainTools(await client.tools()), checkpointer });
 */
export function toLangChainTools<Entry extends ToolEntry>(
  tools: readonly Entry[],
  options: AdapterOptions<Entry> = {},
): StructuredToolInterface[] {
  checkOptions(options, ADAPTER_RULES);
  return tools.map((entry) => toLangChainTool(entry, options));
}

function toLangChainTool<Entry extends ToolEntry>(
  entry: Entry,
  options: AdapterOptions<Entry>,
): StructuredToolInterface {
  const { name, description, inputSchema } = entry;
  const tool = new DynamicStructuredTool({
    name,
    description,
    schema: inputSchema,
    async func(args, _, config: ToolRunnableConfig = {}) {
      const id = config.toolCall?.id;
      const record = checkpointRecord(name, args as ToolArgs, config);
      const call = (): Promise<CallResult> => approveAndRun(entry, args as ToolArgs, config, record, options);
      // A task gives each call interrupts of its own. Its id depends on the order of the calls, so it is no record.
      // With the arguments in its name, another call in its place gets neither its approval nor its result.
      const taskName = `${name}_${hashKey(id, stringifyExactJson(args))}`;
      const result = await (isInGraph(config) ? task(taskName, call)() : call());
      return toOutput(result, name, id, options.maxResultChars);
    },
  });
  // LangChain's validator rejects arguments that servers take, such as a time with no zone, and cannot be turned off.
  const unchecked: typeof tool = Object.create(tool, { schema: { value: { type: 'object' } } });
  return Object.assign(tool, { call: tool.call.bind(unchecked) });
}

async function approveAndRun<Entry extends ToolEntry>(
  entry: Entry,
  modelArgs: ToolArgs,
  config: ToolRunnableConfig,
  record: CheckpointRecord | undefined,
  options: AdapterOptions<Entry>,
): Promise<CallResult> {
  const { name, description } = entry;
  const toolCallId = config.toolCall?.id;
  const args = toServerArguments(entry, modelArgs);
  const ask = (): Promise<boolean> => mustAsk(entry, modelArgs, options);
  // A task keeps its result. If the hook were asked again on resuming and said no, a rejection would go unread.
  const approved = await (options.needsApproval && isInGraph(config) ? task('needs_approval', ask)() : ask());
  if (approved) {
    // Nobody is asked again about a call that was sent. A paused one goes on, since answers are matched by their order.
    const kept = await record?.read();
    if (kept && !kept.needsUser) return toCheckpointed(kept.result);
    const request = { type: 'tool_approval', tool_call_id: toolCallId, name, args, description } as const;
    const decision = interrupt<ApprovalInterrupt, ApprovalDecision | undefined>(request);
    if (decision?.type !== 'approve') return errorResult(decision?.message ?? 'The user rejected this call.');
  }
  const call = { toolCallId, signal: config.signal, approved, record };
  const { result, needsUser } = await runTool(entry, modelArgs, call, options);
  if (!needsUser) return record ? toCheckpointed(result) : result;
  if (!isInGraph(config)) throw needsUser;

  const value = toInterrupt(needsUser);
  // Not through `interrupt()`, which without a checkpointer throws an error that would go to the model.
  if (value.type === 'login_required' || !record) throw new GraphInterrupt([{ value }]);
  const answer = interrupt<InputInterrupt, CallResult | string | undefined>(value);
  const resumed: CallResult | undefined = typeof answer === 'string' ? unlessThrown(() => JSON.parse(answer)) : answer;
  if (!Array.isArray(resumed?.content)) return errorResult('The user did not answer the question of this tool.');
  return toCheckpointed(resumed);
}

/** Turns each object that LangGraph would revive into its JSON text. Reviving a server's data can ruin the thread. */
function toCheckpointed(result: CallResult): CallResult {
  // The result itself must stay an object, and MCP gives it no `lc`.
  const storable = toStorable({ ...result, lc: undefined });
  const isRevived = (value: unknown): boolean =>
    isRecord(value) && typeof value.lc === 'number' && REVIVED_TYPES.has(value.type);
  return JSON.parse(JSON.stringify(storable, (_, value) => (isRevived(value) ? JSON.stringify(value) : value)));
}

function isInGraph({ metadata }: ToolRunnableConfig): boolean {
  return metadata?.langgraph_node !== undefined;
}

/** Plain data, since a checkpointer stores it. */
function toInterrupt(error: HopwiseError): LoginInterrupt | InputInterrupt {
  const { code, message, server, scopes, consents, handle, questions } = error;
  if (code === 'INPUT_REQUIRED') return { type: 'input_required', code, message, server, handle, questions };
  return { type: 'login_required', code, message, server, scopes, consents };
}

type ToolOutput = ToolMessage | ToolMessage['content'];

/** A tool that is invoked with bare arguments, and so with no call to answer, returns bare content. */
function toOutput(result: CallResult, name: string, id: string | undefined, maxChars?: number): ToolOutput {
  const parts = toParts(result, maxChars);
  const content = isAllText(parts) ? joinText(parts) : parts;
  if (id === undefined) return content;
  const status = result.isError ? 'error' : 'success';
  const body = typeof content === 'string' ? { content } : { contentBlocks: content };
  return new ToolMessage({ ...body, name, tool_call_id: id, status, artifact: result });
}
