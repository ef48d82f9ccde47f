import { isRecord, isReplayable, parseJson, setIoTimeout } from '@hopwise/core/internal';
import { type Challenge, parseChallenge } from '../protocol/challenge.ts';
import { text } from '../protocol/fields.ts';
import { hasSession, type OutgoingRequest } from './sessions.ts';

/** A 401 or 403 that asks for a token, or for one with more scopes. */
export interface Rejection {
  challenge: Challenge;
  /** The server's own words, not yet redacted. */
  reason: string | undefined;
}

interface BodyStart {
  content: string;
  isWhole: boolean;
}

const MAX_BODY_LENGTH = 65_536;
const BODY_WAIT_MS = 1000;

/** No tool runs for these, so a 401 can only be about the token, whatever its body. */
const PROTOCOL_METHOD = /^(initialize|ping|server\/discover|.+\/list)$/;
/** These only repeat the status. */
const SAYS_NOTHING = /^(invalid_token|insufficient_scope|unauthorized|forbidden)$/i;
const SESSION_LOST = /session( id)? (not found|is unknown)|(unknown|invalid|no valid|no such) (mcp )?session/i;

/**
 * Reads a 401 or a 403 without consuming it. It gives `undefined` if the response is not about the token, and is the
 * caller's to read. A replay could then run a tool twice: servers also send a tool's own answer under a 401.
 */
export async function readRejection(
  response: Response,
  request: OutgoingRequest,
  requestBody: RequestInit['body'],
): Promise<Rejection | undefined> {
  const challenge = parseChallenge(response.headers);
  if (response.status === 403 && challenge.error !== 'insufficient_scope') return undefined;

  const { content, isWhole } = await readStart(response.clone());
  const messages = parseMessages(content);
  const isTruncatedAnswer = !isWhole && /"(jsonrpc|result)"\s*:/.test(content) && messages.length === 0;
  if (isTruncatedAnswer || messages.some((message) => message.jsonrpc && 'result' in message)) return undefined;

  const texts = [challenge.description, ...reasonsIn(messages[0]), plainText(content)];
  const reason = texts.map(text).find((said) => said && !SAYS_NOTHING.test(said));
  if (challenge.isOAuth) return { challenge, reason };
  if (hasSession(request) && SESSION_LOST.test(content)) return undefined;
  return (await isErrorOfCall(messages, requestBody)) ? undefined : { challenge, reason };
}

/** Reads as much of a body as comes promptly, up to a limit. */
async function readStart({ body }: Response): Promise<BodyStart> {
  if (!(body instanceof ReadableStream)) return { content: '', isWhole: true };
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const start = { content: '', isWhole: true };
  const stop = (): void => {
    start.isWhole = false;
    reader.cancel().catch(() => {});
  };
  const cancelTimer = setIoTimeout(stop, BODY_WAIT_MS);
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      start.content += read.value;
      if (start.content.length > MAX_BODY_LENGTH) stop();
    }
  } catch {
    stop();
  }
  cancelTimer();
  return start;
}

/** Gives the JSON objects in a body, which may be one, a batch or an event stream. */
function parseMessages(content: string): Record<string, unknown>[] {
  const events = [...content.matchAll(/^data:(.*)/gm)].map(([, data = '']) => data);
  return [content, ...events].flatMap(parseJson).filter(isRecord);
}

/** Tells whether one of `messages` is the JSON-RPC error for a request in `body` that may have run a tool. */
async function isErrorOfCall(messages: Record<string, unknown>[], body: RequestInit['body']): Promise<boolean> {
  const ids = messages.filter(({ jsonrpc, error, id }) => jsonrpc && error && id != null).map(({ id }) => String(id));
  if (ids.length === 0 || !isReplayable(body)) return false;
  const requests = parseMessages(await new Response(body).text());
  return requests.some(({ id, method }) => ids.includes(String(id)) && !PROTOCOL_METHOD.test(String(method)));
}

function reasonsIn({ error_description, error, message, detail }: Record<string, unknown> = {}): unknown[] {
  return [error_description, Object(error).message, message, detail, error];
}

/** A page or a document says nothing useful in one line. */
function plainText(content: string): string | undefined {
  return /^\s*[<{[]/.test(content) ? undefined : text(content.trim());
}
