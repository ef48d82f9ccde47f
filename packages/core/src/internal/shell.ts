import { isWindows } from './runtime.ts';

let isInOwnShell = false;

/** Returns the flag for an option, such as `--client-id` for `clientId`. */
export function flagName(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Writes a `hopwise login` command to paste into a shell. A flag that is `true` stands alone; an empty one is left out. */
export function loginCommand(server: string, flags: Record<string, string | boolean | undefined>): string {
  const options = Object.entries(flags).flatMap(([option, value]) => {
    if (!value) return [];
    return value === true ? flagName(option) : [flagName(option), value];
  });
  return `hopwise login ${[server, ...options].map(systemQuote).join(' ')}`;
}

/** Quotes a word, where it needs that, for the shell that the user is typing in. */
export function shellQuote(word: string): string {
  return isInOwnShell ? posixQuote(word) : systemQuote(word);
}

/** Quotes a word of a line that `hopwise shell` does not take, such as a login. In cmd.exe, POSIX quotes guard nothing. */
export function systemQuote(word: string): string {
  return isWindows() ? cmdQuote(word) : posixQuote(word);
}

/** From now on, commands are written for `hopwise shell`, which reads POSIX quotes on every system. */
export function quoteForOwnShell(): void {
  isInOwnShell = true;
}

function posixQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * Quotes for cmd.exe, in a form that runs nothing if it is pasted into PowerShell.
 * https://learn.microsoft.com/cpp/c-language/parsing-c-command-line-arguments
 */
function cmdQuote(word: string): string {
  if (/^[\w+:./\\-]+$/.test(word)) return word;
  // In PowerShell these can end a quoted string, and no escape for them also works in cmd.exe.
  const text = word.replace(/[`\u201c-\u201e]/g, '\ufffd');
  // Backslashes count in pairs before a quote. A doubled quote, unlike \", leaves cmd.exe inside the string.
  const quote = (part: string): string => `"${part.replace(/(?<!\\)\\+(?="|$)/g, '$&$&').replaceAll('"', '""')}"`;
  // Both shells expand variables inside quotes, so each % and $ stands outside, with a quote for its name.
  return text
    .split(/([%$])/)
    .map((part, index) => (index % 2 ? part : quote(part)))
    .join('');
}
