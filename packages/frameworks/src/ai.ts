import type { HopwiseError } from '@hopwise/core';
import { jsonSchema, type ModelMessage, type Tool } from 'ai';
import { type CallResult, errorResult, isAllText, joinText, toParts } from './content.ts';
import { type AdapterOptions, checkAdapterOptions, runTool, type ToolArgs, type ToolEntry } from './run-tool.ts';

export type { AdapterOptions, ToolEntry } from './run-tool.ts';

type AiTool = Tool<ToolArgs, CallResult>;
type ModelOutput = Awaited<ReturnType<NonNullable<AiTool['toModelOutput']>>>;

/**
 * The SDK hands whatever `execute` throws to the model, but lets an error of `toModelOutput` end the run. So an error
 * for the application waits here, beside the result that stands for it. A stored copy of that result does not throw.
 */
const errorsToThrow = new WeakMap<CallResult, HopwiseError>();

/**
 * Returns the entries of a `tools()` as the `tools` of the Vercel AI SDK, version 6 or 7. A tool's output is its MCP
 * result. When a login is needed, `generateText` rejects with `LOGIN_REQUIRED`, and the stream of `streamText` fails.
 *
 * @example
 * const tools = toAiTools(await client.tools(), { needsApproval: ({ tool }) => !tool.annotations?.readOnlyHint });
 * const { text } = await generateText({ model, tools, prompt, stopWhen: stepCountIs(10) });
 */
export function toAiTools<Entry extends ToolEntry>(
  tools: readonly Entry[],
  options: AdapterOptions<Entry> = {},
): Record<string, AiTool> {
  checkAdapterOptions(options);
  return Object.fromEntries(tools.map((entry) => [entry.name, toAiTool(entry, options)]));
}

function toAiTool<Entry extends ToolEntry>(entry: Entry, options: AdapterOptions<Entry>): AiTool {
  const { needsApproval } = options;
  return {
    type: 'dynamic',
    description: entry.description,
    inputSchema: jsonSchema<ToolArgs>(entry.inputSchema as Parameters<typeof jsonSchema>[0]),
    needsApproval: needsApproval && ((args) => needsApproval(entry, args)),
    async execute(args, { abortSignal, messages, toolCallId }) {
      const call = { signal: abortSignal, approved: wasApproved(toolCallId, messages) };
      const outcome = await runTool(entry, args, call, options);
      if ('result' in outcome) return outcome.result;
      const result = errorResult('The tool did not run, since the user must first connect to its server.');
      errorsToThrow.set(result, outcome.needsUser);
      return result;
    },
    // Mastra passes the output itself.
    toModelOutput: (call: { output: CallResult } | CallResult) => toModelOutput('content' in call ? call : call.output),
  };
}

function toModelOutput(result: CallResult): ModelOutput {
  const error = errorsToThrow.get(result);
  errorsToThrow.delete(result);
  if (error) throw error;

  const parts = toParts(result);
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

function wasApproved(toolCallId: string, messages: ModelMessage[] = []): boolean {
  const parts = messages.flatMap(({ content }): Exclude<ModelMessage['content'], string>[number][] =>
    typeof content === 'string' ? [] : content,
  );
  const requests = parts.filter((part) => part.type === 'tool-approval-request');
  const request = requests.findLast((part) => part.toolCallId === toolCallId);
  return parts.some(
    (part) => part.type === 'tool-approval-response' && part.approvalId === request?.approvalId && part.approved,
  );
}
