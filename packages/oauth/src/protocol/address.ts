/** The URL parser has already turned octal, hex and shortened IPv4 forms into dotted ones, and IPv6 into hex. */
const LOOPBACK_HOST = /^((.+\.)?localhost\.?|(127|0)(\.\d+){3}|\[::1?\])$/;

/** Tells whether a URL names this machine. */
export function isLoopback(url: URL): boolean {
  return LOOPBACK_HOST.test(url.hostname);
}

/** Tells whether a credential sent there stays off the network, or is encrypted on it. */
export function isSecure(url: URL): boolean {
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));
}

/** Tells whether `parent` is `child`, or lies above it on the same origin by whole path segments. */
export function contains(parent: string, child: string | URL): boolean {
  if (!URL.canParse(parent) || !URL.canParse(child)) return false;
  const asFolder = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/?$/, '/');
  return asFolder(new URL(child)).startsWith(asFolder(new URL(parent)));
}
