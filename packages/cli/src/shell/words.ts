import { usage } from '../failure.ts';

const PIECE =
  /(?<space>[ \t\r]+)|'(?<single>[^']*)'|"(?<double>[^"\\]*(?:\\.[^"\\]*)*)"|\\(?<escaped>[^\r])|(?<bare>[^ \t\r'"\\]+)|./gs;

/**
 * Splits a line at its spaces, with the quotes and comments of a POSIX shell. Nothing else is special: `$`, `*`, `|`
 * and the like are text.
 * @throws A usage error, which quotes nothing of the line, since that may hold a secret.
 */
export function splitWords(line: string): string[] {
  const words: string[] = [];
  let isInWord = false;
  for (const { 0: piece, index, groups = {} } of line.matchAll(PIECE)) {
    if (!isInWord && piece.startsWith('#')) break;
    const text = groups.single ?? groups.double?.replace(/\\([$`"\\])/g, '$1') ?? groups.escaped ?? groups.bare;
    if (text !== undefined) words.push(isInWord ? words.pop() + text : text);
    else if (piece === '\\') throw usage('The line ends in a backslash.', 'Write each command on one line.');
    else if (!groups.space) throw usage(`The quote at column ${index + 1} is not closed.`, 'Close it on that line.');
    isInWord = text !== undefined;
  }
  return words;
}
