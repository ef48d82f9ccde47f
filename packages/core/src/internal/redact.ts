import { readingsOf } from './unescape.ts';

const REDACTED = '[redacted]';
const MAX_QUOTE_LENGTH = 300;

/** Shorter values, and these words, turn up in any text by chance. */
const NOT_SECRET = /^(.{0,3}|true|false|null|none)$/is;
/** A word, or any short value, also turns up inside other words. */
const WORD_LIKE = /^([\w-]{0,7}|[a-z]{0,15})$/i;
const WORD_CHARACTER = /[\w-]/;
/** This much of a long secret identifies it, even where a server has cut the rest off. */
const PREFIX_LENGTH = 64;
/** Undoing escapes takes many times a text's memory, so a long text is searched in windows of this length. */
const WINDOW_LENGTH = 65_536;
/** The most characters that stand for one, as in `%E2%82%AC`. */
const LONGEST_ESCAPE = 9;
/** A token that the caller's own `fetch` adds, which we never see. */
const ANY_BEARER_TOKEN = /(?<=Bearer )[\w.~+/-]{20,}=*/gi;

/** These describe the message or the client, so their values are worth reading in an error. */
const PUBLIC_HEADERS = /^(accept(-.+)?|content-type|user-agent|mcp-(protocol-version|method|name|param-.*))$/i;
const CREDENTIAL_HEADERS = /authorization|cookie/i;

/**
 * Makes a function that blanks each of `secrets` in a text, whether it is echoed raw or escaped for a URL, JSON or HTML.
 *
 * It builds no regular expression from them. A server chooses some of the values, and could make one that is very slow,
 * or too large to compile, and that error quotes the whole pattern.
 */
export function redactor(secrets: Iterable<string>): (text: string) => string {
  const wanted = [...new Set(secrets)].filter((secret) => !NOT_SECRET.test(secret));
  // Windows overlap by the longest spelling of a secret, so that each echo is whole in one of them.
  const overlap = wanted.reduce((most, { length }) => Math.max(most, length * LONGEST_ESCAPE), 0);
  const step = Math.max(WINDOW_LENGTH, overlap);
  return (text) => {
    const isSecret = new Uint8Array(text.length);
    for (let start = 0; start < text.length; start += step) {
      markSecrets(text.slice(start, start + step + overlap), wanted, isSecret.subarray(start));
    }
    for (const { 0: token, index } of text.matchAll(ANY_BEARER_TOKEN)) isSecret.fill(1, index, index + token.length);
    return blankOut(text, isSecret);
  };
}

/** Gives a server's text as one short line, with none of `secrets`, and no URL query, userinfo or control character. */
export function quoteServerText(text: string, secrets: Iterable<string>): string {
  const line = redactor(secrets)(text.slice(0, WINDOW_LENGTH))
    .slice(0, 4 * MAX_QUOTE_LENGTH)
    .replace(/(https?:\/\/)(?:[^\s/]*@)?([^\s?#]*)[^\s"']*/g, '$1$2')
    .replace(/[\s\p{C}]+/gu, ' ')
    .trim();
  return line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH)}...` : line.replace(/\.$/, '');
}

/** Gives the values in a request's query and headers that a server's reply must not be allowed to show. */
export function secretsInRequest(url: string | URL, headers: HeadersInit = {}): string[] {
  return [...queryValues(new URL(url)), ...headerValues(headers)];
}

function markSecrets(text: string, secrets: string[], isSecret: Uint8Array): void {
  for (const reading of readingsOf(text)) {
    const folded = fold(reading.text);
    for (const secret of secrets) {
      for (const [start, end] of occurrences(folded, secret)) {
        isSecret.fill(1, reading.offsets[start], reading.offsets[end]);
      }
    }
  }
}

/** Ignores letter case, and that a form writes a space as "+". Every character keeps its position. */
function fold(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()).replaceAll('+', ' ');
}

/** Finds a secret in a text that has been through {@link fold}. */
function* occurrences(text: string, secret: string): Iterable<[start: number, end: number]> {
  const whole = fold(secret);
  const prefix = whole.slice(0, PREFIX_LENGTH);
  const isWordLike = WORD_LIKE.test(secret);
  let start = text.indexOf(prefix);
  while (start >= 0) {
    let end = start + prefix.length;
    while (end < text.length && text[end] === whole[end - start]) end++;
    const isInsideWord = isWordLike && WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
    if (!isInsideWord) yield [start, end];
    start = text.indexOf(prefix, end);
  }
}

/** Replaces each run of marked characters. */
function blankOut(text: string, isSecret: Uint8Array): string {
  let result = '';
  let position = 0;
  for (let start = isSecret.indexOf(1); start >= 0; start = isSecret.indexOf(1, position)) {
    result += text.slice(position, start) + REDACTED;
    const end = isSecret.indexOf(0, start);
    position = end < 0 ? text.length : end;
  }
  return result + text.slice(position);
}

/** Gives the values as they were sent, and decoded. A key with no value may be a secret itself. */
function queryValues({ search, searchParams }: URL): string[] {
  const pairs = search.slice(1).split('&');
  return [...pairs.map((pair) => pair.slice(pair.indexOf('=') + 1)), ...searchParams.values()];
}

function headerValues(headers: HeadersInit): string[] {
  // Not through `Headers`, which would throw on an illegal value, and quote it.
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  return entries.flatMap(([name, value]) => {
    if (PUBLIC_HEADERS.test(name)) return [];
    // The token of "Bearer token" can be echoed alone. In other headers, a part that is a plain word is no secret.
    const [, ...parts] = String(value).split(/[\s;,="]+/);
    return [String(value), ...parts.filter((part) => CREDENTIAL_HEADERS.test(name) || !/^[a-z]{0,15}$/i.test(part))];
  });
}
