import { HopwiseError } from '@hopwise/core';
import { callObserver, sleep } from '@hopwise/core/internal';
import type { Result } from '@modelcontextprotocol/sdk/types.js';
import type { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import type { Answers, RequestOptions } from '../call-options.ts';
import type { Era, Params } from '../protocol.ts';
import { questionsOf } from '../revisions/check-result.ts';
import { withMeta } from '../rpc/rpc.ts';
import type { Session } from '../session/session.ts';
import type { Sessions } from '../session/sessions.ts';
import { isLastingMethod } from '../session/subscriptions.ts';
import { withReplays } from './replay.ts';
import { answerQuestions, createHandle, type PausedRequest } from './resuming.ts';
import { followTask } from './tasks.ts';

const MAX_ROUNDS = 100;
/** The wait after a round that has no question, in which the server only asks us to come back. */
const EMPTY_ROUND_MS = 250;

/** Where `resume` picks a request up. */
export interface Resumption {
  paused: PausedRequest;
  answers: Answers;
}

/**
 * Takes a request to its final result: through any rounds of questions, and through the task that it may start.
 * Under revision 2026-07-28 a server asks its questions in a result, and the request is sent again with the answers.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr
 */
export async function runRequest(
  sessions: Sessions,
  call: Call,
  params: Params | undefined,
  options: RequestOptions,
  resumption?: Resumption,
): Promise<Result> {
  const { method, settings } = call;
  let paused = resumption?.paused;
  let given = resumption?.answers ?? {};
  let era: Era = 'modern';

  for (let round = 0; round <= MAX_ROUNDS; round++) {
    let roundParams = paused ? await withAnswers(params, paused, given, sessions, call) : params;
    if (options.meta) roundParams = withMeta(roundParams, options.meta);

    const result = await withReplays(sessions, call, (session, attempt) => {
      // A legacy session would ignore the answers, and start the tool from the beginning.
      if (paused) session.requireEra('modern');
      era = session.revision.era;
      return isLastingMethod(method)
        ? sendLasting(sessions, session, attempt, roundParams)
        : session.request(attempt, roundParams);
    });

    if (result.resultType === 'task' && options.task !== false) {
      const task = { taskId: result.taskId as string, era };
      callObserver(options.onTask, createHandle(task, sessions, settings));
      return followTask(sessions, call, task, { first: result, signal: options.signal });
    }
    if (result.resultType !== 'input_required') return result;
    paused = { method, params, questions: questionsOf(result), requestState: result.requestState };
    given = {};
  }
  const problem = `${method} on ${settings.server} still asks for input after ${MAX_ROUNDS} rounds.`;
  throw new HopwiseError('LIMIT_EXCEEDED', problem, { advice: 'Check the server.' });
}

async function withAnswers(
  params: Params | undefined,
  paused: PausedRequest,
  given: Answers,
  sessions: Sessions,
  call: Call,
): Promise<Params> {
  const { questions, requestState } = paused;
  const hasQuestions = Object.keys(questions).length > 0;
  if (!hasQuestions) await sleep(EMPTY_ROUND_MS, call.signal);
  const answers = await answerQuestions(questions, given, call, () => createHandle(paused, sessions, call.settings));
  return { ...params, inputResponses: hasQuestions ? answers : undefined, requestState };
}

/** Sends a request whose effect has to be restored on each new session. */
async function sendLasting(
  sessions: Sessions,
  session: Session,
  attempt: Attempt,
  params: Params | undefined,
): Promise<Result> {
  const result = await session.request(attempt, params);
  // If the session was replaced meanwhile, its successor has been restored without this request.
  session.requireLive();
  sessions.subscriptions.remember(attempt.call, params);
  return result;
}
