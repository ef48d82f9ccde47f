/** Text with some kind of escape undone. */
export interface Unescaped {
  text: string;
  /** For each position in `text`, and for its end, the position in the original. */
  offsets: Uint32Array;
}

/** One character, as the one to four bytes of its UTF-8. */
const URL_ESCAPE = /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi;
const BACKSLASH_ESCAPE = /\\(?:u[\da-f]{4}|[^])/gi;
const HTML_ESCAPE = /&(?:#\d{1,6}|#x[\da-f]{1,5}|amp|lt|gt|quot|apos);/gi;

const NAMED_ESCAPES: Record<string, string> = {
  '\\b': '\b',
  '\\f': '\f',
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
};

/**
 * Gives each way to read a text: as it is, and with its URL, JSON or HTML escapes undone. Each kind is also undone
 * alone, since a value that was escaped in one way may itself hold what looks like an escape of another.
 */
export function* readingsOf(text: string): Iterable<Unescaped> {
  yield undoEscapes(text, []);
  const kinds = [URL_ESCAPE, BACKSLASH_ESCAPE, HTML_ESCAPE];
  const anyKind = new RegExp(kinds.map(({ source }) => source).join('|'), 'gi');
  for (const pattern of [...kinds, anyKind]) {
    if (text.search(pattern) >= 0) yield undoEscapes(text, text.matchAll(pattern));
  }
}

function undoEscapes(original: string, escapes: Iterable<RegExpExecArray>): Unescaped {
  const offsets = new Uint32Array(original.length + 1);
  let text = '';
  let position = 0;
  const copyUpTo = (end: number): void => {
    for (let index = position; index < end; index++) offsets[text.length + index - position] = index;
    text += original.slice(position, end);
  };
  for (const { 0: escape, index } of escapes) {
    copyUpTo(index);
    const character = decode(escape);
    offsets.fill(index, text.length, text.length + character.length);
    text += character;
    position = index + escape.length;
  }
  copyUpTo(original.length);
  offsets[text.length] = original.length;
  return { text, offsets };
}

function decode(escape: string): string {
  const named = NAMED_ESCAPES[escape.toLowerCase()];
  if (named) return named;
  if (/^%..$/.test(escape)) return String.fromCharCode(Number.parseInt(escape.slice(1), 16));
  // Unlike `decodeURIComponent`, this does not throw on bytes that are not UTF-8.
  if (escape.startsWith('%')) return new URLSearchParams(`value=${escape}`).get('value') ?? '';
  // `Number` reads both "043" and "0x2B".
  if (escape.startsWith('&')) return String.fromCodePoint(Number(`0${escape.slice(2, -1)}`));
  return escape.length === 2 ? escape.slice(1) : String.fromCharCode(Number.parseInt(escape.slice(2), 16));
}
