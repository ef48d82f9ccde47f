import { isRecord, stringifyExactJson, unwrapMcpError, withTimeout } from '@hopwise/core/internal';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import { bestEffort, Call } from '../call/call.ts';
import type { Channel } from '../channels/channel.ts';
import { isStringList, plainFields } from '../quirks/forms.ts';
import type { Settings } from '../settings.ts';

/** Only an `McpError` is meant for the server. Anything else that a handler throws may hold a secret. */
const HANDLER_FAILED = { code: mcp.ErrorCode.InternalError, message: 'The client failed to get an answer' };

/** Which of our calls a server's request concerns. */
interface RequestOrigin {
  /** The attempt on whose stream it came. The answer goes out with that call's headers. */
  owner: Attempt | undefined;
  /** The attempts that may have caused it. */
  askers: readonly Attempt[];
  onElicit: Call['onElicit'];
  /** The calls whose deadlines are paused until it is answered. */
  waiting: readonly Call[];
}

interface OpenRequest extends Pick<RequestOrigin, 'owner' | 'askers'> {
  call: Call;
  /** Whether the calls that may have caused it are gone. The server may not know that, so it gets a refusal. */
  isOrphaned?: boolean;
}

/** The requests that the server has sent on one session, until each is answered or withdrawn. */
export class ServerRequests {
  readonly #channel: Channel;
  readonly #settings: Settings;
  readonly #stop: AbortSignal;
  readonly #open = new Map<unknown, OpenRequest>();

  constructor(channel: Channel, settings: Settings, stop: AbortSignal) {
    this.#channel = channel;
    this.#settings = settings;
    this.#stop = stop;
  }

