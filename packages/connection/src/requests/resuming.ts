import { createHash } from 'node:crypto';
import { HopwiseError } from '@hopwise/core';
import { invalidConfig, invalidOption, isRecord, parseExactJson, stringifyExactJson } from '@hopwise/core/internal';
import type { Request, Result } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from '../call/call.ts';
import type { Answers, ResumeHandle } from '../call-options.ts';
import type { Era, Params } from '../protocol.ts';
import { answerRequest, checkElicitationMode, findHandler, withDefaults } from '../rpc/server-requests.ts';
import type { Remote } from '../session/remote.ts';

/** A request that the server has answered with questions. */
export interface PausedRequest {
  method: string;
  params: Params | undefined;
  questions: Record<string, Request>;
  requestState: unknown;
}

export interface RunningTask {
  taskId: string;
  era: Era;
}

/**
 * The state is JSON text, so that no store can reorder its keys or round its numbers. The checksum is not a signature:
 * it catches a handle that was mixed up or damaged, and the server protects its own state.
 */
export function createHandle(work: PausedRequest | RunningTask, remote: Remote): ResumeHandle {
  const { server } = remote;
  const fields = { server, ...('taskId' in work && { taskId: work.taskId }), state: stringifyExactJson(work) };
  return { ...fields, checksum: checksumOf(fields, remote) };
}

/** @throws `CONFIG_INVALID` for what is no handle, is for another server, or was changed. */
export function readHandle(handle: unknown, remote: Remote): PausedRequest | RunningTask {
  if (!isRecord(handle) || typeof handle.state !== 'string') {
    throw invalidConfig('This is not a handle.', 'Give the object from "onTask", or the "handle" of an error.');
  }
  const isIntact = handle.checksum === checksumOf(handle, remote);
  if (isIntact) return parseExactJson(handle.state) as PausedRequest | RunningTask;
  if (handle.server !== remote.server) {
    const advice = 'Resume it on a connection to the server that it names.';
    throw invalidConfig(`The handle is for another server than ${remote.server}.`, advice);
  }
  const advice = 'Give it as it was, to a connection with the same address.';
  throw invalidConfig('The handle was changed, or is for another server.', advice);
}

/**
 * Binds a handle to the whole URL, or to the name that a server behind a transport gave. The query can choose a tenant,
 * so it counts. It can also hold a key, so it is only in this hash.
 */
function checksumOf({ taskId, state }: Params, { href, lastInfo }: Remote): string {
  return createHash('sha256')
    .update(stringifyExactJson([href ?? lastInfo?.serverInfo?.name, taskId, state]))
    .digest('base64url');
}

/**
 * Answers the questions of revision 2026-07-28, from `given` or else through the handlers, with the deadline paused.
 * @throws `INPUT_REQUIRED` if any has neither. Nobody is asked then, since the other answers would be lost.
 */
export async function answerQuestions(
  questions: Record<string, Request>,
  given: Answers,
  call: Call,
  getHandle: () => ResumeHandle,
): Promise<Answers> {
  const entries = Object.entries(questions);
  const open = entries.filter(([key]) => !Object.hasOwn(given, key)).map(([, question]) => question);
  for (const question of open) checkElicitationMode(question, call);
  if (open.some((question) => !findHandler(question, call))) {
    const problem = `${call.method} on ${call.settings.server} has a question that nobody was there to answer.`;
    const advice = 'Answer the error\'s "questions" with resume(handle, { answers }), or give "onElicit".';
    throw new HopwiseError('INPUT_REQUIRED', problem, { advice, option: 'onElicit', handle: getHandle(), questions });
  }

  const answers: [string, Result][] = [];
  for (const [key, question] of entries) {
    const answer = Object.hasOwn(given, key) && withDefaults(question, given[key] as Result);
    answers.push([key, answer || (await call.deadline.pauseFor(answerRequest(question, call)))]);
  }
  return Object.fromEntries(answers);
}

/** @throws `CONFIG_INVALID` unless `answers` has an object for each key, and only the keys of `questions`, if given. */
export function checkAnswers(answers: Answers, questions?: Record<string, Request>): void {
  if (!isRecord(answers) || !Object.values(answers).every(isRecord)) {
    const problem = "must have an answer, such as { action: 'accept', content }, under each question's key";
    throw invalidOption('answers', problem);
  }
  const unknown = questions && Object.keys(answers).find((key) => !Object.hasOwn(questions, key));
  if (unknown !== undefined) throw invalidOption('answers', `has "${unknown}", which is not the key of a question`);
}
