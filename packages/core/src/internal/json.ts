import { unlessThrown } from '../errors.ts';

/** Tells a JSON object from every other JSON value. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Returns `undefined` for text that is not JSON. The parser's own error would quote it, and it may hold a secret. */
export function parseJson(text: string): unknown {
  return unlessThrown(() => JSON.parse(text));
}

// Python writes `NaN` and `Infinity` into JSON, and other servers forget to escape a character. Such a message cannot
// be parsed, but the call that waits for it must still end.

/** Reads the fields that stand before a message's first nested value, or after its last. A string id keeps its quotes. */
export function guessEnvelope(text: string): { id: string | undefined; isResponse: boolean } {
  const head = /^\s*\{[^{[]*/.exec(text.slice(0, 1000))?.[0];
  if (!head) return { id: undefined, isResponse: false };
  const tail = /[^{}[\]]*\}\s*$/.exec(text.slice(-1000))?.[0] ?? '';
  const fields = `${head} ${tail}`;
  return { id: /"id"\s*:\s*("[^"\\]*"|-?\d+)/.exec(fields)?.[1], isResponse: /"(result|error)"\s*:/.test(fields) };
}
