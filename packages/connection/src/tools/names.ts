import { createHash } from 'node:crypto';

const MAX_NAME_LENGTH = 64;
const ILLEGAL_IN_NAME = /[^\w-]/g;

/** Returns a different name that model APIs accept for each of `names`. */
export function legalNames(names: readonly string[], illegal: RegExp = ILLEGAL_IN_NAME): Map<string, string> {
  const replaced = new Map(names.map((name) => [name, legalName(name, illegal)]));
  const uses = new Map<string, number>();
  for (const legal of replaced.values()) uses.set(legal, (uses.get(legal) ?? 0) + 1);

  for (const [name, legal] of replaced) {
    // Of several that come to one name, the one that needed no change keeps it.
    const isFree = uses.get(legal) === 1 || legal === name;
    if (!isFree || legal.length > MAX_NAME_LENGTH) replaced.set(name, withHash(legal, name));
  }
  return replaced;
}

/** Different prefixes, such as `a.b` and `a b`, can be replaced by the same text. A hash keeps them apart. */
export function legalPrefix(prefix: string): string {
  const legal = legalName(prefix, ILLEGAL_IN_NAME);
  return legal === prefix ? prefix.replace(/[^_-]$/, '$&_') : `${legal}_${hash(prefix).slice(0, 6)}_`;
}

function legalName(name: string, illegal: RegExp): string {
  return name.replace(illegal, '_').replace(/^(?![a-z_])/i, '_');
}

/** A hash and not a counter, so that a name means the same whatever the order of the list. */
function withHash(legal: string, original: string): string {
  const suffix = `_${hash(original).slice(0, 8)}`;
  return legal.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}

function hash(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
