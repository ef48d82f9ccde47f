import { type CallOptions, type ExecutableTool, McpError } from '@hopwise/connection';
import { type ErrorCode, findHopwiseError, type HopwiseError } from '@hopwise/core';
import { callObserver, checkOptions } from '@hopwise/core/internal';
import { type CallResult, errorResult } from './content.ts';

/** An entry of any `tools()`: a client's, a pool's or a Foundry toolbox's. */
export type ToolEntry = ExecutableTool<CallOptions & { approved?: boolean }>;

/** A tool's arguments, as the model gave them. */
export type ToolArgs = Record<string, unknown>;

/** Options of every adapter. */
export interface AdapterOptions<Entry extends ToolEntry = ToolEntry> {
  /** Tells whether the framework must ask a person before this call runs. Default: it never asks. */
  needsApproval?: (tool: Entry, args: ToolArgs) => boolean | Promise<boolean>;
  /** Sees each error that is reported to the model, and so never reaches you. What it throws is ignored. */
  onError?: (error: unknown, tool: Entry) => unknown;
}

/** @throws `CONFIG_INVALID`. A misspelled `needsApproval` would let every tool run unasked. */
export function checkAdapterOptions(options: object): void {
  checkOptions(options, { needsApproval: 'function', onError: 'function' });
}

/** A result for the model, or an error that only the user can fix, and after which the tool has not run. */
export type Outcome = { result: CallResult } | { needsUser: HopwiseError };

const NEEDS_USER: readonly ErrorCode[] = ['LOGIN_REQUIRED', 'CONSENT_REQUIRED'];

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
    // The framework runs the call again once the user has acted.
    if (known && NEEDS_USER.includes(known.code) && !known.mayHaveRun) return { needsUser: known };
    callObserver((thrown) => onError?.(thrown, entry), error);
    return { result: errorResult(error instanceof McpError ? error.message : describeFailure(error, known)) };
  }
}

/** The advice of our errors is for the developer. Any other error is the application's own, and may hold a secret. */
function describeFailure(thrown: unknown, known: HopwiseError | undefined): string {
  if (!known) return `The call failed in the application. ${DO_NOT_REPEAT}`;
  const said = known.serverText && `The server said: "${known.serverText}".`;
  // An error that something else has wrapped may be about another call.
  const isSafeToRepeat = known === thrown && known.mayHaveRun === false;
  return [known.problem, said, !isSafeToRepeat && DO_NOT_REPEAT].filter(Boolean).join(' ');
}
