import { stringifyExactJson } from '@hopwise/core/internal';
import type { ToolRunnableConfig } from '@langchain/core/tools';
import { type BaseCheckpointSaver, emptyCheckpoint } from '@langchain/langgraph';
import { errorResult, toStorable } from './content.ts';
import { alreadySent, type CallRecord, hashKey, type Outcome } from './run-once.ts';
import type { ToolArgs } from './run-tool.ts';

export type CheckpointRecord = CallRecord & { read(): Promise<Outcome | undefined> };

/** What LangGraph keeps for one task while it runs. */
type Scratchpad = { interruptCounter: number };

const OTHER_ARGUMENTS =
  'This call was not sent, since one with the same id and other arguments was. Check the effect of that one first.';

const countsByTask = new WeakMap<Scratchpad, Map<string, number>>();

/**
 * Keeps a call's record in the graph's checkpointer, if there is one. It has a namespace of its own, as a subgraph has,
 * and so is deleted with its thread. A node's task id is the same on resuming, and differs for each step.
 */
export function checkpointRecord(
  name: string,
  args: ToolArgs,
  { configurable = {}, toolCall }: ToolRunnableConfig,
): CheckpointRecord | undefined {
  const { thread_id, __pregel_task_id: taskId, __pregel_scratchpad: scratchpad } = configurable;
  const saver: BaseCheckpointSaver | undefined = configurable.__pregel_checkpointer;
  if (!saver || thread_id === undefined) return undefined;

  const argsHash = hashKey(stringifyExactJson(args));
  const call = hashKey(name, toolCall?.id ?? argsHash);
  // A loop in one node can meet an id again.
  const counts = countsOfPass(scratchpad);
  counts.set(call, (counts.get(call) ?? 0) + 1);
  const key = hashKey(thread_id, taskId, call, counts.get(call));
  const address = { configurable: { thread_id, checkpoint_ns: `hopwise:${key}` } };

  const read = async (): Promise<Outcome | undefined> => {
    const text = (await saver.get(address))?.channel_values.outcome;
    const kept: (Outcome & { argsHash: string }) | null = typeof text === 'string' ? JSON.parse(text) : null;
    if (!kept) return undefined;
    // It may be a new call, or the same one with a fresh timestamp. So it gets neither sent nor the other's result.
    return kept.argsHash === argsHash ? kept : { result: errorResult(OTHER_ARGUMENTS) };
  };
  const settle = async (outcome: Outcome | undefined): Promise<unknown> => {
    const { code, message, server, handle, questions } = outcome?.needsUser ?? {};
    const needsUser = code && { code, message, server, handle, questions };
    // As text, since LangGraph's serializer would make objects of a server's data that looks like its own.
    const text = JSON.stringify(toStorable(outcome ? { ...outcome, needsUser, argsHash } : null));
    const empty = emptyCheckpoint();
    const checkpoint = { ...empty, channel_values: { outcome: text }, channel_versions: { outcome: empty.id } };
    return saver.put(address, checkpoint, { source: 'update', step: -1, parents: {} }, checkpoint.channel_versions);
  };
  return { key, read, settle, claim: async () => (await read()) ?? settle(alreadySent()).then(() => undefined) };
}

/** Returns how often a node has made each call since it last began. */
function countsOfPass(scratchpad: Scratchpad): Map<string, number> {
  const known = countsByTask.get(scratchpad);
  if (known) return known;
  const counts = new Map<string, number>();
  countsByTask.set(scratchpad, counts);
  // A tool inside another runnable gets no `executionInfo`. Its only sign of a retry is that this counter is reset.
  let counter = scratchpad.interruptCounter;
  Object.defineProperty(scratchpad, 'interruptCounter', {
    get: () => counter,
    set(value: number) {
      counter = value;
      if (value < 0) counts.clear();
    },
  });
  return counts;
}
