/** The scope that asks for a refresh token: https://openid.net/specs/openid-connect-core-1_0.html#OfflineAccess */
export const OFFLINE_ACCESS = 'offline_access';

/** Splits a `scope` value, and drops what RFC 6749 3.3 does not allow in one, such as control characters. */
export function parseScope(scope: string | readonly string[] = []): string[] {
  const tokens = [scope].flat().join(' ').split(/\s+/);
  return union(tokens.filter((token) => /^[!#-[\]-~]+$/.test(token)));
}

/** Gives a `scope` value, or `undefined` for no scopes: an empty parameter is an error at many servers. */
export function formatScope(scopes: readonly string[]): string | undefined {
  return scopes.join(' ') || undefined;
}

export function union(...lists: (readonly string[])[]): string[] {
  return [...new Set(lists.flat())];
}

/** Tells whether `scope` holds all of `wanted`. */
export function covers(scope: string | undefined, wanted: readonly string[]): boolean {
  const held = new Set(parseScope(scope));
  return wanted.every((token) => held.has(token));
}
