import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import type { ModelMessage } from 'ai';
import { type Approval, resultOf, runAgent } from './agent.ts';
import { findHopwiseError, forModel, type Handlers, type Pool } from './mcp.ts';

export type ChatState =
  | { is: 'idle' }
  | { is: 'working'; progress?: { progress: number; total?: number; message?: string } }
  | { is: 'approval'; calls: { title: string; input: unknown }[] }
  | { is: 'login'; server: string; scopes?: readonly string[] }
  | { is: 'question'; question: ElicitRequestFormParams; answer(result: ElicitResult): void };

/** One user's conversation. A turn runs in the background, and `changes` tells the open pages. */
export class Chat {
  readonly changes: EventEmitter = new EventEmitter().setMaxListeners(0);
  readonly lines: { from: 'user' | 'assistant' | 'service'; text: string }[] = [];
  state: ChatState = { is: 'idle' };
  /** Each form carries it, and it changes with the state. So a form that is sent twice counts once. */
  step: string = randomUUID();
  readonly #user: ReturnType<Pool['user']>;
  readonly #messages: ModelMessage[] = [];
  readonly #deleted = new AbortController();
  #approvals: Approval[] = [];
  #turn: Promise<void> | undefined;
  #questions: Promise<unknown> = Promise.resolve();
  #isFinishing = false;

  constructor(user: ReturnType<Pool['user']>) {
    this.#user = user;
  }

  send(text: string): void {
    this.lines.push({ from: 'user', text });
    this.#messages.push({ role: 'user', content: text });
    this.resume();
  }

  decide(approved: boolean): void {
    const type = 'tool-approval-response';
    this.#messages.push({
      role: 'tool',
      content: this.#approvals.map(({ approvalId }) => ({ type, approvalId, approved })),
    });
    if (!approved) this.#approvals = [];
    this.resume();
  }

  /** Runs the agent on the messages so far. */
  resume(): void {
    this.#enter({ is: 'working' });
    this.#turn = this.#run().catch((error: unknown) => {
      const { server, scopes } = findHopwiseError(error, 'LOGIN_REQUIRED') ?? {};
      if (server) return this.#enter({ is: 'login', server, scopes });
      if (!this.#deleted.signal.aborted) console.error(error);
      this.giveUp('Something went wrong. Check what was done before you try again.');
    });
  }

  /** Ends a turn that cannot go on. A model needs a result for each call that it has made. */
  giveUp(reason: string): void {
    for (const { toolCall } of this.#withNoResult()) {
      const result = resultOf(toolCall, 'The turn was stopped. Check before you repeat this.');
      this.#messages.push({ role: 'tool', content: [result] });
    }
    this.#messages.push({ role: 'assistant', content: reason });
    this.lines.push({ from: 'assistant', text: reason });
    this.#enter({ is: 'idle' });
  }

  notify(text: string): void {
    this.lines.push({ from: 'service', text });
    this.changes.emit('change');
  }

  /** Lets the running turn end, with no more questions, since no answer could arrive. */
  async finish(): Promise<void> {
    this.#isFinishing = true;
    if (this.state.is === 'question') this.state.answer({ action: 'cancel' });
    await this.#turn;
  }

  async delete(): Promise<void> {
    this.#deleted.abort();
    await this.finish();
  }

  async #run(): Promise<void> {
    const { signal } = this.#deleted;
    const { tools, problems, instructions } = await this.#user.tools({ offerLogins: true, signal });
    const toolOf = ({ toolCall }: Approval) => tools.find(({ name }) => name === toolCall.toolName)?.tool;

    // The server can be lost between a request for approval and its answer.
    const lost = this.#withNoResult().find((approval) => !toolOf(approval));
    if (lost) {
      const { error } = problems.find(({ server }) => lost.toolCall.toolName.startsWith(`${server}__`)) ?? {};
      if (findHopwiseError(error, 'LOGIN_REQUIRED')) throw error;
      return this.giveUp('That service is not available now, so I have not done it.');
    }

    const turn = { tools: forModel(tools, this.#handlers), instructions, signal };
    const { text, approvals } = await runAgent(this.#messages, turn);
    this.#approvals = approvals;
    if (text) this.lines.push({ from: 'assistant', text });
    const calls = approvals.map((approval) => ({
      title: toolOf(approval)?.title ?? approval.toolCall.toolName.replace(/_+/g, ' '),
      input: approval.toolCall.input,
    }));
    this.#enter(calls.length > 0 ? { is: 'approval', calls } : { is: 'idle' });
  }

  #withNoResult(): Approval[] {
    const parts = this.#messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
    const answered = parts.flatMap((part) => (part.type === 'tool-result' ? part.toolCallId : []));
    return this.#approvals.filter(({ toolCall }) => !answered.includes(toolCall.toolCallId));
  }

  readonly #handlers: Handlers = {
    onProgress: (progress) => this.state.is === 'working' && this.#enter({ is: 'working', progress }),
    onElicit: (question, { signal }) => {
      if (question.mode === 'url') return { action: 'decline' };
      // Calls run side by side, and the page shows one question at a time.
      const answer = this.#questions.then(() => this.#ask(question, signal));
      this.#questions = answer;
      return answer;
    },
  };

  async #ask(question: ElicitRequestFormParams, signal: AbortSignal): Promise<ElicitResult> {
    if (signal.aborted || this.#isFinishing) return { action: 'cancel' };
    return new Promise((resolve) => {
      const withdraw = (): void => answer({ action: 'cancel' });
      const answer = (result: ElicitResult): void => {
        signal.removeEventListener('abort', withdraw);
        if (this.state.is === 'question') this.#enter({ is: 'working' });
        resolve(result);
      };
      signal.addEventListener('abort', withdraw);
      this.#enter({ is: 'question', question, answer });
    });
  }

  #enter(state: ChatState): void {
    this.state = state;
    this.step = randomUUID();
    this.changes.emit('change');
  }
}
