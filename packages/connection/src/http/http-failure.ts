import { type ErrorDetails, HopwiseError } from '@hopwise/core';
import { discardBody, displayUrl, isRecord, parseJson } from '@hopwise/core/internal';
import { type Attempt, AttemptError } from '../call/attempt.ts';
import { quote } from '../call/redact.ts';
import type { ReplayReason } from '../events.ts';
import type { Params } from '../options.ts';
import { hasChallenge, isBotChallenge, parseRetryAfter, signOfLostSession } from '../quirks/http.ts';
import { readErrorText } from './body.ts';
import type { Reply } from './endpoint.ts';
import { PROXY_ADVICE } from './network-failure.ts';

const REASONS: Record<number, ReplayReason> = {
  401: 'unauthorized',
  408: 'unavailable',
  429: 'throttled',
  502: 'unavailable',
  503: 'unavailable',
  504: 'unavailable',
};
const CHECK_URL: ErrorDetails = { advice: 'Check that "url" is an MCP endpoint.', option: 'url' };
const ADVICE: Record<number, ErrorDetails> = {
  401: { advice: 'Check the credential in "headers".', option: 'headers' },
  403: { advice: 'Check what the credential in "headers" is allowed to do.', option: 'headers' },
  404: CHECK_URL,
  405: CHECK_URL,
  429: { advice: 'Try again later.' },
};

/** What an unexpected response comes to. */
export interface HttpFailure {
  failure: AttemptError;
  /** The JSON-RPC response, where the server chose to send its answer with an error status. */
  answer?: string;
}

/** Reads a response that has an error status or the wrong content type, and says what went wrong. */
export async function classifyHttpFailure(reply: Reply, attempt: Attempt, inSession = false): Promise<HttpFailure> {
  const { response, type } = reply;
  const { status } = response;
  if (reply.wasMoved || (response.ok && type === 'text/html')) {
    discardBody(response);
    if (response.ok && type === 'text/html') return { failure: webPage(reply, attempt) };
    return { failure: unexpectedReply(reply, attempt, response.ok ? 'no answer' : `HTTP ${status}`) };
  }

  const body = await readErrorText(response, attempt.call);
  if (response.ok) {
    const what = type ? `the content type "${quote(type, attempt.call)}"` : 'no content type';
    return { failure: unexpectedReply(reply, attempt, what, body) };
  }

  const { text, id, result, error } = findRpcResponse(body ?? '', type);
  const rpcError = isRecord(error) ? error : undefined;
  const message = typeof rpcError?.message === 'string' ? rpcError.message : (body ?? '');
  const isAddressed = attempt.requestId !== undefined && (id === attempt.requestId || id === `${attempt.requestId}`);
  // A body that could not be read does not count as an empty one.
  attempt.recordErrorReply({
    status,
    body: body ?? '',
    message: body === undefined ? '?' : message,
    code: rpcError?.code,
  });

  const reason = REASONS[status];
  const failure = httpFailure(reply, attempt, message, inSession);
  const isAnswer = isRecord(result) || (rpcError && isOwnError(response, attempt));
  if (isAddressed && isAnswer) return { failure, answer: text };
  // What we could not read, or could not match to the request, may have been its answer.
  const mayBeAnswer =
    body === undefined ? reason !== undefined : /"result"\s*:/.test(body) && body.includes('"jsonrpc"');
  if (mayBeAnswer) attempt.recordPossibleRun();
  return { failure };
}

/** The server sent `what` in place of an answer. */
export function unexpectedReply(reply: Reply, attempt: Attempt, what: string, body = ''): AttemptError {
  const { url } = attempt.call.settings;
  const problem = `${route(reply)} answered ${attempt.method} with ${what}.`;
  if (reply.wasMoved) {
    const advice = `A 301 or 302 turned the POST into a GET. Use the URL ${displayUrl(reply.url)}.`;
    return new AttemptError(new HopwiseError('REDIRECT_REFUSED', problem, { advice, url }));
  }
  const { error } = findRpcResponse(body, 'text/event-stream');
  const serverText =
    isRecord(error) && typeof error.message === 'string' ? quote(error.message, attempt.call) : undefined;
  const isMcp = reply.response.status === 202 || body.includes('"jsonrpc"');
  const advice = isMcp ? { advice: 'Check the server, and any proxy in front of it.' } : CHECK_URL;
  return new AttemptError(new HopwiseError('PROTOCOL_ERROR', problem, { ...advice, serverText, url }));
}

