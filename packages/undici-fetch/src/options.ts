import type { LookupFunction } from 'node:net';
import type { SecureContextOptions } from 'node:tls';
import { invalidOption } from '@hopwise/core/internal';
import type { Dispatcher } from 'undici';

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

const OPTION_NAMES = ['addresses', 'proxyEnforcesAddresses', 'tls', 'lookup', 'dispatcher'];

/**
 * Rejects every option that would be ignored, since a misspelled one would leave the address check off.
 *
 * @throws `CONFIG_INVALID`
 */
export function checkOptions(options: UndiciFetchOptions): void {
  const { addresses = 'any', tls, lookup, dispatcher } = options;
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown) {
    throw invalidOption(unknown, `is not an option of undiciFetch, which takes ${OPTION_NAMES.join(', ')}`);
  }
  if (addresses !== 'any' && addresses !== 'public') throw invalidOption('addresses', 'must be "any" or "public"');
  if (lookup !== undefined && typeof lookup !== 'function') {
    throw invalidOption('lookup', 'must be a function like dns.lookup');
  }
  if (dispatcher === undefined) return;
  if (typeof dispatcher?.dispatch !== 'function') throw invalidOption('dispatcher', 'must be an undici dispatcher');
  if (tls || lookup) throw invalidOption(tls ? 'tls' : 'lookup', 'has no effect beside "dispatcher", so set it there');
}
