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

/** Tells whether a CDN wants a browser to prove that a person is present. */
export function isBotChallenge({ headers }: Response, body: string): boolean {
  const marks = ['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action'].map((name) => headers.get(name));
  if (marks.includes('challenge') || marks.includes('captcha')) return true;
  return /^\s*</.test(body) && /<title>(Just a moment|Attention Required)|captcha/i.test(body.slice(0, 20_000));
}

/** A proxy that adds a header which is already there makes it "a, a". */
export function undoubleHeader(value: string): string {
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
 * know. Returns the revision to try after such an error: the newest older one that the error names, or else the next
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
