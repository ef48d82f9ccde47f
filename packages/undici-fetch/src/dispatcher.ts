import dns from 'node:dns';
import { HopwiseError } from '@hopwise/core';
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { publicConnector, publicLookup } from './addresses.ts';
import type { UndiciFetchOptions } from './options.ts';

/**
 * A request that is written just as the server closes an idle socket fails, and it may or may not have run. So we
 * close first: after one second, or one second before the time in the server's `Keep-Alive` header. gunicorn, for one,
 * closes after two seconds and sends no such header.
 */
const KEEP_ALIVE = { keepAliveTimeout: 1000, keepAliveTimeoutThreshold: 1000 };

/** @throws `CONFIG_INVALID` for a bad proxy URL, or if `addresses: 'public'` cannot be enforced. */
export function createDispatcher(options: UndiciFetchOptions): Pick<Dispatcher, 'dispatch'> {
  const { dispatcher, tls } = options;
  if (dispatcher) {
    assertAddressesEnforced(options, 'A "dispatcher" is given');
    return dispatcher;
  }

  const direct = { ...KEEP_ALIVE, connect: createConnector(options) };
  const { env } = process;
  const httpProxy = env.http_proxy || env.HTTP_PROXY || '';
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY || '';
  if (!httpProxy && !httpsProxy) return new Agent(direct);

  assertAddressesEnforced(options, 'HTTPS_PROXY or HTTP_PROXY is set');
  try {
    return new EnvHttpProxyAgent({ ...direct, httpProxy, httpsProxy, requestTls: tls, proxyTls: tls });
  } catch {
    // The error is dropped, since it would quote the URL and its password.
    throw new HopwiseError('CONFIG_INVALID', 'HTTPS_PROXY or HTTP_PROXY is not a URL.', {
      advice: 'Write it as http://proxy.example:8080.',
    });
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
