// A task is a tool call that the server answers with an id, and that the client then polls to its end.
// Legacy: https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/tasks
// Modern: https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/draft/tasks.md
import { AsyncResource } from 'node:async_hooks';
import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { amendError, backOff, isRecord, isTransient, onAbort, retry, sleep } from '@hopwise/core/internal';
import { ErrorCode, McpError, type Result } from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import { bestEffort, Call } from '../call/call.ts';
import type { Answers, ResumeHandle } from '../call-options.ts';
import type { Params } from '../protocol.ts';
import { checkResult, protocolError, questionsOf, toMcpError } from '../revisions/check-result.ts';
import type { Sessions } from '../session/sessions.ts';
import { outcomeUnknown, withReplays } from './replay.ts';
import { answerQuestions, createHandle, type RunningTask } from './resuming.ts';

const DEFAULT_POLL_MS = 1000;
const MIN_POLL_MS = 20;
const MAX_RETRY_MS = 5000;
/** The longest that a server can ask us to wait between two requests. */
const MAX_WAIT_MS = 3_600_000;
const UNFINISHED: readonly unknown[] = ['working', 'input_required'];

interface FollowOptions {
  /** The task's state as it was created. */
  first?: Result;
  answers?: Answers;
  /** The caller's. Only its abort cancels the task: after a timeout or `close`, the task can still be resumed. */
  signal: AbortSignal | undefined;
}

/** Polls one task until it has a result. The tool call is never sent again. */
export class TaskPoller {
  readonly #handle: ResumeHandle;
  readonly #sessions: Sessions;
  readonly #call: Call;
  readonly #task: RunningTask;
  /** The parent of each request about the task, so that they can all be ended at once. */
  readonly #polling: Call;

  constructor(sessions: Sessions, call: Call, task: RunningTask) {
    this.#handle = createHandle(task, sessions.remote);
    this.#sessions = sessions;
    this.#call = call;
    this.#task = task;
    this.#polling = new Call(call.method, call.settings, { parent: call });
  }

