import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import { editDistance, foldName } from '@hopwise/core/internal';
import { wrapAnsi } from 'fast-wrap-ansi';

/** Control characters other than tab and line ends, and the marks that reorder text. */
const UNSAFE = /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text is never squeezed into fewer columns than this, however narrow the terminal. */
export const MIN_COLUMNS = 20;

/** Escapes the characters that a terminal would obey. The escapes are JSON's, so JSON keeps its meaning. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Joins the lines of outside text, so that none of them can pass for a line of ours. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Wraps each line at its spaces, and keeps its indentation. A long word, such as a URL, stays whole. */
export function wrap(text: string, columns: number): string[] {
  return printable(text)
    .split(/\r?\n/)
    .flatMap((line) => {
      const words = line.trimStart();
      const indent = line.slice(0, line.length - words.length);
      if (columns === Infinity) return line;
      return wrapAnsi(words, Math.max(columns - indent.length, MIN_COLUMNS))
        .split('\n')
        .map((row) => indent + row);
    });
}

/** Like {@link wrap}, for our own messages. There an indented line is something to copy, so it stays whole. */
export function wrapMessage(text: string, columns: number): string[] {
  return text.split(/\r?\n/).flatMap((line) => wrap(line, line.startsWith(' ') ? Infinity : columns));
}

/** Shortens text to one line, at a space unless that would lose much of it. */
export function truncate(text: string, columns: number): string {
  const line = printable(oneLine(text));
  if (columns === Infinity) return line;
  // Only the first row is kept, so a long text need not be wrapped whole.
  const rows = (wordWrap: boolean): string[] =>
    wrapAnsi(line.slice(0, 4 * columns), Math.max(columns - 1, 1), { hard: true, wordWrap }).split('\n');
  const [first = '', ...rest] = rows(true);
  if (!rest.length) return first;
  return `${first.length > columns / 2 ? first : rows(false)[0]}…`;
}

/** Returns the first paragraph of a server's description. */
export function firstParagraph(description: unknown): string {
  return typeof description === 'string' ? (description.trim().split(/\n\s*\n/)[0] ?? '') : '';
}

/** Writes a path from the home folder or the working folder, whichever is shorter. */
export function shortPath(path: string): string {
  const fromHome = relative(homedir(), path);
  const isInHome = !fromHome.startsWith('..') && !isAbsolute(fromHome);
  const absolute = isInHome ? `~${sep}${fromHome}` : path;
  const fromHere = relative('.', path);
  return fromHere.length < absolute.length - 2 ? fromHere : absolute;
}

/** Returns the name that `typed` is most likely a typo of, if any is close. */
export function closestName(typed: string, names: Iterable<string>): string | undefined {
  const word = foldName(typed);
  let best: { name: string; edits: number } | undefined;
  for (const name of names) {
    const candidate = foldName(name);
    const edits = Math.min(editDistance(word, candidate), isAnagram(word, candidate) ? 1 : Infinity);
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

/** Suggests the closest of `names` for one that is not among them, or else returns `otherwise`. */
export function didYouMean(typed: string, names: Iterable<string>, otherwise: string): string {
  const closest = closestName(typed, names);
  return closest === undefined ? otherwise : `Did you mean "${oneLine(closest)}"?`;
}
