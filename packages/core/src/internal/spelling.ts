import { HopwiseError } from '../errors.ts';

/** Gives one form for the spellings of a name that differ only in case, spaces, hyphens and underscores. */
export function foldName(name: string): string {
  return name.replace(/[\s_-]/g, '').toLowerCase();
}

/**
 * Guards the options that are unsafe to ignore, such as those that pick a user's login. A name may have a path, as in
 * `oauth.store`, and is then also recognised at the wrong level.
 * @throws `CONFIG_INVALID` if one of `given` is one of `known`, misspelled or misplaced.
 */
export function checkSpelling(given: readonly string[], known: readonly string[]): void {
  const lastPart = (path: string): string => foldName(path.slice(path.lastIndexOf('.') + 1));
  for (const name of given.filter((name) => !known.includes(name))) {
    const meant = known.find((path) => lastPart(path) === lastPart(name));
    if (meant) throw new HopwiseError('CONFIG_INVALID', `"${name}" is not an option.`, { advice: `Write "${meant}".` });
  }
}
