import { isIP, type LookupFunction } from 'node:net';
import { networkOf } from '@hopwise/core/internal/http';
import ipaddr from 'ipaddr.js';
import type { buildConnector } from 'undici';

type Connector = buildConnector.connector;

/** Checks the address in a URL such as `http://10.0.0.1`, for which Node calls no lookup. */
export function publicConnector(connect: Connector): Connector {
  return (options, callback) => {
    const { hostname } = options;
    if (isIP(hostname) && !isPublicAddress(hostname)) callback(notPublic(`${hostname} is`), null);
    else connect(options, callback);
  };
}

/**
 * Fails for a name that has any address that is not public. The socket connects to the very addresses that were
 * checked, so a name cannot resolve one way for the check and another way for the connection (DNS rebinding).
 */
export function publicLookup(lookup: LookupFunction): LookupFunction {
  return (hostname, options, callback) => {
    lookup(hostname, options, (error, found, family) => {
      if (error) return callback(error, found, family);
      const addresses = Array.isArray(found) ? found.map(({ address }) => address) : [found];
      if (addresses.every(isPublicAddress)) return callback(null, found, family);
      // The address is left out, since the message can reach whoever typed in the URL.
      callback(notPublic(`${hostname} resolves to an address that is`), []);
    });
  };
}

function isPublicAddress(text: string): boolean {
  return isIP(text) !== 0 && ipaddr.isValid(text) && networkOf(text, ipaddr) === 'public';
}

function notPublic(subject: string): Error {
  const message = `${subject} not public, and only public addresses are allowed`;
  return Object.assign(new Error(message), { code: 'ERR_ADDRESS_NOT_PUBLIC' });
}
