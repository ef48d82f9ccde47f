import { parseExactJson } from '@hopwise/core/internal';

/** Parses JSON with large integers as `bigint`, so that no id is rounded. Gives `undefined` if it is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return parseExactJson(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
