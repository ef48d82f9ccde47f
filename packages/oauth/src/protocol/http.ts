import { type ErrorDetails, findHopwiseError, HopwiseError, type Next } from '@hopwise/core';
import { formatDuration, isTransientStatus, withTimeout } from '@hopwise/core/internal';
import type { HeaderRecord, HopwiseInit } from '@hopwise/core/internal/http';
import {
  ADDED_HEADERS,
  displayUrl,
  isLoopback,
  isSecure,
  type Network,
  networkOf,
  readBody,
  secretsInRequest,
} from '@hopwise/core/internal/http';
import { followRedirects } from '@hopwise/redirects';
import { parseReplyBody } from '../quirks/providers.ts';

/** Returns all the IP addresses of a host name. */
export type Lookup = (hostname: string) => Promise<readonly string[]>;

/** How OAuth requests are sent, and the URLs that the user chose, which are trusted as a server's are not. */
export interface Transport {
  url: URL;
  authorizationServerUrl?: string;
  authorizationEndpoint?: string;
  deviceAuthorizationEndpoint?: string;
  tokenEndpoint?: string;
  trustedIssuer?: string;
  fetch: Next;
  lookup?: Lookup;
  timeoutMs: number;
  maxReplyBytes: number;
}

export const TELL_THE_OWNER = { advice: "Tell the server's owner." } as const;

/** An OAuth reply, read whole. */
export interface OAuthReply {
  status: number;
  headers: Headers;
  /** The body as it came. */
  text: string;
  /** The body's fields. Empty unless it was a JSON object or a form. */
  body: Record<string, unknown>;
  /** The values of the request's headers and query, which the reply may echo. */
  secrets: string[];
}

/**
 * Makes one OAuth request, under the time and size limits. A request with a body may carry credentials, so it follows
 * no redirect off its origin; any other follows those that the address guard allows.
 * @throws `AUTH_UNAVAILABLE` when no whole reply came.
 */
export async function request(transport: Transport, url: string, init: RequestInit = {}): Promise<OAuthReply> {
  const { fetch, timeoutMs, maxReplyBytes } = transport;
  const send = followRedirects({
    // This fetch is given other origins' URLs in any case, and `onHop` checks each of them.
    crossOrigin: true,
    async onHop({ from, to }) {
      const leaves = init.body && to.origin !== from.origin;
      const problem = leaves ? 'it leaves the origin' : await addressProblem(transport, to);
      if (problem) throw new HopwiseError('REDIRECT_REFUSED', `Refused a redirect to ${displayUrl(to)}: ${problem}.`);
    },
  })(fetch);
  const headers = new Headers(init.headers);
  if (!headers.has('accept')) headers.set('accept', 'application/json');
  const added: HeaderRecord[] = [];
  const onTimeout = (): Error => unavailable(url, `took more than ${formatDuration(timeoutMs)}`);
  try {
    return await withTimeout({ ms: timeoutMs, onTimeout, signals: [init.signal] }, async (signal) => {
      const recording: HopwiseInit = { ...init, headers, signal, [ADDED_HEADERS]: added };
      const response = await send(url, recording);
      const text = await readText(response, maxReplyBytes);
      const secrets = [headers, ...added].flatMap((sent) => secretsInRequest(url, sent));
      return { status: response.status, headers: response.headers, text, body: parseReplyBody(text), secrets };
    });
  } catch (error) {
    init.signal?.throwIfAborted();
    throw translate(url, error);
  }
}

/** Tells whether a reply reports a temporary failure, and not a decision about the request. */
export function isTransientReply({ status, body }: OAuthReply): boolean {
  const saysSo = body.error === 'temporarily_unavailable' || body.error === 'server_error';
  return isTransientStatus(status) || saysSo;
}

/** Says that the authorization server at `url` had trouble that may be temporary. */
export function unavailable(url: string, trouble: string, details: ErrorDetails = {}): HopwiseError {
  return new HopwiseError('AUTH_UNAVAILABLE', `The OAuth request to ${displayUrl(url)} ${trouble}.`, {
    advice: 'Any stored login is kept: try again later.',
    ...details,
  });
}