/**
 * Tells whether an error that has the request's id is the answer, whatever its status: a tool can fail with a 401 or a
 * 429 after doing its work. A challenge comes from the authorization layer, and a 502 from a gateway.
 */
function isOwnError(response: Response, { isIdempotent }: Attempt): boolean {
  const reason = REASONS[response.status];
  const isAboutCredential = response.status === 401 || response.status === 403;
  if (reason === 'unavailable' || (isAboutCredential && hasChallenge(response))) return false;
  // Where a replay does no harm, the status is the more useful of the two.
  return !(isIdempotent && (reason || isAboutCredential));
}

function httpFailure(reply: Reply, attempt: Attempt, message: string, inSession: boolean): AttemptError {
  const { response } = reply;
  const { status } = response;
  const { call, method } = attempt;
  const { url } = call.settings;
  const isPage = /^\s*</.test(message);
  const fail = (what: string, details: ErrorDetails, reason?: ReplayReason): AttemptError => {
    const error = new HopwiseError(
      status === 407 ? 'UNREACHABLE' : 'HTTP_ERROR',
      `${route(reply)} answered ${method} with HTTP ${status}${what}.`,
      {
        ...details,
        serverText: (!isPage && quote(message, call)) || undefined,
        url,
        status,
        retryAfterMs: parseRetryAfter(response.headers.get('retry-after')),
      },
    );
    return new AttemptError(error, reason);
  };

  if (status === 407) return fail('', { advice: PROXY_ADVICE });
  if (isBotChallenge(response, message)) {
    const advice = "Ask the server's operator to exempt this path from the CDN's bot protection.";
    return fail(" and a CDN's challenge page, which only a browser can pass", { advice });
  }
  if (status === 401 && url && new URL(reply.url).origin !== new URL(url).origin) {
    const advice = `Credentials do not follow a redirect to another origin. If you trust it, use the URL ${displayUrl(reply.url)}.`;
    return fail('', { advice });
  }
  if (inSession && status !== 401 && signOfLostSession(status, message) === 'stated') {
    const advice =
      'If it has several replicas, check that a session stays with one. If a cookie does that, name it in "cookies".';
    return fail(', as if it had lost the session', { advice, option: 'cookies' }, REASONS[status]);
  }
  return fail(isPage ? ' and a web page' : '', ADVICE[status] ?? { advice: 'Check the server.' }, REASONS[status]);
}

function webPage(reply: Reply, { call }: Attempt): AttemptError {
  const problem = `${route(reply)} answered with a web page. A sign-in gateway may be in the way.`;
  const advice = 'Check "url", and give the gateway its credential in "headers".';
  return new AttemptError(
    new HopwiseError('PROTOCOL_ERROR', problem, { advice, option: 'headers', url: call.settings.url }),
  );
}

/** Finds the JSON-RPC response in a body: alone, in a batch, or as the last event of a stream. */
function findRpcResponse(body: string, type: string | undefined): Params & { text: string } {
  const events = type === 'text/event-stream' ? body.trimEnd().split(/\r?\n\r?\n/) : [];
  const text =
    events
      .at(-1)
      ?.match(/(?<=^data:).*/gm)
      ?.join('\n') ?? body;
  const json = parseJson(text);
  const message: unknown = Array.isArray(json) ? json.at(-1) : json;
  return { ...(isRecord(message) && message), text };
}

function route({ hops }: Reply): string {
  return hops.map(displayUrl).join(' -> ');
}
