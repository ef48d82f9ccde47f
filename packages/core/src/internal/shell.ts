/** Writes a `hopwise login` command to paste into a shell. A flag that is `true` stands alone; an empty one is left out. */
export function loginCommand(server: string, flags: Record<string, string | boolean | undefined>): string {
  const options = Object.entries(flags).flatMap(([name, value]) => {
    if (!value) return [];
    return value === true ? `--${name}` : [`--${name}`, value];
  });
  return `hopwise login ${[server, ...options].map(shellQuote).join(' ')}`;
}

/** Quotes a word for a POSIX shell, where it needs that. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
