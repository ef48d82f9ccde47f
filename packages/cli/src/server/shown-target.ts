// Shows a server's command or URL as it was written. Nothing says which words are secret, so it goes by their looks.
import type { Entry } from '@hopwise/config/editors';
import { displayUrl, mayBeKey } from '@hopwise/core/internal/http';

export const SECRET_NAME = '[\\w.-]*(?:key|token|secret|password|auth|credential)[\\w.-]*';
export const URL_USERINFO: RegExp = /(?<=:\/\/)[^\s/]+(?=@)/g;
/** What stands before the credential in an `Authorization` header. */
const SCHEME = '(?:Bearer|Basic|Token|ApiKey|Key|Bot) ';
const SECRETS_IN_COMMAND = [
  // The value after a name such as `--api-key `, `TOKEN=` or `Authorization: `, unless it is a placeholder.
  new RegExp(
    String.raw`(?<=(?:${SECRET_NAME}(?:=|"?: ?)|\s-${SECRET_NAME} )['"]?)(?:${SCHEME})?(?!\$\{|${SCHEME})[^\s'"]+`,
    'gi',
  ),
  URL_USERINFO,
  // A URL's query.
  /(?<=:\/\/\S*\?)[^\s'"]+/g,
];
/** The words that are hidden under any name if they look like a key. */
const PLACES_FOR_KEY = [
  // The whole value after `=`, since base64 has slashes. A capital tells it from most relative paths.
  // A long model name, or a path with a capital, can be hidden too. That costs less than a printed key.
  /(?<==['"]?)(?=[\w.~+/-]*[A-Z])[\w+-][\w.~+/-]*/g,
  // Base64 that starts with a slash. Only its padding tells it from an absolute path.
  /(?<==['"]?)\/[\w+/]+(?==)/g,
  // A segment of a URL's path, or of a file's path after `=`.
  /(?<=(?::\/\/[^\s/]+\/|=['"]?)(?:\S*\/)?)[\w.~+-]+/g,
];
/** The options of npx, Python and Docker that stand before the name of what they run. */
const BEFORE_NAME = /^(?:-[imy]|--(?:from|rm|yes))$/;
/** A user and a password, with a scheme or without. People leave a password's slashes unescaped. */
const LOGIN = /^([\w+.-]+:\/\/)?[^:]*:(?!\/\/|\\).*@/s;
/** A placeholder's default, an assignment, or a JSON object. Each may hold a secret under any name. */
const VALUE = /\$\{[^{}]*:-.*\}|(?<=^|[/\\])[^/\\]*=.*|\{\s*".*/gs;

export function withoutSecrets(commandLine: string): string {
  const shown = SECRETS_IN_COMMAND.reduce((line, secret) => line.replace(secret, '…'), commandLine);
  return PLACES_FOR_KEY.reduce((line, place) => line.replace(place, hideKey), shown);
}

/** Returns an entry's URL, or its program and operands. It hides more than `withoutSecrets`, as it is shown unasked. */
export function shownTarget(entry: Entry): string {
  if (entry.kind !== 'stdio') return shownWord(asWord(entry.url));
  const words = [entry.command, ...entry.args].map(asWord);
  const mayTakeValue = (word = ''): boolean => /^-[^=]*$/.test(word) && !BEFORE_NAME.test(word);
  const operands = words.filter((word, index) => !word.startsWith('-') && !mayTakeValue(words[index - 1]));
  return operands.map(shownWord).join(' ');
}

/** The entry has not been checked yet, so a word may be any JSON value. */
function asWord(value: unknown): string {
  return typeof value === 'object' ? '…' : String(value as string);
}

function shownWord(word: string): string {
  // The URL parser would escape the braces of a placeholder.
  const isUrl = /^https?:[^{]*$/i.test(word) && URL.canParse(word);
  const shown = isUrl ? displayUrl(word) : withoutSecrets(word.replace(LOGIN, '$1…@'));
  return shown
    .replace(/[?#].*/s, '')
    .replace(VALUE, '…')
    .replace(/[^/\\]+/g, hideKey);
}

function hideKey(part: string): string {
  // A package's scope, such as @modelcontextprotocol, can be as long as a key.
  return mayBeKey(part) && !part.startsWith('@') ? '…' : part;
}
