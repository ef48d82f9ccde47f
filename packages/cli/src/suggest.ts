import { foldName } from '@hopwise/core/internal';
import { distance } from 'fastest-levenshtein';
import { oneLine } from './terminal/text.ts';

/** Gives the name that `typed` is most likely a typo of, if any is close. */
export function closestName(typed: string, names: Iterable<string>): string | undefined {
  const word = foldName(typed);
  let best: { name: string; edits: number } | undefined;
  for (const name of names) {
    const candidate = foldName(name);
    const edits = isAnagram(word, candidate) ? Math.min(1, distance(word, candidate)) : distance(word, candidate);
    const isClose =
      edits <= Math.max(word.length, candidate.length) / 3 || (word.length > 2 && candidate.includes(word));
    if (isClose && edits < (best?.edits ?? Infinity)) best = { name, edits };
  }
  return best?.name;
}

/** Two swapped letters are one typo, though they count as two edits. */
function isAnagram(first: string, second: string): boolean {
  return first.length === second.length && first.split('').sort().join() === second.split('').sort().join();
}

/** Suggests the closest of `names` for one that is not among them, or else gives `otherwise`. */
export function didYouMean(typed: string, names: Iterable<string>, otherwise: string): string {
  const closest = closestName(typed, names);
  return closest === undefined ? otherwise : `Did you mean "${oneLine(closest)}"?`;
}
