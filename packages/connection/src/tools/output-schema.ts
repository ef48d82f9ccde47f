import { HopwiseError } from '@hopwise/core';
import { isRecord } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import type { Result } from '@modelcontextprotocol/sdk/types.js';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { OutputSchema, ToolResult } from '../call-options.ts';

type Validate = StandardSchemaV1.Props['validate'];

/** Compiling a JSON Schema takes milliseconds, and callers pass the same object again. */
const compiled = new WeakMap<object, Validate>();

/**
 * Runs a tool, and checks its result against `schema`, if there is one. A bad schema fails before the tool runs.
 * @throws `CONFIG_INVALID`, `OUTPUT_INVALID`
 */
export async function withOutputCheck<Schema extends OutputSchema | undefined>(
  schema: Schema | undefined,
  run: () => Promise<Result>,
): Promise<ToolResult<Schema>> {
  const standard = (schema as Partial<StandardSchemaV1> | undefined)?.['~standard'];
  const validate = standard ? (value: unknown) => standard.validate(value) : schema && (await compile(schema));
  const result = await run();
  // A tool that failed owes no output.
  if (!validate || result.isError) return result as ToolResult<Schema>;

  const checked = await validate(result.structuredContent);
  if (!checked.issues) return { ...result, structuredContent: checked.value } as ToolResult<Schema>;
  const what = result.structuredContent === undefined ? 'it has no structured content' : describe(checked.issues);
  const problem = `The tool ran, but its output does not match the schema: ${what}.`;
  const advice = 'The error\'s "result" has what it gave.';
  throw new HopwiseError('OUTPUT_INVALID', problem, { advice, result, mayHaveRun: true });
}

async function compile(schema: object): Promise<Validate> {
  const known = compiled.get(schema);
  if (known) return known;

  // Loaded on first use, since it takes longer to import than the rest of the package.
  const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/sdk/validation/ajv');
  try {
    if (!isRecord(schema)) throw new TypeError('It is not an object');
    // A validator of its own, since a shared one would take another schema with the same `$id` for this one.
    const check = new AjvJsonSchemaValidator().getValidator(schema);
    const validate: Validate = (value) => {
      const { valid, errorMessage = '' } = check(value);
      return valid ? { value } : { issues: [{ message: errorMessage }] };
    };
    compiled.set(schema, validate);
    return validate;
  } catch (cause) {
    const problem = '"outputSchema" must be a Standard Schema, such as zod\'s, or a valid JSON Schema.';
    throw new HopwiseError('CONFIG_INVALID', problem, { option: 'outputSchema', cause, mayHaveRun: false });
  }
}

function describe([issue]: readonly StandardSchemaV1.Issue[]): string {
  const path = issue?.path?.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
  return quoteServerText([path, issue?.message].filter(Boolean).join(': '), []);
}
