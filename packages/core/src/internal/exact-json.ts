// JSON that keeps every digit of an integer. Node 20 has neither `JSON.rawJSON` nor a reviver that sees the source
// text, and a parser written in JavaScript is several times slower. So the platform does the work, on text that is
// adjusted.
import { HopwiseError, unlessThrown } from '../errors.ts';

/** How an integer beyond 2^53 is given: as a string of its digits, as a `bigint`, or as a rounded `number`. */
export type LargeIntegers = 'string' | 'bigint' | 'number';

/** Far above any real message, and well below the depth at which `JSON.stringify` overflows the stack. */
const MAX_JSON_DEPTH = 1000;

/** Text with more could take seconds or gigabytes to parse, only to be refused for its depth. */
const MAX_UNSCANNED_BRACKETS = 250_000;
const MAX_UNSCANNED_LENGTH = 8_000_000;
/** How much of a long text is scanned in any case. */
const SAMPLE_LENGTH = 2000;

/** Stands before an integer's digits while they are in a string. It is random, so no other string can start with it. */
let randomMark: string | undefined;
const bigIntMark = (): string => (randomMark ??= `bigint-${crypto.randomUUID()}:`);
const NUMBER = /-?\d+(\.\d+)?([eE][+-]?\d+)?/y;
/** Every integer of up to 15 digits is exact as a `number`. */
const SAFE_DIGITS = 15;
const SCHEMA_KEY = /"(input|output|requested)Schema"\s*:\s*\{/y;

/**
 * Parses JSON, and returns each integer beyond 2^53 as `largeIntegers` says. In a JSON Schema, `'string'` yields a rounded
 * number: a 64-bit `maximum` is common there, and as a string it would make the schema invalid.
 *
 * @throws `LIMIT_EXCEEDED` for text that is nested over 1,000 levels deep, `SyntaxError` if it is not JSON.
 */
export function parseExactJson(text: string, largeIntegers: LargeIntegers = 'bigint'): unknown {
  let rounded: unknown;
  // Looking through the value is many times faster than scanning the text, which few messages then need.
  if (!needsScanFirst(text, largeIntegers)) {
    rounded = JSON.parse(text);
    if (!inspect(rounded, 1)) return rounded;
  }
  const spans = scan(text, largeIntegers);
  if (spans.length === 0) return rounded ?? JSON.parse(text);

  const mark = largeIntegers === 'bigint' ? bigIntMark() : '';
  let quoted = '';
  let copied = 0;
  for (const [start, end] of spans) {
    quoted += `${text.slice(copied, start)}"${mark}${text.slice(start, end)}"`;
    copied = end;
  }
  return JSON.parse(quoted + text.slice(copied), mark ? reviveBigInt : undefined);
}

/** Like {@link parseExactJson}, but returns `undefined` for text that is not JSON. */
export function tryParseExactJson(text: string, largeIntegers?: LargeIntegers): unknown {
  try {
    return parseExactJson(text, largeIntegers);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/**
 * Does what `JSON.stringify` does, and writes a `bigint` as a JSON number.
 * @throws `LIMIT_EXCEEDED` for a value that is nested over {@link MAX_JSON_DEPTH} deep, `TypeError` for a circular one.
 */
export function stringifyExactJson(value: unknown, indent?: number): string {
  let text: string;
  try {
    // A replacer is slow, so only a value that needs one gets it.
    text = stringifyPlainJson(value, indent) ?? stringifyWithBigInts(value, indent);
  } catch (error) {
    throw error instanceof RangeError && error.message.includes('stack') ? tooDeep() : error;
  }
  // Newer versions of Node write any depth, and older ones stop wherever their stack ends.
  if (text.length > MAX_JSON_DEPTH) inspect(value, 1);
  return text;
}

/** Returns `undefined` for a value that `JSON.stringify` cannot write. */
export function stringifyPlainJson(value: unknown, indent?: number): string | undefined {
  return unlessThrown(() => JSON.stringify(value, undefined, indent) ?? 'null');
}

/** Counts how often any of `needles` stands in `text`, up to `most`. */
export function countOf(text: string, needles: readonly string[], most: number = Infinity): number {
  let count = 0;
  for (const needle of needles) {
    for (let at = text.indexOf(needle); at >= 0 && count < most; at = text.indexOf(needle, at + 1)) count++;
  }
  return count;
}

/** Tells whether a parse before the scan could cost much, and be wasted. */
function needsScanFirst(text: string, largeIntegers: LargeIntegers): boolean {
  if (text.length < 50 * SAMPLE_LENGTH) return false;
  if (text.length > MAX_UNSCANNED_LENGTH) return true;
  // Rows with 64-bit ids show one at once.
  if (scan(text.slice(0, SAMPLE_LENGTH), largeIntegers).length > 0) return true;
  return countOf(text, ['[', '{'], MAX_UNSCANNED_BRACKETS) === MAX_UNSCANNED_BRACKETS;
}

/** Checks the depth of a value, and tells whether it has a number that may have been rounded. */
function inspect(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && inspectMembers(value, depth);
}

/** Apart from {@link inspect}, so that V8 inlines that one and makes no call for a string or a number. */
function inspectMembers(value: object, depth: number): boolean {
  if (depth > MAX_JSON_DEPTH) throw tooDeep();
  let hasLargeNumber = false;
  if (Array.isArray(value)) {
    for (const item of value) if (inspect(item, depth + 1)) hasLargeNumber = true;
  } else if (typeof (value as { toJSON?: unknown }).toJSON !== 'function') {
    for (const key in value) if (inspect((value as Record<string, unknown>)[key], depth + 1)) hasLargeNumber = true;
  }
  return hasLargeNumber;
}

/** Checks the depth, and returns the start and end of each integer that has to be quoted. */
function scan(text: string, largeIntegers: LargeIntegers): [number, number][] {
  const spans: [number, number][] = [];
  let depth = 0;
  /** The depth of the outermost JSON Schema that is open, if there is one. */
  let schemaDepth: number | undefined;
  let digits = 0;

  for (let at = 0; at < text.length; at++) {
    const character = text[at] as string;
    digits = character >= '0' && character <= '9' ? digits + 1 : 0;
    if (character === '"') {
      const end = endOfString(text, at);
      if (schemaDepth === undefined && isSchemaKey(text, at, end)) schemaDepth = depth + 1;
      at = end;
    } else if (character === '{' || character === '[') {
      if (++depth > MAX_JSON_DEPTH) throw tooDeep();
    } else if (character === '}' || character === ']') {
      if (depth-- === schemaDepth) schemaDepth = undefined;
    } else if (digits > SAFE_DIGITS && largeIntegers !== 'number') {
      const [start, end, isLargeInteger] = numberAround(text, at);
      if (isLargeInteger && (largeIntegers === 'bigint' || schemaDepth === undefined)) spans.push([start, end]);
      at = Math.max(at, end - 1);
      digits = 0;
    }
  }
  return spans;
}

function isSchemaKey(text: string, start: number, end: number): boolean {
  // Every string passes here, and its last letter rules out most of them.
  if (text[end - 1] !== 'a') return false;
  SCHEMA_KEY.lastIndex = start;
  return SCHEMA_KEY.test(text);
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** @throws `SyntaxError` if the digit at `at` is not part of a number. */
function numberAround(text: string, at: number): [start: number, end: number, isLargeInteger: boolean] {
  let start = at;
  while (/[\d.eE+-]/.test(text[start - 1] ?? '')) start--;
  NUMBER.lastIndex = start;
  const [number = '', fraction, exponent] = NUMBER.exec(text) ?? [];
  const end = start + number.length;
  // A number with a leading zero, or in the place of a key, would pass as JSON once it is quoted.
  if (end <= at || /^-?0\d/.test(number) || /^\s*:/.test(text.slice(end, end + 20))) {
    throw new SyntaxError('The JSON has a malformed number');
  }
  return [start, end, !fraction && !exponent && !Number.isSafeInteger(Number(number))];
}

function reviveBigInt(_key: string, value: unknown): unknown {
  const mark = bigIntMark();
  return typeof value === 'string' && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value;
}

function stringifyWithBigInts(value: unknown, indent: number | undefined): string {
  const mark = bigIntMark();
  const marked = JSON.stringify(value, (_key, each) => (typeof each === 'bigint' ? mark + each : each), indent);
  return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
}

function tooDeep(): HopwiseError {
  const problem = `A message is nested more than ${MAX_JSON_DEPTH} levels deep.`;
  return new HopwiseError('LIMIT_EXCEEDED', problem, { advice: 'Ask for, or send, flatter data.' });
}
