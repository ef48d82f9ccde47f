import type { HopwiseError } from '@hopwise/core';
import { checkOptions, type Rule } from '@hopwise/core/internal';
import { jsonSchema, type ModelMessage, type Tool } from 'ai';
import { type CallResult, isAllText, joinText, toParts } from './content.ts';
import { alreadySent, type CallRecord, hashKey } from './run-once.ts';
import { ADAPTER_RULES, type AdapterOptions, mustAsk, runTool, type ToolArgs, type ToolEntry } from './run-tool.ts';

export type { AdapterOptions, ToolEntry } from './run-tool.ts';

/** Options of {@link toAiTools}. */
export interface AiOptions<Entry extends ToolEntry = ToolEntry> extends AdapterOptions<Entry> {
  /**
   * A `TokenStore` in which replicas note each approval that is spent. If it fails, or takes over 10 s, the call is not
   * sent. Default: this process's memory, for the last 100,000.
   */
  store?: ApprovalStore;
}

/** What is needed of a `TokenStore`. */
interface ApprovalStore {
  read(key: string): Promise<unknown>;
  write(key: string, entry: { sent: true }, options: { lock: StoreLock; ttlMs: number }): Promise<void>;
  delete(key: string): Promise<void>;
  lock(key: string, options: { signal: AbortSignal }): Promise<StoreLock>;
}

type StoreLock = { release(): Promise<void> };

const MAX_SPENT = 100_000;
const SPENT_TTL_MS = 30 * 24 * 3_600_000;
const STORE: Rule = ['a TokenStore', (value) => typeof Object(value).lock === 'function'];

type AiTool = Tool<ToolArgs, CallResult>;
type ModelOutput = Awaited<ReturnType<NonNullable<AiTool['toModelOutput']>>>;

/**
 * The SDK hands whatever `execute` throws to the model, but lets an error of `toModelOutput` end the run. So an error
 * for the application waits here, beside the result that stands for it. A stored copy of that result does not throw.
 */
const errorsToThrow = new WeakMap<CallResult, HopwiseError>();
/** The approvals that this process has acted on, where there is no store. */
const spent = new Set<string>();

/**
 * Returns the entries of a `tools()` as the `tools` of the Vercel AI SDK, version 6 or 7. A tool's output is its MCP
 * result. When the user is needed, as for `LOGIN_REQUIRED`, `generateText` rejects and the stream of `streamText` fails.
 *
 * @example
 * const tools = toAiTools(await client.tools(), { needsApproval: ({ tool }) => tool.name !== 'search' });
 * const { text } = await generateText({ model, tools, prompt, stopWhen: stepCountIs(10) });
 */
export function toAiTools<Entry extends ToolEntry>(
  tools: readonly Entry[],
  options: AiOptions<Entry> = {},
): Record<string, AiTool> {
  checkOptions(options, { ...ADAPTER_RULES, store: STORE });
  return Object.fromEntries(tools.map((entry) => [entry.name, toAiTool(entry, options)]));
}

function toAiTool<Entry extends ToolEntry>(entry: Entry, options: AiOptions<Entry>): AiTool {
  const { needsApproval, maxResultChars, store } = options;
  return {
    type: 'dynamic',
    description: entry.description,
    inputSchema: jsonSchema<ToolArgs>(entry.inputSchema as Parameters<typeof jsonSchema>[0]),
    // OpenAI's Responses API is strict by default, which makes every optional argument required.
    strict: false,
    // Version 6 asks again about an approved call, and denies it if the answer is now no.
    needsApproval:
      needsApproval &&
      ((args, { toolCallId, messages }) =>
        findApprovalId(toolCallId, messages) !== undefined || mustAsk(entry, args, options)),
    async execute(args, { abortSignal: signal, messages, toolCallId }) {
      const approvalId = findApprovalId(toolCallId, messages);
      const key = hashKey(approvalId, entry.name);
      const approved = approvalId !== undefined;
      const record = approved ? (store ? storeRecord(key, store) : memoryRecord(key)) : undefined;
      const { result, needsUser } = await runTool(entry, args, { toolCallId, signal, approved, record }, options);
      if (needsUser) errorsToThrow.set(result, needsUser);
      return result;
    },
    // Mastra passes the output itself.
    toModelOutput: (call: { output: CallResult } | CallResult) =>
      toModelOutput('content' in call ? call : call.output, maxResultChars),
  };
}

function toModelOutput(result: CallResult, maxChars: number | undefined): ModelOutput {
  const error = errorsToThrow.get(result);
  errorsToThrow.delete(result);
  if (error) throw error;

  const parts = toParts(result, maxChars);
  if (result.isError) return { type: 'error-text', value: joinText(parts) };
  if (isAllText(parts)) return { type: 'text', value: joinText(parts) };
  return {
    type: 'content',
    // Version 7 deprecates `image-data`, but it is the only form that both versions take.
    value: parts.map((part) =>
      part.type === 'text' ? part : { type: 'image-data', data: part.data, mediaType: part.mimeType },
    ),
  };
}

/**
 * The SDK acts only on an approval in the last message, and only if its call has no result there. Any other is for an
 * earlier call that had the same id.
 */
function findApprovalId(toolCallId: string, messages: ModelMessage[] = []): string | undefined {
  const last = messages.at(-1);
  if (last?.role !== 'tool') return undefined;
  if (last.content.some((part) => part.type === 'tool-result' && part.toolCallId === toolCallId)) return undefined;
  const requests = messages.flatMap(({ role, content }) =>
    role === 'assistant' && Array.isArray(content)
      ? content.filter((part) => part.type === 'tool-approval-request')
      : [],
  );
  const ids = new Set(requests.filter((part) => part.toolCallId === toolCallId).map((part) => part.approvalId));
  const answer = last.content
    .filter((part) => part.type === 'tool-approval-response')
    .find((part) => ids.has(part.approvalId));
  return answer?.approved ? answer.approvalId : undefined;
}

/** Notes that an approval is spent. It keeps no result, since the key comes from messages that a browser may have sent. */
function memoryRecord(key: string): CallRecord {
  return {
    key,
    async claim() {
      if (spent.has(key)) return alreadySent();
      if (spent.add(key).size > MAX_SPENT) spent.delete(spent.values().next().value as string);
      return undefined;
    },
    settle: async (outcome) => outcome ?? spent.delete(key),
  };
}

/** Like {@link memoryRecord}, for all the replicas that share a store. */
function storeRecord(id: string, store: ApprovalStore): CallRecord {
  // `listLogins` skips this prefix.
  const key = `hopwise:approval:${id}`;
  return {
    key,
    async claim(signal) {
      const lock = await store.lock(key, { signal });
      try {
        if (await store.read(key)) return alreadySent();
        await store.write(key, { sent: true }, { lock, ttlMs: SPENT_TTL_MS });
        return undefined;
      } finally {
        await lock.release().catch(() => {});
      }
    },
    settle: async (outcome) => outcome ?? store.delete(key),
  };
}
