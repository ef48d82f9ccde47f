import { generateText, type ModelMessage, stepCountIs, type ToolResultPart, type ToolSet } from 'ai';
import { model } from './model.ts';

const MAX_STEPS = 10;

/** A call that waits for the user's word. */
export interface Approval {
  approvalId: string;
  toolCall: { toolCallId: string; toolName: string; input: unknown };
}

export interface Turn {
  tools: ToolSet;
  /** What each server says about its use. */
  instructions: Record<string, string>;
  signal: AbortSignal;
}

/**
 * Runs the model and its tools, until it answers or a call needs approval. It adds what happens to `messages`, also
 * when it throws, so that running it again after a login repeats no call.
 */
export async function runAgent(messages: ModelMessage[], turn: Turn): Promise<{ text: string; approvals: Approval[] }> {
  const before = [...messages];
  /** The SDK drops a step in which a login is needed, and with it the calls that did run. */
  let callsOfStep: ModelMessage[] | undefined;
  /** Approved calls run before the first step. */
  const approvedResults: ToolResultPart[] = [];
  try {
    const { text, content, response } = await generateText({
      model,
      system: ['You help with notes and reports.', ...Object.values(turn.instructions)].join('\n\n'),
      messages: before,
      tools: turn.tools,
      abortSignal: turn.signal,
      stopWhen: stepCountIs(MAX_STEPS),
      prepareStep(step) {
        messages.splice(0, Infinity, ...step.messages);
        callsOfStep = [];
        return undefined;
      },
      experimental_onToolCallFinish({ toolCall: { toolCallId, toolName, input }, output }) {
        const call = { type: 'tool-call', toolCallId, toolName, input } as const;
        const value = JSON.stringify(output ?? 'The call was cut short, and may have run.');
        const result = resultOf(call, value);
        if (callsOfStep) callsOfStep.push({ role: 'assistant', content: [call] }, { role: 'tool', content: [result] });
        // The call that needs a login must stay without a result, so that it runs after the login.
        else if (output && !Object(output).isError) approvedResults.push(result);
      },
    });
    messages.splice(0, Infinity, ...before, ...response.messages);
    return { text, approvals: content.filter((part) => part.type === 'tool-approval-request') };
  } catch (error) {
    const last = messages.at(-1);
    if (callsOfStep) messages.push(...callsOfStep);
    // The SDK looks for both the approvals and their results in the last message.
    else if (last?.role === 'tool') last.content.push(...approvedResults);
    throw error;
  }
}

export function resultOf({ toolCallId, toolName }: Approval['toolCall'], value: string): ToolResultPart {
  return { type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } };
}
