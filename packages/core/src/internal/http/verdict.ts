// Can this request have run? A server, or a gateway in front of it, can give any status after a tool's work is done.
// So a status alone seldom proves anything, and whoever replays a request or reports its failure asks here.

import type { Next } from '../../compose.ts';
import { isRecord, parseJson } from '../json.ts';
import { withTimeout } from '../timeout.ts';
import { type BodyText, discardBody, isReplayable, readBody } from './body.ts';
import { copyHeaders, type HeaderRecord } from './headers.ts';

/**
 * What a response shows about its request.
 * - `answered`: it holds the request's own result or error, whatever its status.
 * - `rejected`: there is proof that the request did not run.
 * - `unproven`: it reads as a rejection, but a gateway can say the same after the work.
 * - `unknown`: the request may well have run.
 */
export type Verdict = 'answered' | 'rejected' | 'unproven' | 'unknown';

/** What has to be known of a request to judge its response. */
export interface JudgedRequest {
  /** The JSON-RPC ids in it, as text since some servers echo them so. */
  ids: (string | undefined)[];
  isIdempotent: boolean;
}

export interface Judgement {
  verdict: Verdict;
  /** Whether sending the request again cannot run a tool twice. */
  isSafeToRepeat: boolean;
  /** As much of the body as was read. */
  body: string;
  /** The JSON object that the body holds, if any: the answer if there is one, and else the last. */
  message: Fields | undefined;
  /** The JSON that `message` was read from. */
  json: string;
}

type Fields = Record<string, unknown>;

const IDEMPOTENT_METHODS = new Set([
  'initialize',
  'ping',
  'server/discover',
  'tools/list',
  'prompts/list',
  'prompts/get',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'resources/subscribe',
  'resources/unsubscribe',
  'completion/complete',
  'logging/setLevel',
  'tasks/get',
  'tasks/list',
  'tasks/result',
]);

/**
 * Like a 5xx, these often come after the work: a timeout, a conflict, a failed backend, and three that proxies invent.
 * So does a 404, which nginx gives in place of a 502 or 504 when its error page is missing.
 */
const FOLLOWS_THE_WORK = [404, 408, 409, 424, 444, 460, 499];
/** Under these, even an error with the request's id is a gateway's. */
export const GATEWAY_FAILURES: readonly number[] = [408, 502, 503, 504];

/** A rejection is short, and comes at once. */
const MAX_REJECTION_BYTES = 65_536;
/** An answer ends its stream, so only the last events are parsed. */
const MAX_EVENTS = 10;
const EVENT_END = /\r?\n\r?\n/;
const BODY_WAIT_MS = 1000;
const PROBE_TIMEOUT_MS = 5000;

/** Each layer that a response passes asks about it, and only the first reads it or sends a probe. */
const judged = new WeakMap<Response, Judgement>();

/** Tells whether a method has the same effect whether it runs once or twice. An unknown method may not. */
export function isIdempotentMethod(method: string): boolean {
  return IDEMPOTENT_METHODS.has(method);
}

/**
 * Judges a response without consuming it. A 401 with no challenge counts as a rejection only if a ping with the same
 * credential gets one too.
 *
 * @param send What gave `response` for `url` and `init`.
 * @param request Default: read from the body in `init`.
 */
export async function judgeResponse(
  response: Response,
  { send, url, init }: { send: Next; url: string | URL; init: RequestInit },
  request?: JudgedRequest,
): Promise<Judgement> {
  const known = judged.get(response);
  if (known) return known;

  request ??= await describeRequest(init);
  const isWorthReading = readsAsRejection(response.status) && !response.bodyUsed;
  const body = isWorthReading ? await readBody(response.clone(), MAX_REJECTION_BYTES, BODY_WAIT_MS) : undefined;
  let judgement = judgeBody(response, body ?? { text: '', end: 'late' }, request);
  const needsProbe = judgement.verdict === 'unproven' && response.status === 401 && !request.isIdempotent;
  if (needsProbe && (await isPingRefused(send, url, init))) {
    judgement = { ...judgement, verdict: 'rejected', isSafeToRepeat: true };
  }
  judged.set(response, judgement);
  return judgement;
}

/** Judges a response whose body has been read. It sends no probe. */
export function judgeBody(response: Response, body: BodyText, request: JudgedRequest): Judgement {
  const messages = messagesIn(body.text);
  const own = messages.findLast(({ message }) => request.ids.includes(idOf(message)));
  const { message, json = body.text } = own ?? messages.at(-1) ?? {};
  const verdict = own ? verdictOnOwn(response, own.message, request) : verdictOnOther(response, message, body, request);
  const isSafeToRepeat = verdict === 'rejected' || request.isIdempotent;
  return { verdict, isSafeToRepeat, body: body.text, message, json };
}

/** A message with the request's id is its answer: a tool can fail with a 401 or a 429 after doing its work. */
function verdictOnOwn(response: Response, { result, error }: Fields, { isIdempotent }: JudgedRequest): Verdict {
  const { status } = response;
  if (isRecord(result)) return 'answered';
  if (!isRecord(error) || GATEWAY_FAILURES.includes(status)) return 'unknown';

  const isAboutCredential = status === 401 || status === 403;
  // A challenge for a token comes from the authorization layer. Any other may be one that the tool has passed on.
  const asksForToken = /bearer|dpop|resource_metadata/i.test(challengeOf(response.headers) ?? '');
  if (isAboutCredential && asksForToken) return 'rejected';
  // Where a repeat does no harm, the status is more useful than the error.
  return isIdempotent && (isAboutCredential || status === 429) ? 'unproven' : 'answered';
}

