import { abortable, isRecord, MAX_TIMER_MS, onAbort, stringifyExactJson } from '@hopwise/core/internal';
import {
  type ElicitRequestParams,
  ElicitRequestParamsSchema,
  type ElicitResult,
  ErrorCode,
  McpError,
  type Request,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';
import type { Call } from '../call/call.ts';

const ELICIT = 'elicitation/create';
/** The capability that a client must have declared to be sent each request. */
const CAPABILITY_OF = new Map([
  [ELICIT, 'elicitation'],
  ['sampling/createMessage', 'sampling'],
  ['roots/list', 'roots'],
]);

type Handler = (signal: AbortSignal) => Result | Promise<Result>;

/**
 * Asks the handler that serves a server's request, for at most `inputTimeoutMs`.
 * @throws `McpError` for a request that is not served or is malformed, and whatever the handler throws.
 */
export async function answerRequest(request: Request, call: Call): Promise<Result> {
  if (request.method === 'ping') return {};
  const handler = findHandler(request, call);
  if (!handler) throw new McpError(ErrorCode.MethodNotFound, 'The client has no handler for this request');
  checkElicitationMode(request, call);

  const { inputTimeoutMs } = call.settings;
  const question = new AbortController();
  const stopFollowing = onAbort(call.signal, (reason) => question.abort(reason));
  const expire = (): void => question.abort(new DOMException('Nobody answered in time.', 'TimeoutError'));
  const timer = inputTimeoutMs > MAX_TIMER_MS ? undefined : setTimeout(expire, inputTimeoutMs);
  try {
    const answer = await abortable(handler(question.signal), question.signal);
    if (!isRecord(answer)) throw new TypeError(`The handler of ${request.method} must give an object.`);
    return answer;
  } catch (error) {
    const hasExpired = question.signal.aborted && !call.signal.aborted;
    if (!hasExpired) throw error;
    if (request.method === ELICIT) return { action: 'cancel' };
    throw new McpError(ErrorCode.RequestTimeout, 'The client got no answer in time');
  } finally {
    clearTimeout(timer);
    stopFollowing();
  }
}

export function findHandler({ method, params }: Request, { settings, onElicit }: Call): Handler | undefined {
  const elicit = onElicit ?? settings.onElicit;
  if (method === ELICIT && elicit) {
    return async (signal) => withDefaults({ method, params }, await elicit(checkElicitation(params), { signal }));
  }
  const { onRequest, capabilities } = settings;
  const capability = CAPABILITY_OF.get(method);
  if (!onRequest || (capability && !Reflect.get(capabilities, capability))) return undefined;
  return (signal) => onRequest(params ? { method, params } : { method }, { signal });
}

/** Gives the fields that an accepted form leaves out their defaults. Any other answer stays as it is. */
export function withDefaults({ method, params }: Request, answer: Result): Result {
  const fields = isRecord(params?.requestedSchema) && params.requestedSchema.properties;
  if (method !== ELICIT || answer?.action !== 'accept' || !isRecord(fields)) return answer;
  const { content } = answer as ElicitResult;
  const defaults = Object.entries(fields).flatMap(([name, field]) =>
    isRecord(field) && field.default !== undefined && content?.[name] === undefined ? [[name, field.default]] : [],
  );
  return { ...answer, content: { ...content, ...Object.fromEntries(defaults) } };
}

/** https://modelcontextprotocol.io/specification/2025-11-25/client/elicitation#capabilities */
export function checkElicitationMode({ method, params }: Request, { settings }: Call): void {
  if (method !== ELICIT) return;
  const { form, url } = settings.capabilities.elicitation ?? {};
  const isDeclared = params?.mode === 'url' ? url : (form ?? !url);
  if (!isDeclared) throw new McpError(ErrorCode.InvalidParams, 'The client did not declare this mode of elicitation');
}

/** Gives the original, since parsing drops schema keywords that a form can use. */
function checkElicitation(params: Request['params']): ElicitRequestParams {
  // The SDK's schema knows no `bigint`, and requires the `elicitationId` that revision 2026-07-28 removed.
  const comparable: unknown = JSON.parse(stringifyExactJson({ elicitationId: '', ...params }));
  if (ElicitRequestParamsSchema.safeParse(comparable).success) return params as ElicitRequestParams;
  throw new McpError(ErrorCode.InvalidParams, 'The client was sent a malformed elicitation');
}