  /**
   * @throws the task's own error. Any Hopwise error has the `handle`, and one that leaves the task's fate unknown is
   * `OUTCOME_UNKNOWN`.
   */
  async follow(options: FollowOptions): Promise<Result> {
    const call = this.#call;
    const { era } = this.#task;
    call.setAttempt({ mayHaveRun: true });
    // The cancellation goes out in the caller's async context, whoever aborts.
    const cancel = AsyncResource.bind(() => this.#cancel());
    // It starts in the abort listener, so that a `close` right after the abort waits for it.
    if (options.signal) call.onEnd(onAbort(options.signal, cancel));
    try {
      const result = await (era === 'modern' ? this.#followModern(options) : this.#followLegacy(options));
      if (isRecord(result) && (result.resultType ?? 'complete') !== 'complete') {
        throw protocolError(new Attempt(call), 'the result of its task is not final');
      }
      return checkResult(result, new Attempt(call), era);
    } catch (error) {
      options.signal?.throwIfAborted();
      throw error instanceof HopwiseError ? amendError(error, { handle: this.#handle }) : error;
    } finally {
      // This ends the polls, and a request for the result that the server has left open.
      this.#polling.abort(new DOMException('The task has ended.', 'AbortError'));
      this.#polling.end();
    }
  }

  /** Each poll carries the questions, the result or the error. */
  async #followModern({ first, answers = {} }: FollowOptions): Promise<unknown> {
    const answered = new Set<string>();
    if (first?.status === 'working') await sleep(this.#intervalOf(first), this.#call.signal);
    for (;;) {
      const state = await this.#poll();
      if (state.status === 'completed') return state.result;
      if (!UNFINISHED.includes(state.status)) throw this.#errorOf(state);

      // A poll can still show a question for a while after its answer was taken.
      const questions = Object.entries(questionsOf(state)).filter(([key]) => !answered.has(key));
      if (questions.length > 0) {
        const byName = Object.fromEntries(questions);
        const inputResponses = await answerQuestions(byName, answers, this.#call, () => this.#handle);
        // The server ignores an answer that it already has, so this too can be replayed.
        await this.#send('tasks/update', { inputResponses }).catch((error: unknown) => this.#loseTrack(error));
        for (const [key] of questions) answered.add(key);
      }
      await sleep(this.#intervalOf(state), this.#call.signal);
    }
  }

  /** `tasks/result` waits for the end, and carries the task's questions meanwhile. Polls go on, to see it working. */
  async #followLegacy({ first }: FollowOptions): Promise<Result> {
    const state = await this.#pollWhile(['working'], first ?? (await this.#poll()));
    this.#failIfCancelled(state);
    let attempts = 0;
    const result = this.#send('tasks/result', undefined, () => attempts++).catch(async (error: unknown) => {
      if (!(error instanceof McpError)) return this.#loseTrack(error);
      // That is the task's own failure, unless the server has restarted and lost the task. Then the poll fails too.
      if (attempts > 1) await this.#poll();
      throw error;
    });
    // A server may forget a task as it returns the result, so a poll that fails now does not decide the outcome.
    const polling = this.#pollWhile(UNFINISHED, state).catch(() => state);
    return Promise.race([result, polling.then((last) => this.#failIfCancelled(last)).then(() => result)]);
  }

  #cancel(): void {
    const { settings, headers } = this.#call;
    const cancelling = bestEffort('tasks/cancel', settings, { headers, idempotent: true }, (call) =>
      withReplays(this.#sessions, call, (session, attempt) => session.request(attempt, { taskId: this.#task.taskId })),
    );
    this.#sessions.finishBeforeClosing(cancelling);
  }

  /** Returns the first state whose status is not one of `statuses`. */
  async #pollWhile(statuses: readonly unknown[], state: Result): Promise<Result> {
    while (statuses.includes(state.status)) {
      await sleep(this.#intervalOf(state), this.#polling.signal);
      state = await this.#poll();
    }
    return state;
  }

  #failIfCancelled(state: Result): void {
    if (state.status === 'cancelled') throw this.#errorOf(state);
  }

  async #poll(): Promise<Result> {
    const state = await this.#send('tasks/get').catch((error: unknown) => this.#loseTrack(error));
    if (state.status === 'working') this.#call.deadline.renew();
    return state;
  }

  /** Keeps trying through an outage, for as long as the call's deadline allows. */
  async #send(method: string, params?: Params, onAttempt?: () => void): Promise<Result> {
    const parent = this.#polling;
    const { settings, headers, onElicit } = this.#call;
    const call = new Call(method, settings, { parent, headers, onElicit, idempotent: true, isInteractive: true });
    const send = (): Promise<Result> =>
      withReplays(this.#sessions, call, (session, attempt) => {
        onAttempt?.();
        session.requireEra(this.#task.era);
        return session.request(attempt, { taskId: this.#task.taskId, ...params });
      });
    const delayAfter = (error: unknown, failures: number): number | false => {
      const delayMs = Math.max(backOff(250, failures, MAX_RETRY_MS), findHopwiseError(error)?.retryAfterMs ?? 0);
      return isTransient(error) && delayMs < Math.min(call.deadline.remainingMs, MAX_WAIT_MS) && delayMs;
    };
    try {
      return await retry(send, delayAfter, call.signal);
    } finally {
      call.end();
    }
  }

  /** The task was started, so no error may invite the caller to start it again. */
  #loseTrack(error: unknown): never {
    this.#call.signal.throwIfAborted();
    if (findHopwiseError(error, 'CONFIG_INVALID')) throw error;
    throw amendError(outcomeUnknown(this.#call, error, 'started a task that could not be followed to its end'), {
      advice: 'Call resume(handle) to try again, or check its effect before you repeat it.',
      option: undefined,
    });
  }

  #errorOf({ status, statusMessage, error }: Result): McpError {
    if (isRecord(error)) return toMcpError(error, this.#call);
    const what = status === 'cancelled' ? 'The task was cancelled' : 'The task failed';
    const message = typeof statusMessage === 'string' ? `${what}: ${statusMessage}` : what;
    return toMcpError({ code: ErrorCode.InternalError, message }, this.#call);
  }

  /** The server's interval, but short enough that the next poll can renew the deadline. */
  #intervalOf({ pollInterval, pollIntervalMs }: Result): number {
    const asked = Number(pollIntervalMs ?? pollInterval ?? DEFAULT_POLL_MS) || MIN_POLL_MS;
    return Math.max(Math.min(asked, this.#call.deadline.limits.timeoutMs / 2, MAX_WAIT_MS), MIN_POLL_MS);
  }
}
