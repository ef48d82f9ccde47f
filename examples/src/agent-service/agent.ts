import { randomUUID } from 'node:crypto';
import { findHopwiseError, type PoolTool, type PoolUser } from '@hopwise/mcp-client';
import { textOf } from '../support/text.ts';
import { askModel, type Message, type ToolCall } from './model.ts';

const MAX_STEPS = 10;

/** A call that has not run, since it waits for the user. */
export interface WaitingCall extends ToolCall {
  id: string;
  server: string;
  waitsFor: 'approval' | 'login';
  /** The scopes that the server wants beside the usual ones. */
  scopes?: readonly string[];
}

export interface Conversation {
  messages: Message[];
  waiting?: WaitingCall;
}

/** Runs the model and its tools until it answers, or a call has to wait. `approved` is a call to run first. */
export async function runAgent(user: PoolUser, conversation: Conversation, approved?: ToolCall): Promise<void> {
  const { messages } = conversation;
  const { tools } = await user.tools();

  for (let step = 0; step < MAX_STEPS; step++) {
    const turn = step === 0 && approved ? approved : await askModel(messages, tools);
    if ('answer' in turn) return void messages.push({ role: 'assistant', text: turn.answer });

    const tool = tools.find(({ name }) => name === turn.name);
    if (!tool) {
      messages.push({ role: 'tool', text: `${turn.name} is not available, and did not run.` });
      continue;
    }
    const call = { ...turn, id: randomUUID(), server: tool.server };
    if (isDestructive(tool) && turn !== approved) {
      conversation.waiting = { ...call, waitsFor: 'approval' };
      return;
    }
    try {
      messages.push({ role: 'tool', text: textOf(await tool.execute(turn.args)) });
    } catch (error) {
      const loginRequired = findHopwiseError(error, 'LOGIN_REQUIRED');
      if (loginRequired) {
        conversation.waiting = { ...call, waitsFor: 'login', scopes: loginRequired.scopes };
        return;
      }
      // For OUTCOME_UNKNOWN and TIMEOUT, this tells the model that the tool may have run.
      messages.push({ role: 'tool', text: findHopwiseError(error)?.problem ?? 'The call failed.' });
    }
  }
}

/** By MCP's defaults, a tool is destructive unless it says otherwise. Believe only a server that you trust. */
function isDestructive({ tool: { annotations } }: PoolTool): boolean {
  return !annotations?.readOnlyHint && annotations?.destructiveHint !== false;
}
