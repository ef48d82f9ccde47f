import { HopwiseError } from '@hopwise/core';
import { invalidOption, isRecord } from '@hopwise/core/internal';
import type { Request, Result } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from '../call/call.ts';
import type { Answers, ResumeHandle } from '../call-options.ts';
import { answerRequest, checkElicitationMode, findHandler, withDefaults } from '../rpc/answer-request.ts';

/**
 * Answers the questions of revision 2026-07-28, from `given` or else through the handlers, with the deadline paused.
 * @throws `INPUT_REQUIRED` if any has neither. Nobody is asked then, since the other answers would be lost.
 */
export async function answerQuestions(
  questions: Record<string, Request>,
  given: Answers,
  call: Call,
  createHandle: () => ResumeHandle,
): Promise<Answers> {
  const entries = Object.entries(questions);
  const open = entries.filter(([key]) => !Object.hasOwn(given, key)).map(([, question]) => question);
  for (const question of open) checkElicitationMode(question, call);
  if (open.some((question) => !findHandler(question, call))) {
    const { server, url } = call.settings;
    throw new HopwiseError(
      'INPUT_REQUIRED',
      `${call.method} on ${server} has a question that nobody was there to answer.`,
      {
        advice: 'Answer the error\'s "questions" with resume(handle, { answers }), or give "onElicit".',
        option: 'onElicit',
        url,
        handle: createHandle(),
        questions,
      },
    );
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
    throw invalidOption(
      'answers',
      "must have an answer, such as { action: 'accept', content }, under each question's key",
    );
  }
  const unknown = questions && Object.keys(answers).find((key) => !Object.hasOwn(questions, key));
  if (unknown !== undefined) throw invalidOption('answers', `has "${unknown}", which is not the key of a question`);
}
