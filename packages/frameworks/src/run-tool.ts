import { McpError } from '@hopwise/connection';
import { type ErrorCode, findHopwiseError, type HopwiseError } from '@hopwise/core';
import { callObserver } from '@hopwise/core/internal';
import { type CallResult, errorResult } from './content.ts';
import type { AdapterOptions, ToolArgs, ToolEntry } from './options.ts';

/** A result for the model, or an error that only the user can fix, and after which the tool has not run. */
export type Outcome = { result: CallResult } | { needsUser: HopwiseError };

const NEEDS_USER: readonly ErrorCode[] = ['LOGIN_REQUIRED', 'CONSENT_REQUIRED'];

/** These can come after the server has taken the call. */
const MAY_HAVE_RUN: readonly ErrorCode[] = [
  'OUTCOME_UNKNOWN',
  'TIMEOUT',
  'CLOSED',
  'LIMIT_EXCEEDED',
  'PROTOCOL_ERROR',
  'INPUT_REQUIRED',
  'OUTPUT_INVALID',
];

const DO_NOT_REPEAT =
  'The tool may have run. Do not call it again until you have checked its effect, or asked the user.';

/**
 * Calls a tool, and turns a failure into a result. Frameworks retry a tool that throws, or tell the model to try
 * again, and either could run it twice.
 *
 * @throws Only the signal's reason.
 */
export async function runTool<Entry extends ToolEntry>(
  entry: Entry,
  args: ToolArgs,
  call: { signal: AbortSignal | undefined; approved: boolean },
  { onError }: AdapterOptions<Entry>,
): Promise<Outcome> {
  try {
    return { result: await entry.execute(args, call) };
  } catch (error) {
    call.signal?.throwIfAborted();
    const known = findHopwiseError(error);
    if (known && NEEDS_USER.includes(known.code)) return { needsUser: known };
    callObserver((thrown) => onError?.(thrown, entry), error);
    return { result: errorResult(error instanceof McpError ? error.message : describeFailure(known)) };
  }
}

/** The advice of our errors is for the developer. Any other error is the application's own, and may hold a secret. */
function describeFailure(error: HopwiseError | undefined): string {
  if (!error) return `The call failed in the application. ${DO_NOT_REPEAT}`;
  const said = error.serverText && `The server said: "${error.serverText}".`;
  return [error.problem, said, MAY_HAVE_RUN.includes(error.code) && DO_NOT_REPEAT].filter(Boolean).join(' ');
}
