import { HopwiseError } from '@hopwise/core';
import { isRecord, sleep } from '@hopwise/core/internal';
import type { Request, Result } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from '../call/call.ts';
import type { Params } from '../options.ts';
import { answerRequest } from '../rpc/answer-request.ts';

const MAX_ROUNDS = 100;
const POLL_MS = 250;

/**
 * Under revision 2026-07-28 a server asks its questions in a result, and the request is sent again with the answers.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr
 */
export async function withInputRounds(
  call: Call,
  params: Params | undefined,
  send: (params: Params | undefined) => Promise<Result>,
): Promise<Result> {
  let result = await send(params);
  for (let round = 1; result.resultType === 'input_required'; round++) {
    if (round > MAX_ROUNDS) {
      const message = `${call.method} still asks for input after ${MAX_ROUNDS} rounds. Check ${call.settings.server}.`;
      throw new HopwiseError('LIMIT_EXCEEDED', message);
    }
    const { inputRequests, requestState } = result;
    const questions = Object.entries(isRecord(inputRequests) ? inputRequests : {});
    const answers: [string, Result][] = [];
    for (const [key, question] of questions) {
      answers.push([key, await call.deadline.pauseFor(answerRequest(question as Request, call))]);
    }
    if (answers.length === 0) await sleep(POLL_MS, call.signal);
    result = await send({
      ...params,
      ...(answers.length > 0 && { inputResponses: Object.fromEntries(answers) }),
      ...(requestState !== undefined && { requestState }),
    });
  }
  return result;
}
