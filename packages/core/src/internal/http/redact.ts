import { mayBeKey } from './url.ts';

/** The key under which a connection's `McpError` hides its message as the server sent it, for the links in it. */
export const UNREDACTED: unique symbol = Symbol.for('hopwise.unredacted');

const REDACTED = '[redacted]';
const MAX_QUOTE_LENGTH = 300;

/** Shorter values, and these words, turn up in any text by chance. */
const NOT_SECRET = /^(.{0,3}|true|false|null|none)$/is;
/** A word, or any short value, also turns up inside other words. */
const WORD_LIKE = /^([\w-]{0,7}|[a-z]{0,15})$/i;
/** Few escapes touch letters and digits, so a long run of them shows a secret however it was encoded or cut. */
const LONG_RUN = /[a-z\d]{8,}/gi;
const MAX_RUNS = 32;
/** Pads an escape that is undone to its old length, so that a position means the same in every reading. */
const FILLER = '\0';
const WORD_CHARACTER = /[\w-]/;
/** This much of a long secret identifies it, even where a server has cut the rest off. */
const PREFIX_LENGTH = 64;
/** Undoing escapes takes many times a text's memory, so a long text is searched in windows of this length. */
const WINDOW_LENGTH = 65_536;
/** The most characters that stand for one, as in `%25E2%2582%25AC`. */
const LONGEST_ESCAPE = 15;
/** A token that the caller's own `fetch` adds, which we never see. */
const ANY_BEARER_TOKEN = /(?<=Bearer )[\w.~+/-]{20,}=*/gi;

/** These describe the message or the client, so their values are worth reading in an error. */
const PUBLIC_HEADERS = /^(accept(-.+)?|content-type|user-agent|mcp-(protocol-version|method|name|param-.*))$/i;
const CREDENTIAL_HEADERS = /authorization|cookie/i;

/** One character, as the one to four bytes of its UTF-8. */
const URL_ESCAPE = /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi;
/** The same, in a URL that was put into another URL. */
const DOUBLE_URL_ESCAPE = /%25[0-7][\da-f]|%25[c-f][\da-f](?:%25[89ab][\da-f]){1,3}/gi;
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
 * Makes a function that blanks each of `secrets` in a text, whether it is echoed raw or escaped for a URL, JSON or HTML,
 * and each long run of letters and digits in them wherever it stands.
 *
 * It builds no regular expression from them. A server chooses some of the values, and could make one that is very slow,
 * or too large to compile, and that error quotes the whole pattern.
 */
export function redactor(secrets: Iterable<string>): (text: string) => string {
  const whole = [...secrets].filter((secret) => !NOT_SECRET.test(secret));
  const wanted = [
    ...new Set([...whole, ...whole.flatMap(longRunsIn)].map((each) => fold(each).replaceAll(FILLER, ''))),
  ];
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

/** Returns a server's text as one short line, with none of `secrets`, and no URL query, userinfo or control character. */
export function quoteServerText(text: string, secrets: Iterable<string>): string {
  const redacted = redactor(secrets)(text.slice(0, WINDOW_LENGTH));
  const line = withoutUrlSecrets(redacted.slice(0, 4 * MAX_QUOTE_LENGTH))
    .replace(/[\s\p{C}]+/gu, ' ')
    .trim();
  return line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH)}...` : line.replace(/\.$/, '');
}

/** Takes the userinfo, query and fragment off each URL in a text. */
export function withoutUrlSecrets(text: string): string {
  return text.replace(/([a-z]:\/\/)(?:[^\s/]*@)?([^\s?#"]*)[^\s"']*/gi, '$1$2');
}

/** Returns the values in a request's path, query and headers that a server's reply must not be allowed to show. */
export function secretsInRequest(url: string | URL, headers: HeadersInit = {}): string[] {
  const parsed = new URL(url);
  return [...parsed.pathname.split('/').filter(mayBeKey), ...queryValues(parsed), ...headerValues(headers)];
}

function longRunsIn(secret: string): string[] {
  return (secret.match(LONG_RUN) ?? []).filter((run) => !WORD_LIKE.test(run)).slice(0, MAX_RUNS);
}

function markSecrets(text: string, secrets: string[], isSecret: Uint8Array): void {
  for (const reading of readingsOf(text)) {
    const folded = fold(reading);
    for (const secret of secrets) {
      for (const [start, end] of occurrences(folded, secret)) isSecret.fill(1, start, end);
    }
  }
}

/** Ignores letter case, and that a form writes a space as "+". Every character keeps its position. */
function fold(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()).replaceAll('+', ' ');
}

/** Finds a secret in a reading that has been through {@link fold}. */
function* occurrences(text: string, wanted: string): Iterable<[start: number, end: number]> {
  const isWordLike = WORD_LIKE.test(wanted);
  // With no filler in the way, the platform's search skips most of the text.
  const anchor = wanted.slice(0, text.includes(FILLER) ? 1 : PREFIX_LENGTH);
  for (let start = text.indexOf(anchor); wanted && start >= 0; ) {
    let end = start;
    let matched = 0;
    for (; end < text.length && (text[end] === FILLER || text[end] === wanted[matched]); end++) {
      if (text[end] !== FILLER) matched++;
    }
    const isInsideWord = isWordLike && WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
    const isEcho = matched >= Math.min(wanted.length, PREFIX_LENGTH) && !isInsideWord;
    if (isEcho) yield [start, end];
    start = text.indexOf(anchor, isEcho ? end : start + 1);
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

/** Returns the values as they were sent, and decoded. A key with no value may be a secret itself. */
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
    const withPadding = / (\S+=)$/.exec(String(value))?.slice(1) ?? [];
    return [
      String(value),
      ...withPadding,
      ...parts.filter((part) => CREDENTIAL_HEADERS.test(name) || !/^[a-z]{0,15}$/i.test(part)),
    ];
  });
}

/**
 * Returns each way to read a text: as it is, and with its URL, JSON or HTML escapes undone. Each kind is also undone
 * alone, since a value that was escaped in one way may itself hold what looks like an escape of another.
 */
function* readingsOf(text: string): Iterable<string> {
  yield text;
  if (!/[%\\&]/.test(text)) return;
  const kinds = [URL_ESCAPE, BACKSLASH_ESCAPE, HTML_ESCAPE];
  const anyKind = new RegExp(kinds.map(({ source }) => source).join('|'), 'gi');
  for (const pattern of [...kinds, anyKind, DOUBLE_URL_ESCAPE]) {
    const reading = text.replace(pattern, (escape) => {
      const once = pattern === DOUBLE_URL_ESCAPE ? escape.replaceAll('%25', '%') : escape;
      return decode(once).padEnd(escape.length, FILLER);
    });
    if (reading !== text) yield reading;
  }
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