  /** Answers `request`. Rejects if the answer cannot be delivered. */
  async serve(request: mcp.JSONRPCRequest, { owner, askers, onElicit, waiting }: RequestOrigin): Promise<void> {
    const { id, method } = request;
    const settings = this.#settings;
    const init = { signal: this.#stop, headers: (owner?.call ?? settings.owner)?.headers };
    const call = new Call(method, settings, { ...init, timeoutMs: settings.timeoutMs, onElicit });
    const open: OpenRequest = { call, owner, askers };
    this.#open.set(keyOf(id), open);
    try {
      const outcome = answerRequest(request, call).then(
        (result) => ({ result }),
        (error: unknown) => ({ error: unwrapMcpError(error) ?? HANDLER_FAILED }),
      );
      for (const { deadline } of [call, ...waiting]) void deadline.pauseFor(outcome);
      const message: mcp.JSONRPCMessage = { jsonrpc: '2.0', id, ...(await outcome) };
      // From here on it is not withdrawn: the call may well end before this POST does, and would cut its socket.
      this.#open.delete(keyOf(id));
      if (open.isOrphaned) {
        const refusal = { jsonrpc: '2.0', id, error: HANDLER_FAILED } as const;
        await bestEffort(method, settings, init, (last) => this.#channel.send(refusal, new Attempt(last)));
      } else if (!call.signal.aborted) {
        await this.#channel.send(message, new Attempt(call));
      }
    } finally {
      call.end();
    }
  }

  withdraw(id: unknown): void {
    this.#open.get(keyOf(id))?.call.abort(new DOMException('The answer is no longer wanted.', 'AbortError'));
  }

  /** A late "yes" must not let a tool go on for a caller who has left. */
  withdrawFrom(attempt: Attempt): void {
    for (const [id, open] of this.#open) {
      open.isOrphaned ||= !open.owner && hasLostItsAskers(open);
      if (open.owner === attempt || open.isOrphaned) this.withdraw(id);
    }
  }
}

/** A cancellation may have as a string the id that was a number, or a `bigint`, in its request. */
function keyOf(id: unknown): unknown {
  return typeof id === 'number' || typeof id === 'bigint' ? String(id) : id;
}

/**
 * A request on a shared stream names no call. It is unwanted once all that may have caused it have ended, and one of
 * them without its answer. A task is different: it outlives the request for its result.
 */
function hasLostItsAskers({ askers }: OpenRequest): boolean {
  const mayWait = askers.some(({ isPending, method }) => isPending || method === 'tasks/result');
  return !mayWait && askers.some(({ isAnswered }) => !isAnswered);
}

const ELICIT = 'elicitation/create';
/** The capability that a client must have declared to be sent each request. */
const CAPABILITY_OF = new Map([
  [ELICIT, 'elicitation'],
  ['sampling/createMessage', 'sampling'],
  ['roots/list', 'roots'],
]);

type Handler = (signal: AbortSignal) => mcp.Result | Promise<mcp.Result>;

/**
 * Asks the handler that serves a server's request, for at most `inputTimeoutMs`.
 * @throws `McpError` for a request that is not served or is malformed, and whatever the handler throws.
 */
export async function answerRequest(request: mcp.Request, call: Call): Promise<mcp.Result> {
  if (request.method === 'ping') return {};
  const handler = findHandler(request, call);
  if (!handler) throw new mcp.McpError(mcp.ErrorCode.MethodNotFound, 'The client has no handler for this request');
  checkElicitationMode(request, call);

  let expiry: Error | undefined;
  const onTimeout = (): Error => (expiry = new DOMException('Nobody answered in time.', 'TimeoutError'));
  try {
    const answer = await withTimeout({ ms: call.settings.inputTimeoutMs, onTimeout, signals: [call.signal] }, handler);
    if (!isRecord(answer)) throw new TypeError(`The handler of ${request.method} must give an object.`);
    return answer;
  } catch (error) {
    if (!expiry) throw error;
    if (request.method === ELICIT) return { action: 'cancel' };
    throw new mcp.McpError(mcp.ErrorCode.RequestTimeout, 'The client got no answer in time');
  }
}

export function findHandler({ method, params }: mcp.Request, { settings, onElicit }: Call): Handler | undefined {
  const elicit = onElicit ?? settings.onElicit;
  if (method === ELICIT && elicit) {
    return async (signal) => withDefaults({ method, params }, await elicit(checkElicitation(params), { signal }));
  }
  const { onRequest, capabilities } = settings;
  const capability = CAPABILITY_OF.get(method);
  if (!onRequest || (capability && !Reflect.get(capabilities, capability))) return undefined;
  return (signal) => onRequest(params ? { method, params } : { method }, { signal });
}

/** Fills in the defaults of the fields that an accepted form leaves out. Any other answer stays as it is. */
export function withDefaults({ method, params }: mcp.Request, answer: mcp.Result): mcp.Result {
  const fields = isRecord(params?.requestedSchema) && params.requestedSchema.properties;
  if (method !== ELICIT || answer?.action !== 'accept' || !isRecord(fields)) return answer;
  const { content } = answer as mcp.ElicitResult;
  const defaults = Object.entries(plainFields(fields)).flatMap(([name, field]) =>
    field.default !== undefined && content?.[name] === undefined ? [[name, field.default]] : [],
  );
  return { ...answer, content: { ...content, ...Object.fromEntries(defaults) } };
}

/** https://modelcontextprotocol.io/specification/2025-11-25/client/elicitation#capabilities */
export function checkElicitationMode({ method, params }: mcp.Request, { settings }: Call): void {
  if (method !== ELICIT) return;
  const { form, url } = settings.capabilities.elicitation ?? {};
  const isDeclared = params?.mode === 'url' ? url : (form ?? !url);
  if (isDeclared) return;
  throw new mcp.McpError(mcp.ErrorCode.InvalidParams, 'The client did not declare this mode of elicitation');
}

/** Does not return what the SDK has parsed, since that drops schema keywords that a form can use. */
function checkElicitation(sent: mcp.Request['params']): mcp.ElicitRequestParams {
  const form = Object(sent?.requestedSchema);
  const fields = isRecord(form.properties) ? plainFields(form.properties) : undefined;
  const withFields = (properties: unknown) => (fields ? { ...sent, requestedSchema: { ...form, properties } } : sent);
  const standard = Object.fromEntries(Object.entries(fields ?? {}).filter(([, field]) => !isStringList(field)));
  // The SDK's schema knows no `bigint`, and requires the `elicitationId` that revision 2026-07-28 removed.
  const comparable: unknown = JSON.parse(stringifyExactJson({ elicitationId: '', ...withFields(standard) }));
  if (mcp.ElicitRequestParamsSchema.safeParse(comparable).success) return withFields(fields) as mcp.ElicitRequestParams;
  throw new mcp.McpError(mcp.ErrorCode.InvalidParams, 'The client was sent a malformed elicitation');
}
