// What real servers, gateways and load balancers say over HTTP, and what it means.
import { HopwiseError } from '@hopwise/core';
import { isRecord, stringifyExactJson } from '@hopwise/core/internal';
import { ErrorCode, McpError, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import { MODERN_VERSION } from '../protocol.ts';

/** The cookies with which load balancers keep a client on one replica. None of them says who the user is. */
export const AFFINITY_COOKIES: readonly string[] = Object.values({
  aws: ['AWSALB', 'AWSALBCORS', 'AWSALBTG', 'AWSALBTGCORS', 'AWSALBAPP-*', 'AWSELB', 'AWSELBCORS'],
  azure: ['ARRAffinity', 'ARRAffinitySameSite', 'ApplicationGatewayAffinity*', 'ASLBSA', 'ASLBSACORS', 'acaAffinity'],
  google: ['GCLB', 'GCILB', 'GAESA'],
  otherClouds: ['__cflb', 'DO-LB', 'heroku-session-affinity'],
  selfHosted: ['INGRESSCOOKIE', 'route', 'srv_id', 'SERVERID', 'ROUTEID', 'BIGipServer*'],
}).flat();

/**
 * Like a 5xx, these can come after the work: a timeout, a conflict, a failed backend, and three that proxies invent.
 * So can a 404, which nginx gives in place of a 502 or 504 when its error page is missing.
 */
const CAN_FOLLOW_THE_WORK = [404, 408, 409, 424, 444, 460, 499];

/** Tells whether a status says that the request was not run. Its body can still show that it was. */
export function isRejectionStatus(status: number): boolean {
  return status === 307 || status === 308 || (status >= 400 && status < 500 && !CAN_FOLLOW_THE_WORK.includes(status));
}

/** A restarted TypeScript SDK server says "Server not initialized", and does not mention the session. */
const ABOUT_THE_SESSION = /(?<!pos|ob)session|not initiali[sz]ed/i;
/** "Closed" and "terminated" are left out: they are also said to a request that was running at the time. */
const NO_SUCH_SESSION = /not[ _-]?found|unknown|invalid|expired|no valid|not exist|not initiali[sz]ed/i;
/** A session layer says a line or two. A longer text is a web page, in which any word can turn up. */
const MAX_SESSION_TEXT = 1000;
const SESSION_NOT_FOUND = -32001;

/**
 * Tells whether an error reply could mean that the session is gone. `'stated'` means that it reads as the session
 * layer's own, whatever its content type: Express labels a plain "Session not found" as HTML.
 *
 * @param text The JSON-RPC error's message, or else the body.
 */
export function signOfLostSession(status: number, text: string, code?: unknown): 'stated' | 'possible' | undefined {
  if (text.length <= MAX_SESSION_TEXT && ABOUT_THE_SESSION.test(text)) {
    return status >= 400 || NO_SUCH_SESSION.test(text) ? 'stated' : 'possible';
  }
  if (status !== 404) return undefined;
  // The specification asks only for the status, and some servers send no more.
  return text.trim() === '' || code === SESSION_NOT_FOUND ? 'stated' : 'possible';
}

/** AWS API Gateway renames the header. */
export function hasChallenge({ headers }: Response): boolean {
  return headers.has('www-authenticate') || headers.has('x-amzn-remapped-www-authenticate');
}

/** Tells whether a CDN wants a browser to prove that a person is present. */
export function isBotChallenge({ headers }: Response, body: string): boolean {
  const marks = ['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action'].map((name) => headers.get(name));
  if (marks.includes('challenge') || marks.includes('captcha')) return true;
  return /^\s*</.test(body) && /<title>(Just a moment|Attention Required)|captcha/i.test(body.slice(0, 20_000));
}

/** A proxy that adds a header which is already there makes it "a, a". */
export function withoutRepeats(value: string): string {
  const [first = value, ...others] = value.split(', ');
  return others.every((other) => other === first) ? first : value;
}

/** Seconds or a date (https://www.rfc-editor.org/rfc/rfc9110#field.retry-after), or the Unix time that some send. */
export function parseRetryAfter(value: string | null): number | undefined {
  if (!value) return undefined;
  const isNumber = /^\d+(\.\d+)?$/.test(value);
  const number = Number(value);
  if (isNumber && number < 1e9) return number * 1000;
  const time = isNumber ? number * (number < 1e12 ? 1000 : 1) : Date.parse(value);
  return Number.isNaN(time) ? undefined : Math.max(time - Date.now(), 0);
}

/**
 * A server should answer `initialize` with a revision that it has, but some older ones reject any that they do not
 * know. Gives the revision to try after such an error: the newest older one that the error names, or else the next
 * older one.
 */
export function olderVersionAfter(failure: unknown, rejected: string): string | undefined {
  const text = textOfBadRequest(failure);
  if (!/version/i.test(text) || text.includes(MODERN_VERSION)) return undefined;
  const older = SUPPORTED_PROTOCOL_VERSIONS.filter((version) => version < rejected);
  return older.find((version) => text.includes(version)) ?? older.find((version) => version >= '2024-11-05');
}

function textOfBadRequest(failure: unknown): string {
  if (failure instanceof HopwiseError) return failure.status === 400 ? (failure.serverText ?? '') : '';
  if (!(failure instanceof McpError) || failure.code === ErrorCode.MethodNotFound) return '';
  return `${failure.message} ${isRecord(failure.data) ? stringifyExactJson(failure.data) : ''}`;
}
