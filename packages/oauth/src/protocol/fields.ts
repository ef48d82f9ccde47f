// Servers send null, empty or mistyped values in fields that nobody needs. These readers take them all as absent.

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

/** Takes one string in place of a list too, with spaces between its items. */
export function texts(value: unknown): string[] | undefined {
  if (typeof value === 'string') return value.match(/\S+/g) ?? undefined;
  return Array.isArray(value) ? value.filter((item) => text(item)) : undefined;
}

/** Takes a wholly numeric string too. */
export function number(value: unknown): number | undefined {
  const parsed = typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  return Number.isFinite(parsed) ? (parsed as number) : undefined;
}

/** Text that can go in a header. `Headers` would reject any other with an error that quotes it. */
export function headerText(value: unknown): string | undefined {
  return typeof value === 'string' && /^[!-~][ -~]*$/.test(value) ? value : undefined;
}

/** The parameters of a form or query. `undefined` or an empty string leaves one out, and `null` sends it empty. */
export type Params = Record<string, string | null | undefined>;

export function toParams(values: Params): URLSearchParams {
  const given = Object.entries(values).filter(([, value]) => value || value === null);
  return new URLSearchParams(given.map(([name, value]) => [name, value ?? '']));
}
