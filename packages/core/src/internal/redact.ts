const REDACTED = '[redacted]';
const MAX_QUOTE_LENGTH = 300;

/** Shorter values, and these words, turn up in any text by chance. */
const NOT_SECRET = /^(.{0,3}|true|false|null|none)$/is;
/** A word, or any short value, also turns up inside other words. */
const WORD_LIKE = /^([\w-]{0,7}|[a-z]{0,15})$/i;
/** The start of a word, which may follow an escape such as `%3D` or `\n`. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=%[\da-f]{2}|\\[bfnrt]|\\u[\da-f]{4}))`;
/** A token that the caller's own `fetch` adds, out of our sight. */
const ANY_BEARER_TOKEN = String.raw`(?<=Bearer )[\w.~+/-]{20,}=*`;

/** These describe the message or the client, so their values are worth reading in an error. */
const PUBLIC_HEADERS = /^(accept(-.+)?|content-type|user-agent|mcp-(protocol-version|method|name|param-.*))$/i;
const CREDENTIAL_HEADERS = /authorization|cookie/i;

/** Makes a function that blanks each of `secrets` in a text, whether it is echoed raw, URL-encoded or escaped. */
export function redactor(secrets: Iterable<string>): (text: string) => string {
  const patterns = [...new Set(secrets)]
    .filter((secret) => !NOT_SECRET.test(secret))
    .sort((a, b) => b.length - a.length)
    .map((secret) => {
      const pattern = secret.replace(/[^a-z\d]/giu, anySpelling);
      return WORD_LIKE.test(secret) ? String.raw`${WORD_START}${pattern}(?![\w-])` : pattern;
    });
  const anySecret = new RegExp([...patterns, ANY_BEARER_TOKEN].join('|'), 'gi');
  return (text) => text.replace(anySecret, REDACTED);
}

/** Gives a server's text as one short line, with none of `secrets`, and no URL query, userinfo or control character. */
export function quoteServerText(text: string, secrets: Iterable<string>): string {
  // Every token reply comes through here, and a redactor is slow to make.
  if (!text) return '';
  const line = redactor(secrets)(text)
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

/** Encoders differ in which characters they escape, so each character is matched in every spelling. */
function anySpelling(character: string): string {
  const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');
  const spellings = [
    Array.from(new TextEncoder().encode(character), (byte) => `%${hex(byte, 2)}`).join(''),
    character.replace(/./gs, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`),
    `\\${character}`,
    JSON.stringify(character).slice(1, -1),
    character === ' ' ? '+' : character,
    character,
  ];
  return `(?:${[...new Set(spellings)].map((spelling) => spelling.replace(/\W/g, '\\$&')).join('|')})`;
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
