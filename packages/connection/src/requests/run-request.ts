import { HopwiseError } from '@hopwise/core';
import { callObserver, invalidConfig, isRecord, sleep } from '@hopwise/core/internal';
import type { Result } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from '../call/call.ts';
import type { Answers, RequestOptions } from '../call-options.ts';
import { type Era, type Params, withMeta } from '../protocol.ts';
import { questionsOf } from '../revisions/check-result.ts';
import type { Sessions } from '../session/sessions.ts';
import { isLastingMethod } from '../session/subscriptions.ts';
import { checkToolAllowed, withAllowedTools } from '../tools/tool-lists.ts';
import { withReplays } from './replay.ts';
import { answerQuestions, createHandle, type PausedRequest } from './resuming.ts';
import { TaskPoller } from './tasks.ts';

const MAX_ROUNDS = 100;
/** The wait after a round that has no question, in which the server only asks us to come back. */
const EMPTY_ROUND_MS = 250;

/** `resume` goes through the public `request`, so that a subclass sees it. This symbol carries its state past that. */
export const RESUMPTION: unique symbol = Symbol('resumption');
export type ResumedOptions = RequestOptions & { [RESUMPTION]?: { paused: PausedRequest; answers: Answers } };

/**
 * Takes a request to its final result: through any rounds of questions, and through the task that it may start.
 * Under revision 2026-07-28 a server asks its questions in a result, and the request is sent again with the answers.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr
 */
export async function runRequest(
  sessions: Sessions,
  call: Call,
  params: Params | undefined,
  options: ResumedOptions,
): Promise<Result> {
  const { method, settings } = call;
  const resumption = options[RESUMPTION];
  checkRequest(method, params);
  if (method === 'tools/call') checkToolAllowed(settings, params?.name);
  if (method === 'resources/subscribe' || resumption) sessions.expectServerMessages();
  if (method === 'resources/unsubscribe') sessions.subscriptions.forget(String(params?.uri));

  let paused = resumption?.paused;
  let given = resumption?.answers ?? {};
  let era: Era = 'modern';

  for (let round = 0; round <= MAX_ROUNDS; round++) {
    let roundParams = paused ? { ...params, ...(await answerParams(paused, given, sessions, call)) } : params;
    if (options.meta) roundParams = withMeta(roundParams, options.meta);

    const result = await withReplays(sessions, call, (session, attempt) => {
      // A legacy session would ignore the answers, and start the tool from the beginning.
      if (paused) session.requireEra('modern');
      era = session.revision.era;
      return isLastingMethod(method)
        ? sessions.subscriptions.send(session, attempt, roundParams)
        : session.request(attempt, roundParams);
    });

    if (result.resultType === 'task' && options.task !== false) {
      const task = { taskId: result.taskId as string, era };
      callObserver(options.onTask, createHandle(task, sessions.remote));
      return new TaskPoller(sessions, call, task).follow({ first: result, signal: options.signal });
    }
    if (result.resultType !== 'input_required') {
      return method === 'tools/list' ? withAllowedTools(settings, result) : result;
    }
    paused = { method, params, questions: questionsOf(result), requestState: result.requestState };
    given = {};
  }
  const problem = `${method} on ${settings.server} still asks for input after ${MAX_ROUNDS} rounds.`;
  throw new HopwiseError('LIMIT_EXCEEDED', problem, { advice: 'Check the server.' });
}

/** Returns the params that carry the answers to a paused request's questions. */
async function answerParams(paused: PausedRequest, given: Answers, sessions: Sessions, call: Call): Promise<Params> {
  const { questions, requestState } = paused;
  const hasQuestions = Object.keys(questions).length > 0;
  if (!hasQuestions) await sleep(EMPTY_ROUND_MS, call.signal);
  const answers = await answerQuestions(questions, given, call, () => createHandle(paused, sessions.remote));
  return { inputResponses: hasQuestions ? answers : undefined, requestState };
}

/**
 * Catches the SDK's way of calling, with one object. A stdio server drops a malformed request without an answer.
 * @throws `CONFIG_INVALID`
 */
function checkRequest(method: string, params: Params | undefined): void {
  if (typeof method !== 'string' || (params !== undefined && !isRecord(params))) {
    throw invalidConfig('Give the method as a string and its params as an object: request(method, params).');
  }
  if (isRecord(params?.name) && (method === 'tools/call' || method === 'prompts/get')) {
    const problem = 'Give the name as a string, and then the arguments: callTool(name, args) or getPrompt(name, args).';
    throw invalidConfig(problem);
  }
  if (isRecord(params?.uri) && method === 'resources/read' && !(params.uri instanceof URL)) {
    throw invalidConfig('Give the URI as a string: readResource(uri).');
  }
}
