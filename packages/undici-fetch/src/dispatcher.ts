import dns from 'node:dns';
import type { LookupFunction } from 'node:net';
import type { SecureContextOptions } from 'node:tls';
import { HopwiseError } from '@hopwise/core';
import { checkOptions, invalidConfig, invalidOption, oneOf, type Rules } from '@hopwise/core/internal';
import { KEEP_ALIVE } from '@hopwise/core/internal/dispatch';
import { isLoopback } from '@hopwise/core/internal/http';
// For the bare name, Bun loads a stand-in of its own, whose agents cannot send.
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici/index.js';
import { publicConnector, publicLookup } from './addresses.ts';

/** Options of `undiciFetch`. */
export interface UndiciFetchOptions {
  /**
   * With `'public'`, no connection is made to a loopback, private, link-local or reserved address. Use it for URLs
   * that users type in. The check is on the address that the socket connects to, for each redirect too.
   * Default: `'any'`.
   */
  addresses?: 'any' | 'public';
  /**
   * States that your proxy, or your `dispatcher`, blocks the addresses that are not public. Either one resolves names
   * where we cannot check them, so `addresses: 'public'` does not work with them unless this is true. Default: false.
   */
  proxyEnforcesAddresses?: boolean;
  /** TLS settings for servers and for an https proxy, such as `ca`, or `cert` and `key`. Default: Node's. */
  tls?: SecureContextOptions;
  /** Resolves the host names that are connected to directly. Default: `dns.lookup`. */
  lookup?: LookupFunction;
  /**
   * A dispatcher from undici 7 or later. It then decides on proxies, TLS, name resolution and keep-alive.
   * Default: one that reads `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
   */
  dispatcher?: Pick<Dispatcher, 'dispatch'>;
}

/** The same as undici's limit on opening a socket. */
const CONNECT_TIMEOUT_MS = 10_000;

const RULES: Rules<UndiciFetchOptions> = {
  addresses: oneOf('any', 'public'),
  proxyEnforcesAddresses: 'boolean',
  tls: 'object',
  lookup: 'function',
  dispatcher: ['an undici dispatcher', (value) => typeof Object(value).dispatch === 'function'],
};

/** @throws `CONFIG_INVALID` for a bad option or proxy URL, or if `addresses: 'public'` cannot be enforced. */
export function createDispatcher(options: UndiciFetchOptions): Pick<Dispatcher, 'dispatch'> {
  checkOptions(options, RULES);
  const { dispatcher, tls } = options;
  if (dispatcher) {
    const ignored = (['tls', 'lookup'] as const).find((name) => options[name]);
    if (ignored) throw invalidOption(ignored, 'has no effect beside "dispatcher", so set it there');
    assertAddressesEnforced(options, 'A "dispatcher" is given');
    return dispatcher;
  }

  const settings = { ...KEEP_ALIVE, connect: createConnector(options) };
  const direct = new Agent(settings);
  const { env } = process;
  const httpProxy = env.http_proxy || env.HTTP_PROXY || '';
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY || '';
  if (!httpProxy && !httpsProxy) return direct;

  assertAddressesEnforced(options, 'HTTPS_PROXY or HTTP_PROXY is set');
  const proxied = proxyAgent({ ...settings, httpProxy, httpsProxy, requestTls: tls, proxyTls: tls });
  return {
    // Loopback counts as safe for plain http, and a proxy would read its credentials and reach another machine.
    dispatch: (request, handler) =>
      (isLoopback(new URL(String(request.origin))) ? direct : proxied).dispatch(request, handler),
  };
}

function proxyAgent(options: EnvHttpProxyAgent.Options): Dispatcher {
  try {
    // Many proxies tunnel only to port 443, so plain http goes to the proxy as it is. Only a factory sets up that pool.
    const factory = (origin: string | URL, given: object): Dispatcher => new Pool(origin, { ...given, ...KEEP_ALIVE });
    // No abort reaches a CONNECT, so one that is never answered would keep the program alive for five minutes.
    const clientFactory = (origin: URL, given: object): Dispatcher =>
      new Pool(origin, { ...given, headersTimeout: CONNECT_TIMEOUT_MS });
    return new EnvHttpProxyAgent({ ...options, proxyTunnel: false, factory, clientFactory });
  } catch {
    // The error is dropped, since it would quote the URL and its password.
    throw invalidConfig('HTTPS_PROXY or HTTP_PROXY is not a URL.', 'Write it as http://proxy.example:8080.');
  }
}

/** Opens the connections that do not go through a proxy. */
function createConnector({ addresses, tls, lookup }: UndiciFetchOptions): buildConnector.connector {
  if (addresses !== 'public') return buildConnector({ ...tls, lookup });
  return publicConnector(buildConnector({ ...tls, lookup: publicLookup(lookup ?? dns.lookup) }));
}

function assertAddressesEnforced({ addresses, proxyEnforcesAddresses }: UndiciFetchOptions, obstacle: string): void {
  if (addresses !== 'public' || proxyEnforcesAddresses === true) return;
  throw new HopwiseError('CONFIG_INVALID', `${obstacle}, so connections cannot be limited to public addresses here.`, {
    advice: 'If the proxy or dispatcher blocks private addresses itself, set "proxyEnforcesAddresses" to true.',
    option: 'proxyEnforcesAddresses',
  });
}
