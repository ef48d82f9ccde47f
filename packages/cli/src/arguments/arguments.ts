import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { abortable, isRecord, shellQuote, tryParseExactJson } from '@hopwise/core/internal';
import { expandHome, readTextFile } from '@hopwise/core/internal/node';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { warn } from '../terminal/output.ts';
import { closestName, didYouMean, oneLine } from '../terminal/text.ts';
import { Schema } from './schema.ts';

/** One `key` with its value, as the command line gave it. */
export type Argument =
  /** `key=text` or `key@=path`. The schema decides its type. */
  | { form: 'text'; key: string; value: string }
  /** `key:=json`, or a field of a JSON object. */
  | { form: 'json' | 'object'; key: string; value: unknown };

const OBJECT_ADVICE = `Give one such as '{"query": "text"}', or write key=value.`;

/**
 * Reads the words of a command line: `key=value`, `key:=json`, `key@=path`, a JSON object, or `-` for a JSON object on
 * stdin. Errors quote no value, since arguments can be secrets.
 */
export async function parseArguments(words: string[], { shell, signal }: Invocation): Promise<Argument[]> {
  function readStdin(): Promise<string> {
    if (shell) throw usage('In a shell, stdin holds the commands.', 'Write the value on the line, or use key@=path.');
    return abortable(text(addAbortSignal(signal, process.stdin)), signal);
  }
  const parsed: Argument[][] = [];
  for (const [index, word] of words.entries()) {
    if (word === '-') parsed.push(parseObject(await readStdin(), 'The text on stdin'));
    else if (/^\s*[{[]/.test(word)) parsed.push(parseObject(word, `Argument ${index + 1}`));
    else parsed.push([await parsePair(word, index + 1, readStdin)]);
  }
  return parsed.flat();
}

/** Tells whether a server's name means only itself on a command line. `--stdio` is an option, and `a@=` reads a file. */
export function isPlainName(name: string): boolean {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_./:-]*(?<!:)$/u.test(name);
}

async function parsePair(word: string, position: number, readStdin: () => Promise<string>): Promise<Argument> {
  const [, key, operator, written = ''] = /^([^=]*[^=:@])([:@]?=)(.*)$/s.exec(word) ?? [];
  if (!key) throw usage(`Argument ${position} is not key=value, key:=json, key@=path, a JSON object or "-".`);
  if (operator === '=') return { form: 'text', key, value: written };
  if (operator === '@=') {
    return { form: 'text', key, value: await (written === '-' ? readStdin() : readTextFile(expandHome(written))) };
  }
  const value = tryParseExactJson(written);
  if (value !== undefined) return { form: 'json', key, value };
  throw usage(`The value of "${key}" is not valid JSON.`, `For text, write ${key}=... with no colon.`);
}

function parseObject(json: string, subject: string): Argument[] {
  const object = tryParseExactJson(json);
  if (object === undefined) throw usage(`${subject} is not valid JSON.`, OBJECT_ADVICE);
  if (!isRecord(object)) throw usage(`${subject} is not a JSON object.`, OBJECT_ADVICE);
  return Object.entries(object).map(([key, value]) => ({ form: 'object', key, value }));
}

/**
 * Makes the arguments of `owner`, a tool or a prompt, with the types that its schema gives them.
 * @throws A usage error for a name that looks mistyped, and for a value that cannot have its type.
 */
export function applySchema(given: Argument[], schema: Schema, owner: string): Record<string, unknown> {
  const fields = schema.fields();
  const byKey = new Map<string, Argument[]>();
  for (const argument of given) {
    const earlier = byKey.get(argument.key) ?? [];
    // Only pairs repeat. A pair replaces the field of a JSON object, and such a field replaces all before it.
    const repeats = argument.form !== 'object' && earlier[0]?.form !== 'object';
    byKey.set(argument.key, repeats ? [...earlier, argument] : [argument]);
  }

  const unusedNames = [...fields.keys()].filter((name) => !byKey.has(name));
  const pairs = [...byKey].map(([key, occurrences]) => {
    const field = fields.get(key);
    if (!field) checkUnlistedName(key, schema, unusedNames, owner);
    return [key, combine(occurrences, field?.schema ?? schema.otherFields())];
  });
  return Object.fromEntries(pairs);
}

/** Returns the value that `text` stands for under a schema, or `undefined` if it can stand for none. */
export function valueFromText(text: string, schema: Schema): unknown {
  const whole = textOrJson(text, schema);
  if (whole !== undefined || !schema.names('array')) return whole;
  const item = textOrJson(text, schema.items());
  return item === undefined ? undefined : [item];
}

function textOrJson(text: string, schema: Schema): unknown {
  if (schema.allows(text)) return text;
  const json = tryParseExactJson(text);
  return json !== undefined && !hasInfinity(json) && schema.allows(json) ? json : undefined;
}

/** A number such as 1e999 is read as infinity, and would be sent as null. */
function hasInfinity(json: unknown): boolean {
  if (typeof json === 'object' && json) return Object.values(json).some(hasInfinity);
  return json === Infinity || json === -Infinity;
}

function combine(occurrences: Argument[], schema: Schema): unknown {
  // A whole JSON array does not repeat: what comes after it replaces it.
  const repeated = occurrences.slice(occurrences.findLastIndex(({ value }) => Array.isArray(value)) + 1);
  if (repeated.length > 1 && schema.allows([])) {
    const items = schema.items();
    return repeated.map((argument) => convert(argument, items));
  }
  return convert(occurrences.at(-1) as Argument, schema);
}

function convert({ form, key, value }: Argument, schema: Schema): unknown {
  if (hasInfinity(value)) throw usage(oneLine(`A number in "${key}" is too large.`), 'Keep it within ±1.7e308.');
  if (form !== 'text') return value;
  const converted = valueFromText(value, schema);
  if (converted !== undefined) return converted;
  const needsJson = schema.names('object') || schema.items().names('object');
  throw usage(
    oneLine(`The value of "${key}" must be of the type ${schema.describe()}.`),
    needsJson ? `Write it as JSON, such as ${shellQuote(`${key}={"name": "value"}`)}.` : undefined,
  );
}

/** Checks a name that the schema does not list. `unused` are the listed names that were not given. */
function checkUnlistedName(key: string, schema: Schema, unused: string[], owner: string): void {
  const { alternatives } = schema;
  const invitesOthers = alternatives.some((form) => form.additionalProperties || form.patternProperties);
  if (invitesOthers) return;

  const names = [...schema.fields().keys()];
  const forbidsOthers = alternatives.every((form) => form.additionalProperties === false);
  if (forbidsOthers || closestName(key, unused) !== undefined) {
    const listing = names.length ? `Its arguments are: ${oneLine(names.join(', '))}.` : 'It takes none.';
    throw usage(`${owner} has no argument "${key}".`, didYouMean(key, unused.length ? unused : names, listing));
  }
  // A schema that says nothing about other names allows them, though most servers drop them.
  if (names.length) warn(`${owner} does not list the argument "${key}", and may ignore it.`);
}
