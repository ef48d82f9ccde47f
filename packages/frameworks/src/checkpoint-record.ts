import { parseExactJson, stringifyExactJson } from '@hopwise/core/internal';
import type { ToolRunnableConfig } from '@langchain/core/tools';
import { type BaseCheckpointSaver, emptyCheckpoint, type LangGraphRunnableConfig } from '@langchain/langgraph';
import { alreadySent, type CallRecord, hashKey, type Outcome } from './run-once.ts';
import type { ToolArgs } from './run-tool.ts';

export type CheckpointRecord = CallRecord & { read(): Promise<Outcome | undefined> };

/** For each pass through a node, how often it has made each call. A loop in one node can meet an id again. */
const counts = new WeakMap<object, Map<string, number>>();

/**
 * Keeps a call's record in the graph's checkpointer, if there is one. It has a namespace of its own, as a subgraph has,
 * and so is deleted with its thread. A node's task id is the same on resuming, and differs for each step.
 */
export function checkpointRecord(
  name: string,
  args: ToolArgs,
  { configurable = {}, executionInfo, toolCall }: ToolRunnableConfig & LangGraphRunnableConfig,
): CheckpointRecord | undefined {
  const { thread_id, __pregel_task_id: taskId, __pregel_scratchpad: scratchpad } = configurable;
  const saver: BaseCheckpointSaver | undefined = configurable.__pregel_checkpointer;
  if (!saver || thread_id === undefined) return undefined;

  // A node's retry gets a new `executionInfo`, but a tool that is called inside another runnable sees none.
  const pass: object = executionInfo ?? scratchpad;
  const call = hashKey(name, toolCall?.id ?? stringifyExactJson(args));
  const seen = counts.get(pass) ?? new Map<string, number>();
  counts.set(pass, seen.set(call, (seen.get(call) ?? 0) + 1));
  const key = hashKey(thread_id, taskId, call, seen.get(call));
  const address = { configurable: { thread_id, checkpoint_ns: `hopwise:${key}` } };

  const read = async (): Promise<Outcome | undefined> => {
    const text = (await saver.get(address))?.channel_values.outcome;
    return typeof text === 'string' ? ((parseExactJson(text) as Outcome | null) ?? undefined) : undefined;
  };
  const settle = async (outcome: Outcome | undefined): Promise<unknown> => {
    const { code, message, server, handle, questions } = outcome?.needsUser ?? {};
    const needsUser = code && { code, message, server, handle, questions };
    // As text, since LangGraph's serializer would make objects of a server's data that looks like its own.
    const channel_values = { outcome: stringifyExactJson(outcome && { ...outcome, needsUser }) };
    const empty = emptyCheckpoint();
    const checkpoint = { ...empty, channel_values, channel_versions: { outcome: empty.id } };
    return saver.put(address, checkpoint, { source: 'update', step: -1, parents: {} }, checkpoint.channel_versions);
  };
  return { key, read, settle, claim: async () => (await read()) ?? settle(alreadySent()).then(() => undefined) };
}
