import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { buildConnector } from 'undici';

type Connector = buildConnector.connector;

/** The only IPv6 block that IANA assigns from. ipaddr.js calls unassigned addresses unicast too, such as `::a00:1`. */
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');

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
  if (!isIP(text) || !ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === 'unicast';
  // On an IPv6-only network, each IPv4 host has a NAT64 address that ends in its own: https://www.rfc-editor.org/rfc/rfc6052#section-2.1
  const isNat64 = address.match(ipaddr.IPv6.parseCIDR('64:ff9b::/96'));
  if (isNat64) return isPublicAddress(address.toByteArray().slice(-4).join('.'));
  return address.range() === 'unicast' && address.match(GLOBAL_UNICAST);
}

function notPublic(subject: string): Error {
  const message = `${subject} not public, and only public addresses are allowed`;
  return Object.assign(new Error(message), { code: 'ERR_ADDRESS_NOT_PUBLIC' });
}
