import { HopwiseError } from '../errors.ts';
import { isPlainObject, isRecord } from './json.ts';

/** Makes a `CONFIG_INVALID` error. `problem` may name a field, but must not quote a value that can be a secret. */
export function invalidConfig(problem: string, advice?: string): HopwiseError {
  return new HopwiseError('CONFIG_INVALID', problem, { advice });
}

/** @throws `CONFIG_INVALID` unless the condition holds. */
export function assertConfig(condition: unknown, problem: string): asserts condition {
  if (!condition) throw invalidConfig(problem);
}

/**
 * Makes a `CONFIG_INVALID` error about one option. `problem` continues a sentence that begins with the option's name.
 *
 * @example
 * throw invalidOption('lookup', 'must be a function'); // "lookup" must be a function.
 */
export function invalidOption(option: string, problem: string): HopwiseError {
  return new HopwiseError('CONFIG_INVALID', `"${option}" ${problem}.`, { option });
}

/**
 * What an option must be: of a type, or whatever passes a test, with the words for that which follow "must be". An
 * option that is `'any'` is checked where it is read.
 */
export type Rule = 'any' | 'boolean' | 'function' | 'object' | 'string' | Test;
type Test = readonly [expected: string, isValid: (value: unknown) => boolean];

/** A rule for each option, so that a new option does not compile without one. */
export type Rules<Options> = Record<keyof Options, Rule>;

/** In place of a rule, a name that is no option can have the advice for whoever gives it. */
export type OptionTable = Readonly<Record<string, Rule | { advice: string }>>;

/** A `Map` or a promise would look like an object with no entries. */
export const PLAIN_OBJECT: Rule = ['a plain object', isPlainObject];

export const POSITIVE: Rule = ['a number above 0', (value) => typeof value === 'number' && value > 0];

export function atLeast(least: number): Rule {
  return [`a number, ${least} or more`, (value) => typeof value === 'number' && value >= least];
}

export function wholeNumber(least: number, most: number): Rule {
  const isValid = (value: unknown): boolean =>
    Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
  return [`a whole number from ${least} to ${most}`, isValid];
}

export function listOf(type: 'function' | 'string'): Test {
  return [`a list of ${type}s`, (value) => Array.isArray(value) && value.every((item) => typeof item === type)];
}

export function oneOf(...choices: string[]): Rule {
  return [`one of ${choices.join(', ')}`, (value) => choices.includes(value as string)];
}

/**
 * Checks the options of a factory or a constructor. One that is ignored could leave a restriction off, so an unknown
 * name is an error too.
 *
 * @param path What stands before each name in an error, such as `oauth.`.
 * @throws `CONFIG_INVALID`, naming the option and never its value.
 */
export function checkOptions(options: unknown, table: OptionTable, path = ''): void {
  if (!isRecord(options)) throw invalidConfig('Give the options as an object.');
  for (const name of Object.keys(options)) {
    if (!Object.hasOwn(table, name)) throw unknownOption(name, table, path);
  }
  checkValues(options, table, path);
}

/** Like {@link checkOptions}, but lets the names pass that are not in the table. */
export function checkValues(options: object, table: OptionTable, path = ''): void {
  for (const name in table) {
    const value: unknown = (options as Record<string, unknown>)[name];
    if (value === undefined) continue;
    const rule = table[name] ?? 'any';
    if (typeof rule === 'object' && 'advice' in rule) throw unknownOption(name, table, path);
    const [expected, isValid] = typeof rule === 'string' ? testOfType(rule) : rule;
    if (!isValid(value)) throw invalidOption(path + name, `must be ${expected}`);
  }
}

/**
 * For an option that picks a key or an account. An unset variable would otherwise pick the default in silence.
 * @throws `CONFIG_INVALID` if the option is present and `undefined`.
 */
export function refuseUndefined(options: object, option: string, advice: string): void {
  if (!(option in options) || Reflect.get(options, option) !== undefined) return;
  throw new HopwiseError('CONFIG_INVALID', `"${option}" is given, but is undefined.`, { option, advice });
}

function testOfType(type: string): Test {
  if (type === 'object') return ['an object', isRecord];
  return [`a ${type}`, (value) => type === 'any' || typeof value === type];
}

export function unknownOption(name: string, table: OptionTable, path: string): HopwiseError {
  // A name that is itself no option counts only if it is the one given.
  const distanceTo = (known: string): number => editDistance(name, known) * (Object(table[known]).advice ? 100 : 1);
  const [nearest = ''] = Object.keys(table).sort((one, other) => distanceTo(one) - distanceTo(other));
  const { advice = `Did you mean "${path}${nearest}"?` } = Object(table[nearest]);
  return new HopwiseError('CONFIG_INVALID', `"${path}${name}" is not an option.`, { advice, option: path + name });
}

/** Returns one form for the spellings of a name that differ only in case, spaces, hyphens and underscores. */
export function foldName(name: string): string {
  return name.replace(/[\s_-]/g, '').toLowerCase();
}

/** The Levenshtein distance between two folded names. It is written here since this package has no dependencies. */
export function editDistance(one: string, other: string): number {
  const letters = Array.from(foldName(other));
  let row = [0, ...letters.map((_, index) => index + 1)];
  for (const letter of foldName(one)) {
    const above = row;
    row = [above[0]! + 1];
    for (const [index, wanted] of letters.entries()) {
      row.push(Math.min(row[index]! + 1, above[index + 1]! + 1, above[index]! + (letter === wanted ? 0 : 1)));
    }
  }
  return row.at(-1)!;
}