function verdictOnOther(
  response: Response,
  message: Fields | undefined,
  body: BodyText,
  request: JudgedRequest,
): Verdict {
  const { status, headers } = response;
  // If fetch followed a redirect itself, this may be the status of a request after the one that ran.
  if (response.redirected && !request.isIdempotent) return 'unknown';
  if (status === 307 || status === 308 || status === 407) return 'rejected';
  if (!readsAsRejection(status)) return 'unknown';

  // What cannot be matched to the request, or cannot be read, may be its answer.
  const isIncomplete = body.end !== 'whole' && !message;
  const signsOfAnswer = [/"jsonrpc"\s*:/, /"result"\s*:/].filter((sign) => sign.test(body.text));
  if (signsOfAnswer.length >= (isIncomplete ? 1 : 2)) return 'unknown';
  if (challengeOf(headers) !== null) return 'rejected';
  const mayStartAnswer = /^\s*($|[{[]|\w*:)/.test(body.text);
  if (isIncomplete && mayStartAnswer) return request.isIdempotent ? 'unproven' : 'unknown';

  if (status === 401) return 'unproven';
  // A probe says nothing about a rate limit, and a client that took no 429 at its word could not back off and retry.
  if (status === 429) return 'rejected';
  return message?.jsonrpc && isRecord(message.error) ? 'rejected' : 'unproven';
}

function idOf({ id }: Fields): string | undefined {
  return typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
}

function readsAsRejection(status: number): boolean {
  return status >= 400 && status < 500 && !FOLLOWS_THE_WORK.includes(status);
}

/** Returns `WWW-Authenticate`, also under the name that AWS API Gateway gives it. */
export function challengeOf(headers: Headers): string | null {
  return headers.get('www-authenticate') ?? headers.get('x-amzn-remapped-www-authenticate');
}

/** Returns the JSON objects in a body, which may be one, a batch or an event stream, whatever its stated type. */
export function messagesIn(body: string): { message: Fields; json: string }[] {
  const dataOf = (event: string): string => event.match(/(?<=^data:).*/gm)?.join('\n') ?? '';
  const lastEvents = (): string[] => body.trimEnd().split(EVENT_END).slice(-MAX_EVENTS);
  const texts = /^data:/m.test(body) ? lastEvents().map(dataOf) : [body];
  return texts.flatMap((json) => objectsIn(json).map((message) => ({ message, json })));
}

/** Returns the object that a JSON text is, or those in its batch. */
function objectsIn(json: string): Fields[] {
  return [parseJson(json)].flat().filter(isRecord);
}

/** A request that is not JSON-RPC runs no tool, so it counts as idempotent. */
async function describeRequest({ body }: RequestInit): Promise<JudgedRequest> {
  const text = isReplayable(body) ? await new Response(body).text() : '';
  const messages = objectsIn(text).filter(({ jsonrpc, method }) => jsonrpc && typeof method === 'string');
  return {
    ids: messages.map(idOf).filter((id) => id !== undefined),
    isIdempotent: messages.every(({ method }) => isIdempotentMethod(String(method))),
  };
}

/** Sends a ping with the request's own headers, and tells whether it too gets a 401 with no challenge. */
async function isPingRefused(send: Next, url: string | URL, init: RequestInit): Promise<boolean> {
  const kept = Object.entries(copyHeaders(init)).filter(([name]) => !/^(content-|mcp-(name|param-))/.test(name));
  const headers: HeaderRecord = { ...Object.fromEntries(kept), 'content-type': 'application/json' };
  if (headers['mcp-method']) headers['mcp-method'] = 'ping';
  const body = JSON.stringify({ jsonrpc: '2.0', id: 'hopwise-probe', method: 'ping' });
  try {
    const limit = { ms: PROBE_TIMEOUT_MS, signals: [init.signal] };
    const response = await withTimeout(limit, (signal) => send(url, { ...init, headers, body, signal }));
    discardBody(response);
    return response.status === 401 && challengeOf(response.headers) === null;
  } catch {
    return false;
  }
}

/** A restarted TypeScript SDK server says "Server not initialized", and does not mention the session. */
const ABOUT_THE_SESSION = /(?<!pos|ob)session|not initiali[sz]ed/i;
/** "Closed" and "terminated" are left out: they are also said to a request that was running at the time. */
const NO_SUCH_SESSION = /not[ _-]?found|unknown|invalid|expired|no valid|no such|not exist|not initiali[sz]ed/i;
/** Under a 401, a session that is spoken of in these words is the user's login. */
const ABOUT_THE_LOGIN = /expired|token|log ?in/i;
/** A session layer says a line or two. A longer text is a web page, in which any word can turn up. */
const MAX_SESSION_TEXT = 1000;
const SESSION_NOT_FOUND = -32001;

/**
 * Tells whether an error could mean that the MCP session is gone. `'stated'` means that it reads as the session
 * layer's own, whatever its content type: Express labels a plain "Session not found" as HTML.
 *
 * @param text The JSON-RPC error's message, or else the body.
 */
export function signOfLostSession(status: number, text: string, code?: unknown): 'stated' | 'possible' | undefined {
  if (text.length <= MAX_SESSION_TEXT && ABOUT_THE_SESSION.test(text)) {
    if (status === 401 && ABOUT_THE_LOGIN.test(text)) return 'possible';
    const isStatusEnough = status >= 400 && status !== 401;
    return isStatusEnough || NO_SUCH_SESSION.test(text) ? 'stated' : 'possible';
  }
  if (status !== 404) return undefined;
  // The specification asks only for the status, and some servers send no more.
  return text.trim() === '' || code === SESSION_NOT_FOUND ? 'stated' : 'possible';
}
