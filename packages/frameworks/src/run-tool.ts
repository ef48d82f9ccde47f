import type { CallOptions, CallToolOptions, ExecutableTool, OutputSchema } from '@hopwise/connection';
import { McpError } from '@hopwise/connection';
import { errorDataOf, toConsentError } from '@hopwise/connection/content';
import { toServerArguments } from '@hopwise/connection/internal';
import { type ErrorCode, findHopwiseError, type HopwiseError } from '@hopwise/core';
import { abortable, atLeast, callObserver, type Rules } from '@hopwise/core/internal';
import { type CallResult, errorResult } from './content.ts';
import { type CallRecord, DO_NOT_REPEAT, type Outcome, runOnce } from './run-once.ts';

/** An entry of any `tools()`: a client's, a pool's or a Foundry toolbox's. */
export interface ToolEntry extends Omit<ExecutableTool, 'execute'> {
  execute(this: void, args?: ToolArgs, options?: CallOptions & { approved?: boolean }): Promise<CallResult>;
}

/** A tool's arguments. */
export type ToolArgs = Record<string, unknown>;

/** Options of every adapter. */
export interface AdapterOptions<Entry extends ToolEntry = ToolEntry> {
  /**
   * Tells whether a person must be asked before this call runs. `args` has the server's names. If it throws, the person
   * is asked, and `onError` sees why. Default: never.
   */
  needsApproval?: (tool: Entry, args: ToolArgs) => boolean | Promise<boolean>;
  /** Returns the options of one call, such as `onProgress` and `onElicit`. A `signal` joins the run's own. */
  callOptions?: (tool: Entry, call: Pick<ModelCall, 'toolCallId'>) => MaybeOptions | Promise<MaybeOptions>;
  /**
   * How much of a result's text the model gets. It is told of a cut, and you keep the whole. An error gets at least
   * 1,000. Default: 400,000.
   */
  maxResultChars?: number;
  /** Sees each error of a call but a needed login. What it throws is ignored. */
  onError?: (error: unknown, tool: Entry) => unknown;
}

type MaybeOptions = CallToolOptions<OutputSchema | undefined> | undefined;

/** A misspelled `needsApproval` would let every tool run unasked, so each adapter checks its options. */
export const ADAPTER_RULES: Rules<AdapterOptions> = {
  needsApproval: 'function',
  callOptions: 'function',
  maxResultChars: atLeast(1),
  onError: 'function',
};

/** What a framework knows of one call of the model. */
interface ModelCall {
  /** Absent for a tool that is invoked with bare arguments. */
  toolCallId: string | undefined;
  signal: AbortSignal | undefined;
  approved: boolean;
  record?: CallRecord;
}

const NEEDS_LOGIN: readonly ErrorCode[] = ['LOGIN_REQUIRED', 'CONSENT_REQUIRED'];

const NOT_CONNECTED =
  'The tool did not run, since the user first had to connect to its server. It can be called again.';
const PAUSED =
  'The tool has paused to ask the user a question, and the application continues it. Do not call it again.';

/** Asks `needsApproval`. Its error must not reach a framework, which would drop the results of the step's other calls. */
export async function mustAsk<Entry extends ToolEntry>(
  entry: Entry,
  args: ToolArgs,
  { needsApproval, onError }: AdapterOptions<Entry>,
): Promise<boolean> {
  try {
    return Boolean(await needsApproval?.(entry, toServerArguments(entry, args)));
  } catch (error) {
    callObserver(onError, error, entry);
    return true;
  }
}

/**
 * Calls a tool, and turns a failure into a result. Frameworks retry a tool that throws, or tell the model to try
 * again, and either could run it twice.
 *
 * @throws Only the signal's reason.
 */
export async function runTool<Entry extends ToolEntry>(
  entry: Entry,
  args: ToolArgs,
  { toolCallId, signal, approved, record }: ModelCall,
  { callOptions, onError }: AdapterOptions<Entry>,
): Promise<Outcome> {
  const report = (error: unknown): void => callObserver(onError, error, entry);

  function toOutcome(error: unknown): Outcome {
    signal?.throwIfAborted();
    const known = findHopwiseError(error);
    const needsLogin = known && NEEDS_LOGIN.includes(known.code) && !known.mayHaveRun;
    if (!needsLogin) report(error);
    // A tool that asks a question has begun, so only its handle may continue it.
    if (known?.code === 'INPUT_REQUIRED') return { result: errorResult(PAUSED), needsUser: known };
    const needsUser = needsLogin ? known : toConsentError(error, Object(entry).server);
    return { result: errorResult(needsUser ? NOT_CONNECTED : describeFailure(error, known)), needsUser };
  }

  try {
    const given = await abortable(callOptions?.(entry, { toolCallId }), signal);
    const joined = signal && given?.signal ? AbortSignal.any([signal, given.signal]) : (signal ?? given?.signal);
    const send = async (): Promise<Outcome> => {
      try {
        return { result: await entry.execute(args, { ...given, signal: joined, approved }) };
      } catch (error) {
        return toOutcome(error);
      }
    };
    return await (record ? runOnce(record, signal, send) : send());
  } catch (error) {
    signal?.throwIfAborted();
    report(error);
    return { result: errorResult('The call failed in the application, and was not sent this time.') };
  }
}

/** The advice of our errors is for the developer. Any other error is the application's own, and may hold a secret. */
function describeFailure(thrown: unknown, known: HopwiseError | undefined): string {
  if (thrown instanceof McpError) return [thrown.message, errorDataOf(thrown)].filter(Boolean).join('\n');
  if (!known) return `The call failed in the application. ${DO_NOT_REPEAT}`;
  const said = known.serverText && `The server said: "${known.serverText}".`;
  // An error that something else has wrapped may be about another call.
  const isSafeToRepeat = known === thrown && known.mayHaveRun === false;
  return [known.problem, said, !isSafeToRepeat && DO_NOT_REPEAT].filter(Boolean).join(' ');
}
