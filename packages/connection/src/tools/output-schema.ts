import type { Validator } from '@cfworker/json-schema';
import { HopwiseError } from '@hopwise/core';
import { atPointer, decodeKey, isRecord, type LargeIntegers } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import type { Result } from '@modelcontextprotocol/sdk/types.js';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { OutputSchema, ToolResult } from '../call-options.ts';
import { toDraft2020, toPlainJson } from './json-schema.ts';

type Validate = (value: unknown, largeIntegers: LargeIntegers) => ReturnType<StandardSchemaV1.Props['validate']>;

/** One finds the first error of each branch, and the other all. */
type Validators = Record<'first' | 'all', Validator>;
type Issue = StandardSchemaV1.Issue;

/** A result is right even if one of these is wrong in the schema, or is a pattern in another dialect. */
const HARMLESS_KEYWORDS = ['pattern', 'title', 'description', 'examples', 'deprecated', 'readOnly', 'writeOnly'];

/** Callers pass the same schema again. */
const compiled = new WeakMap<object, Validate>();

/**
 * Runs a tool, and checks its result against `schema`, if there is one. A bad schema fails before the tool runs.
 * @throws `CONFIG_INVALID`, `OUTPUT_INVALID`
 */
export async function withOutputCheck<Schema extends OutputSchema | undefined>(
  schema: Schema | undefined,
  largeIntegers: LargeIntegers,
  run: () => Promise<Result>,
): Promise<ToolResult<Schema>> {
  const standard = (schema as Partial<StandardSchemaV1> | undefined)?.['~standard'];
  const validate = standard ? (value: unknown) => standard.validate(value) : schema && (await compile(schema));
  const result = await run();
  // A tool that failed owes no output.
  if (!validate || result.isError) return result as ToolResult<Schema>;

  const checked = await validate(result.structuredContent, largeIntegers);
  if (!checked.issues) return { ...result, structuredContent: checked.value } as ToolResult<Schema>;
  const what = result.structuredContent === undefined ? 'it has no structured content' : describe(checked.issues);
  const problem = `The tool ran, but its output does not match the schema: ${what}.`;
  const advice = 'The error\'s "result" has what it gave.';
  throw new HopwiseError('OUTPUT_INVALID', problem, { advice, result, mayHaveRun: true });
}

async function compile(schema: object): Promise<Validate> {
  const known = compiled.get(schema);
  if (known) return known;

  // Loaded on first use. It generates no code, which workerd forbids.
  const { Validator } = await import('@cfworker/json-schema');
  try {
    if (!isRecord(schema)) throw new TypeError('It is not an object');
    // In 2020-12 a format only describes a value, but this validator would check it.
    const converted = toDraft2020(schema, { isUnwanted: (keyword) => keyword === 'format', onIllegal });
    const validators = { first: new Validator(converted, '2020-12'), all: new Validator(converted, '2020-12', false) };
    const validate: Validate = (value, largeIntegers) => {
      const issue = value === undefined ? { message: '' } : findIssue(validators, value, largeIntegers);
      return issue ? { issues: [issue] } : { value };
    };
    compiled.set(schema, validate);
    return validate;
  } catch (cause) {
    const problem = '"outputSchema" must be a Standard Schema, such as zod\'s, or a valid JSON Schema.';
    throw new HopwiseError('CONFIG_INVALID', problem, { option: 'outputSchema', cause, mayHaveRun: false });
  }
}

function findIssue({ first, all }: Validators, value: unknown, largeIntegers: LargeIntegers): Issue | undefined {
  try {
    const copy = { value: toPlainJson(value) };
    let { errors } = first.validate(copy.value);
    // To find all errors is to try every path through a recursive union, so that is done only where it can help.
    if (errors.length > 0 && largeIntegers === 'string' && /"-?\d{16,}"/.test(JSON.stringify(copy))) {
      for (const { instanceLocation } of all.validate(copy.value).errors) restoreNumber(copy, instanceLocation);
      errors = first.validate(copy.value).errors;
    }
    // Some errors only say that a part has others. The validator's own words can quote the output.
    const error = errors.find(({ keyword }) => !/^(\$ref|properties|items|prefixItems)$/.test(keyword));
    const message = error?.keyword === 'required' ? error.error : `it fails "${error?.keyword}"`;
    return error && { message, path: error.instanceLocation.split('/').slice(1).map(decodeKey) };
  } catch {
    return { message: 'the schema refers to itself without end, or the output is too large to check' };
  }
}

function onIllegal(keyword: string): void {
  if (!HARMLESS_KEYWORDS.includes(keyword)) throw new TypeError(`It has an illegal "${keyword}"`);
}

/** An integer beyond 2^53 has arrived as a string. Where the schema rejects that, the number is what must be checked. */
function restoreNumber(holder: { value: unknown }, location: string): void {
  const pointer = location.replace('#', '#/value');
  const digits = atPointer(pointer, holder);
  if (typeof digits !== 'string' || !/^-?[1-9]\d+$/.test(digits) || Number.isSafeInteger(Number(digits))) return;
  const at = pointer.lastIndexOf('/');
  Object(atPointer(pointer.slice(0, at), holder))[decodeKey(pointer.slice(at + 1))] = Number(digits);
}

function describe([issue]: readonly Issue[]): string {
  const path = issue?.path?.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
  return quoteServerText([path, issue?.message].filter(Boolean).join(': '), []);
}
