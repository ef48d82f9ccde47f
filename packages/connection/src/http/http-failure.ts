import { HopwiseError } from '@hopwise/core';
import { discardBody, displayUrl, isRecord, parseJson } from '@hopwise/core/internal';
import { type Attempt, AttemptError } from '../call/attempt.ts';
import { quote } from '../call/redact.ts';
import type { ReplayReason } from '../events.ts';
import type { Params } from '../options.ts';
import { readErrorText } from './body.ts';
import { mediaType, type Reply } from './endpoint.ts';

const REASONS: Record<number, ReplayReason> = {
  401: 'unauthorized',
  408: 'unavailable',
  429: 'throttled',
  502: 'unavailable',
  503: 'unavailable',
  504: 'unavailable',
};
const ADVICE: Record<number, string> = {
  401: 'Check the credential',
  403: 'Check what the credential is allowed to do',
  404: 'Check "url"',
  405: 'Check "url"',
  429: 'Try again later',
};
/** Method not found, invalid params and internal error: these are about the request, whatever words they use. */
const CODES_OF_THE_REQUEST: readonly unknown[] = [-32601, -32602, -32603];
const SESSION_NOT_FOUND = -32001;

/** What a response that is not the one we hoped for comes to. */
export interface HttpFailure {
  failure: AttemptError;
  /** The JSON-RPC response, where the server chose to send its answer with an error status. */
  answer?: string;
}

/** Reads a response with an error status or the wrong content type, and says what went wrong. */
export async function classifyHttpFailure(
  reply: Reply,
  { call, requestId }: Attempt,
  inSession = false,
): Promise<HttpFailure> {
  const { response } = reply;
  const { status } = response;
  const isPage = mediaType(response) === 'text/html';
  if (response.ok || reply.wasMoved) {
    discardBody(response);
    if (response.ok && isPage) return { failure: signInPage(reply) };
    const type = quote(mediaType(response) ?? 'none', call);
    return { failure: unexpectedReply(reply, response.ok ? `the content type "${type}"` : `HTTP ${status}`) };
  }

  const body = await readErrorText(response, call);
  const json = parseJson(body);
  const { id, result, error }: Params = isRecord(json) ? json : {};
  const rpcError = isRecord(error) ? error : undefined;
  const isAddressed = requestId !== undefined && id === requestId;
  const said = isPage ? '' : quote(typeof rpcError?.message === 'string' ? rpcError.message : body, call);
  const failed = (advice: string, reason?: ReplayReason): AttemptError =>
    new AttemptError(httpError(reply, said, advice), reason);
  const advice = ADVICE[status] ?? 'Check the server';

  // Whatever the status says, a request that has a result has run.
  if (isAddressed && isRecord(result)) return { failure: failed(advice), answer: body };
  if (status === 401 && new URL(reply.url).origin !== new URL(call.settings.server).origin) {
    const cure = `If you trust it, set "url" to ${displayUrl(reply.url)}`;
    return { failure: failed(`Credentials do not follow a redirect to another origin. ${cure}`) };
  }
  if (
    inSession &&
    (call.settings.isSessionLost?.({ status, body }) || isSessionLoss(status, body, rpcError, isAddressed))
  ) {
    const cure = 'If it has several replicas, check that a session stays with one';
    return { failure: failed(`The server lost the session. ${cure}`, 'session-lost') };
  }
  const reason = REASONS[status];
  const isAnswer = isAddressed && rpcError && !reason && status !== 403;
  return { failure: failed(advice, reason), answer: isAnswer ? body : undefined };
}

/** The server sent `what` in place of an MCP message. */
export function unexpectedReply(reply: Reply, what: string): AttemptError {
  const advice = reply.wasMoved
    ? `A 301 or 302 turned the POST into a GET. Set "url" to ${displayUrl(reply.url)}`
    : 'Check that "url" is an MCP endpoint';
  const message = `${route(reply)} answered with ${what}. ${advice}.`;
  return new AttemptError(new HopwiseError(reply.wasMoved ? 'REDIRECT_REFUSED' : 'PROTOCOL_ERROR', message));
}

/** Tells whether an error response says that the session is gone. */
function isSessionLoss(status: number, body: string, rpcError: Params | undefined, isAddressed: boolean): boolean {
  if ((status !== 400 && status !== 404) || CODES_OF_THE_REQUEST.includes(rpcError?.code)) return false;
  if (!rpcError || !isAddressed) return status === 404 || /session/i.test(body);
  // It may be a tool's own "invoice not found", sent with a status to match. A replay would run that tool again.
  return /session/i.test(String(rpcError.message)) || (status === 404 && rpcError.code === SESSION_NOT_FOUND);
}

function signInPage(reply: Reply): AttemptError {
  const advice = 'A sign-in gateway may be in the way. Check "url", and give the gateway its credential in "headers"';
  return new AttemptError(new HopwiseError('PROTOCOL_ERROR', `${route(reply)} answered with a web page. ${advice}.`));
}

function httpError(reply: Reply, said: string, advice: string): HopwiseError {
  const { status, headers } = reply.response;
  const retryAfterMs = parseRetryAfter(headers.get('retry-after'));
  const message = `${route(reply)} answered HTTP ${status}${said && ` (${said})`}. ${advice}.`;
  return new HopwiseError('HTTP_ERROR', message, { status, ...(retryAfterMs !== undefined && { retryAfterMs }) });
}

function route({ hops }: Reply): string {
  return hops.map(displayUrl).join(' -> ');
}

/** Seconds or a date: https://www.rfc-editor.org/rfc/rfc9110#field.retry-after */
function parseRetryAfter(value: string | null): number | undefined {
  if (!value) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
