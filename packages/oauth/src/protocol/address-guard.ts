// A server names the URLs that discovery visits, so it must not be able to aim requests at this machine or its network.
// https://modelcontextprotocol.io/specification/2025-11-25/basic/security_best_practices#server-side-request-forgery-ssrf

import { type ErrorDetails, HopwiseError } from '@hopwise/core';
import { withTimeout } from '@hopwise/core/internal';
import { isLoopback, isSecure, type Network, networkOf } from '@hopwise/core/internal/http';

/** Returns all the IP addresses of a host name. */
export type Lookup = (hostname: string) => Promise<readonly string[]>;

/** The URLs that the user chose, and how to resolve the names of others. */
export interface GuardOptions {
  url: URL;
  authorizationServerUrl?: string;
  authorizationEndpoint?: string;
  deviceAuthorizationEndpoint?: string;
  tokenEndpoint?: string;
  trustedIssuer?: string;
  lookup?: Lookup;
  timeoutMs: number;
}

export const TELL_THE_OWNER = { advice: "Tell the server's owner." } as const;

/** A name with no dot, or under a suffix that public DNS does not have, can only be on the local network. */
const PRIVATE_NAME = /^[^.]+\.?$|\.(internal|intranet|local|localdomain|lan|home|corp|private|svc|home\.arpa)\.?$/;

/**
 * Says why a URL that a server supplied must not be visited, or returns `undefined` if it may be. A public MCP server
 * may name only public addresses, and a private one no loopback address. An origin that the user configured is allowed.
 */
export async function addressProblem(options: GuardOptions, address: string | URL): Promise<string | undefined> {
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
  options: GuardOptions,
  address: string,
  description: string,
  details: ErrorDetails = TELL_THE_OWNER,
): Promise<void> {
  const problem = await addressProblem(options, address);
  if (problem) throw new HopwiseError('LOGIN_FAILED', `Refused ${description}: ${problem}.`, details);
}

function isConfiguredOrigin(options: GuardOptions, { origin }: URL): boolean {
  const { url, authorizationServerUrl, authorizationEndpoint, deviceAuthorizationEndpoint, tokenEndpoint } = options;
  const configured = [url, authorizationServerUrl, authorizationEndpoint, deviceAuthorizationEndpoint, tokenEndpoint];
  return configured.some((other) => other && new URL(other).origin === origin);
}

/** Returns the network of each address that a URL's host stands for. */
async function networksOf({ lookup, timeoutMs }: GuardOptions, url: URL): Promise<Network[]> {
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