/** Names a foreign error by its code alone, such as ECONNREFUSED: its message and fields can quote a secret. */
export function errorCode(error: unknown): string {
  const { code, name, cause } = Object(error);
  const labels: unknown[] = [Object(cause).code, code, name];
  return labels.find((label): label is string => typeof label === 'string' && /^[A-Z]\w{1,40}$/.test(label)) ?? 'Error';
}

function translate(url: string, error: unknown): HopwiseError {
  const ours = findHopwiseError(error);
  if (!ours) return unavailable(url, `failed (${errorCode(error)})`);
  if (ours.code !== 'REDIRECT_REFUSED' && ours.code !== 'LIMIT_EXCEEDED') return ours;
  const { problem, advice = TELL_THE_OWNER.advice, option } = ours;
  return unavailable(url, `failed (${problem.replace(/\.$/, '')})`, { cause: ours, advice, option });
}

async function readText(response: Response, maxBytes: number): Promise<string> {
  const { text, end, error } = await readBody(response, maxBytes);
  if (end === 'whole') return text;
  if (end === 'cut') throw error;
  const details = { advice: 'Raise "maxReplyBytes".', option: 'maxReplyBytes' };
  throw new HopwiseError('LIMIT_EXCEEDED', `The reply is over ${maxBytes} bytes.`, details);
}

// A server names the URLs that discovery visits, so it must not be able to aim requests at this machine or its network.
// https://modelcontextprotocol.io/specification/2025-11-25/basic/security_best_practices#server-side-request-forgery-ssrf

/** A name with no dot, or under a suffix that public DNS does not have, can only be on the local network. */
const PRIVATE_NAME = /^[^.]+\.?$|\.(internal|intranet|local|localdomain|lan|home|corp|private|svc|home\.arpa)\.?$/;

/**
 * Says why a URL that a server supplied must not be visited, or returns `undefined` if it may be. A public MCP server
 * may name only public addresses, and a private one no loopback address. An origin that the user configured is allowed.
 */
export async function addressProblem(options: Transport, address: string | URL): Promise<string | undefined> {
  const target = URL.canParse(address) ? new URL(address) : undefined;
  if (!target || !isSecure(target) || target.username || target.password) return 'it is not a plain https URL';
  if (isLoopback(options.url) || isConfiguredOrigin(options, target)) return undefined;

  const networks = await networksOf(options, target);
  if (networks.every((network) => network === 'public')) return undefined;
  const own = await networksOf(options, options.url);
  if (networks.includes('loopback') && own.some((network) => network !== 'loopback')) {
    return 'it is a loopback address, and the MCP server is not';
  }
  return own.includes('public') ? 'it is a private address, and the MCP server is not' : undefined;
}

/** @throws `LOGIN_FAILED` if an address that a login needs, which `description` names, must not be visited. */
export async function assertSafeAddress(
  options: Transport,
  address: string,
  description: string,
  details: ErrorDetails = TELL_THE_OWNER,
): Promise<void> {
  const problem = await addressProblem(options, address);
  if (problem) throw new HopwiseError('LOGIN_FAILED', `Refused ${description}: ${problem}.`, details);
}

function isConfiguredOrigin(options: Transport, { origin }: URL): boolean {
  const { url, authorizationServerUrl, authorizationEndpoint, deviceAuthorizationEndpoint, tokenEndpoint } = options;
  const configured = [url, authorizationServerUrl, authorizationEndpoint, deviceAuthorizationEndpoint, tokenEndpoint];
  return configured.some((other) => other && new URL(other).origin === origin);
}

/** Returns the network of each address that a URL's host stands for. */
async function networksOf({ lookup, timeoutMs }: Transport, url: URL): Promise<Network[]> {
  if (isLoopback(url)) return ['loopback'];
  const { hostname } = url;
  if (/^\[|^[\d.]+$/.test(hostname)) return classify([hostname.replace(/[[\]]/g, '')]);
  if (PRIVATE_NAME.test(hostname)) return ['private'];

  // Behind a proxy this machine may resolve no public name at all, so a failed lookup counts for nothing.
  const addresses = lookup && (await withTimeout({ ms: timeoutMs }, () => lookup(hostname)).catch(() => undefined));
  return addresses?.length ? classify(addresses) : ['public'];
}

async function classify(addresses: readonly string[]): Promise<Network[]> {
  const { default: ipaddr } = await import('ipaddr.js');
  return addresses.map((address) => networkOf(address, ipaddr));
}
