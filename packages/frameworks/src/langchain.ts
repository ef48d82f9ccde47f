import type { Consent, ErrorCode, HopwiseError } from '@hopwise/core';
import { ToolMessage } from '@langchain/core/messages';
import { DynamicStructuredTool, type StructuredToolInterface, type ToolRunnableConfig } from '@langchain/core/tools';
import { GraphInterrupt, interrupt, task } from '@langchain/langgraph';
import { type CallResult, errorResult, isAllText, joinText, toParts } from './content.ts';
import { type AdapterOptions, checkAdapterOptions, runTool, type ToolArgs, type ToolEntry } from './run-tool.ts';

export type { AdapterOptions, ToolEntry } from './run-tool.ts';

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

/** The interrupt that asks for a login, or a Foundry consent. Once it is given, invoke the graph with `null`. */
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
 * Returns the entries of a `tools()` as the `tools` of a LangChain agent or a LangGraph `ToolNode`. A tool's message has
 * the MCP result as its `artifact`. A call that needs approval or a login interrupts the graph, since that is the one
 * way past a node that reports every error to the model. Outside a graph, a needed login rejects with `LOGIN_REQUIRED`.
 *
 * @example
 * const agent = createAgent({ model, tools: toLangChainTools(await client.tools()), checkpointer });
 */
export function toLangChainTools<Entry extends ToolEntry>(
  tools: readonly Entry[],
  options: AdapterOptions<Entry> = {},
): StructuredToolInterface[] {
  checkAdapterOptions(options);
  return tools.map(
    (entry) =>
      new DynamicStructuredTool({
        name: entry.name,
        description: entry.description,
        // LangChain's validator writes into the schema, which a pool shares among calls.
        schema: structuredClone(entry.inputSchema),
        async func(args, _, config: ToolRunnableConfig = {}) {
          const id = config.toolCall?.id;
          const call = (): Promise<CallResult> => approveAndRun(entry, args as ToolArgs, config, options);
          // On resuming, a graph runs the interrupted node again, with all its calls. A finished task is not run again.
          const result = await (isInGraph(config) ? task(`${entry.name}_${id}`, call)() : call());
          return toOutput(result, entry.name, id);
        },
      }),
  );
}

async function approveAndRun<Entry extends ToolEntry>(
  entry: Entry,
  args: ToolArgs,
  config: ToolRunnableConfig,
  options: AdapterOptions<Entry>,
): Promise<CallResult> {
  const { name, description } = entry;
  const needsApproval = Boolean(await options.needsApproval?.(entry, args));
  if (needsApproval) {
    const request = { type: 'tool_approval', tool_call_id: config.toolCall?.id, name, args, description } as const;
    const decision = interrupt<ApprovalInterrupt, ApprovalDecision | undefined>(request);
    if (decision?.type !== 'approve') return errorResult(decision?.message ?? 'The user rejected this call.');
  }
  const outcome = await runTool(entry, args, { signal: config.signal, approved: needsApproval }, options);
  if ('result' in outcome) return outcome.result;
  // Not through `interrupt()`, which without a checkpointer throws an error that would go to the model.
  throw isInGraph(config) ? new GraphInterrupt([{ value: toLoginInterrupt(outcome.needsUser) }]) : outcome.needsUser;
}

function isInGraph({ metadata }: ToolRunnableConfig): boolean {
  return metadata?.langgraph_node !== undefined;
}

/** Plain data, since a checkpointer stores it. */
function toLoginInterrupt({ code, message, server, scopes, consents }: HopwiseError): LoginInterrupt {
  return { type: 'login_required', code, message, server, scopes, consents };
}

/** A tool that is invoked with bare arguments, and so with no call to answer, gives bare content. */
function toOutput(result: CallResult, name: string, id: string | undefined): ToolMessage | ToolMessage['content'] {
  const parts = toParts(result);
  const content = isAllText(parts) ? joinText(parts) : parts;
  if (id === undefined) return content;
  const status = result.isError ? 'error' : 'success';
  const body = typeof content === 'string' ? { content } : { contentBlocks: content };
  return new ToolMessage({ ...body, name, tool_call_id: id, status, artifact: result });
}
