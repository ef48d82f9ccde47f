import { foldName, invalidConfig, isRecord } from '@hopwise/core/internal';

/**
 * Gives the first of the fields `names` that an object has, however it is spelled there: editors write
 * `clientId`, `client_id` and `CLIENT_ID`. `null` counts as absent.
 */
export function field(object: unknown, ...names: string[]): unknown {
  if (!isRecord(object)) return undefined;
  for (const name of names) {
    const [key, duplicate] = Object.keys(object).filter((candidate) => foldName(candidate) === foldName(name));
    if (duplicate) throw invalidConfig(`"${key}" and "${duplicate}" are the same setting.`, 'Remove one of them.');
    if (key && object[key] !== null) return object[key];
  }
  return undefined;
}

/** Gives `value` as text. People leave the quotes off ports and flags, so numbers and booleans count. */
export function asText(value: unknown, name: string): string {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  // The parser has already rounded a longer number, and an id with other digits is another id.
  if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw invalidConfig(`"${name}" must be text in double quotes.`);
}

export function asList(value: unknown, name: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw invalidConfig(`"${name}" must be a list, such as ["a", "b"].`);
}

export function asObject(value: unknown, name: string): Record<string, unknown> {
  if (isRecord(value)) return value;
  throw invalidConfig(`"${name}" must be an object, such as { "name": "value" }.`);
}

export function asBoolean(value: unknown, name: string): boolean {
  if (typeof value === 'boolean') return value;
  throw invalidConfig(`"${name}" must be true or false, with no quotes.`);
}
