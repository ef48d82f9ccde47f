import { isWindows } from './runtime.ts';

let isAlwaysPosix = false;

/** Writes a `hopwise login` command to paste into a shell. A flag that is `true` stands alone; an empty one is left out. */
export function loginCommand(server: string, flags: Record<string, string | boolean | undefined>): string {
  const options = Object.entries(flags).flatMap(([name, value]) => {
    if (!value) return [];
    return value === true ? `--${name}` : [`--${name}`, value];
  });
  return `hopwise login ${[server, ...options].map(shellQuote).join(' ')}`;
}

/** Quotes a word for the system's shell, where it needs that. */
export function shellQuote(word: string): string {
  if (isWindows() && !isAlwaysPosix) return cmdQuote(word);
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** From now on, commands are written for `hopwise shell`, which reads POSIX quotes on every system. */
export function quoteForOwnShell(): void {
  isAlwaysPosix = true;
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
