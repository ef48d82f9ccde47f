import { HopwiseError } from '../../errors.ts';
import { invalidOption } from '../options.ts';

/**
 * Parses the URL given as the option `option`.
 * @throws `CONFIG_INVALID` unless it is http(s) and free of userinfo. The value is not quoted: it may hold a key.
 */
export function parseHttpUrl(value: string | URL, option = 'url'): URL {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw invalidOption(option, 'must be an http(s) URL, such as https://example.com/mcp');
  }
  if (!url.username && !url.password) return url;
  const advice = 'Remove them from it, and send their base64 in the header "Authorization: Basic".';
  throw new HopwiseError('CONFIG_INVALID', `"${option}" holds a user name or password.`, { advice, option });
}

/** Returns a URL without its userinfo, query and fragment. To show one, use {@link displayUrl}. */
export function baseUrl(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** What words and version numbers do not have, and nearly every generated key or id does. */
const LOOKS_RANDOM = /\d[a-zA-Z]|\d{5}|[a-z][A-Z]{2}|[a-z]{16}|[A-Z]{16}/;

/** Tells whether a segment of a path may be a key or a session id, as some servers take them. */
export function mayBeKey(segment: string): boolean {
  return segment.length >= 16 && LOOKS_RANDOM.test(segment);
}

/** Returns a URL as messages, events and spans show it: without the parts that can hold a secret. */
export function displayUrl(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + maskPath(pathname);
}

/** Returns a login's name as it is shown. The default name is the server's URL, with any key in its path. */
export function displayName(name: string): string {
  return /^https?:/.test(name) && URL.canParse(name) ? displayUrl(name) + new URL(name).hash : name;
}

/** Masks each segment after a slash that may be a key. */
export function maskPath(path: string): string {
  return path.replace(/(?<=\/)[^/]+/g, (segment) => (mayBeKey(segment) ? '[redacted]' : segment));
}

export type Network = 'loopback' | 'private' | 'public';

/** The URL parser has already turned octal, hex and shortened IPv4 forms into dotted ones, and IPv6 into hex. */
const LOOPBACK_HOST = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Tells whether a URL names this machine. */
export function isLoopback(url: URL): boolean {
  return LOOPBACK_HOST.test(url.hostname);
}

/** Tells whether a credential sent there stays off the network, or is encrypted on it. */
export function isSecure(url: URL): boolean {
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));
}

/** What is needed of ipaddr.js. The caller brings it, since this package has no dependencies. */
interface IpParser {
  process(address: string): { range(): string; toByteArray(): number[] };
}

/** Returns the network of an IP address. A reserved one counts as private. */
export function networkOf(address: string, ipaddr: IpParser): Network {
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  if (range === 'loopback' || range === 'unspecified') return 'loopback';

  const bytes = parsed.toByteArray();
  // In 64:ff9b::/96, each IPv4 host has a NAT64 address that ends in its own: https://www.rfc-editor.org/rfc/rfc6052
  const isNat64 = range === 'rfc6052' && bytes.slice(4, 12).every((byte) => byte === 0);
  if (isNat64) return networkOf(bytes.slice(12).join('.'), ipaddr);
  // IANA assigns IPv6 addresses only from 2000::/3. ipaddr.js calls the others unicast too, such as `::a00:1`.
  const isAssigned = bytes.length === 4 || (bytes[0] ?? 0) >> 5 === 1;
  return range === 'unicast' && isAssigned ? 'public' : 'private';
}
