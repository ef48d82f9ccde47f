// Servers send null, empty or mistyped values in fields that nobody needs. These readers take them all as absent.

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

/** Takes one string in place of a list too, with spaces between its items. */
export function texts(value: unknown): string[] | undefined {
  if (typeof value === 'string') return value.match(/\S+/g) ?? undefined;
  return Array.isArray(value) ? value.filter((item) => text(item)) : undefined;
}

/** Takes a wholly numeric string too. */
export function number(value: unknown): number | undefined {
  const parsed = typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  return Number.isFinite(parsed) ? (parsed as number) : undefined;
}

/** Text that can go in a header. `Headers` would reject any other with an error that quotes it. */
export function headerText(value: unknown): string | undefined {
  return typeof value === 'string' && /^[!-~][ -~]*$/.test(value) ? value : undefined;
}

/** The parameters of a form or query. `undefined` or an empty string leaves one out, and `null` sends it empty. */
export type Params = Record<string, string | null | undefined>;

export function toParams(values: Params): URLSearchParams {
  const given = Object.entries(values).filter(([, value]) => value || value === null);
  return new URLSearchParams(given.map(([name, value]) => [name, value ?? '']));
}

/** The scope that asks for a refresh token: https://openid.net/specs/openid-connect-core-1_0.html#OfflineAccess */
export const OFFLINE_ACCESS = 'offline_access';

/** Splits a `scope` value, and drops what RFC 6749 3.3 does not allow in one, such as control characters. */
export function parseScope(scope: string | readonly string[] = []): string[] {
  const tokens = [scope].flat().join(' ').split(/\s+/);
  return union(tokens.filter((token) => /^[!#-[\]-~]+$/.test(token)));
}

/** Returns a `scope` value, or `undefined` for no scopes: an empty parameter is an error at many servers. */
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
