import { stringifyExactJson, takingTurns, unlessThrown } from '@hopwise/core/internal';
import type { ElicitHandler } from '@hopwise/mcp-client';
import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import type { JsonSchemaValidator } from '@modelcontextprotocol/sdk/validation';
import { valueFromText } from '../arguments/arguments.ts';
import { type Field, Schema } from '../arguments/schema.ts';
import { ask, confirm } from './ask.ts';
import { constraintsOf } from './describe.ts';
import { bold, dim, say, warn, yellow } from './output.ts';
import { oneLine } from './text.ts';

type Answers = NonNullable<ElicitResult['content']>;

interface Choice {
  value: unknown;
  title: string;
  /** The number to choose it by. Choices that are numbers themselves have none, since "2" could then mean two. */
  number?: string;
}

const CANCEL: ElicitResult = { action: 'cancel' };

/**
 * Answers a server's elicitation requests on the terminal, one at a time.
 * https://modelcontextprotocol.io/specification/2025-11-25/client/elicitation
 */
export function elicitationHandler(serverLabel: string): ElicitHandler {
  const inTurn = takingTurns();
  return (params, { signal }) =>
    inTurn(() => {
      signal.throwIfAborted();
      say(params.message, bold(`${serverLabel} asks: `));
      return params.mode === 'url' ? askToOpen(params.url, signal) : askForm(params.requestedSchema, signal);
    });
}

/** The specification requires that the user sees the whole URL, and agrees, before it is opened. */
async function askToOpen(url: string, signal: AbortSignal): Promise<ElicitResult> {
  const { href, host, protocol } = new URL(url);
  if (protocol !== 'https:' && protocol !== 'http:') {
    warn('Its link is not a web address, so it was declined.');
    return { action: 'decline' };
  }
  say(`  ${href}`);
  if (!(await confirm(`Open ${host} in your browser?`, signal))) return { action: 'decline' };
  const { default: open } = await import('open');
  await open(href).catch(() => warn('No browser opened. Open the link yourself.'));
  const line = await ask('Press Enter when you have finished there. ', signal);
  return line === undefined ? CANCEL : { action: 'accept' };
}

async function askForm(form: ElicitRequestFormParams['requestedSchema'], signal: AbortSignal): Promise<ElicitResult> {
  const fields = new Schema(form).fields();
  if (!fields.size) {
    return (await confirm('Agree?', signal)) ? { action: 'accept', content: {} } : { action: 'decline' };
  }
  say(dim('Enter keeps the default, or skips an optional field. Ctrl-D cancels.'));

  const answers = new Map([...fields].map(([name, { schema }]) => [name, schema.keyword('default')]));
  for (;;) {
    for (const [name, field] of fields) {
      const answer = await askField(name, field, form.properties[name], answers.get(name), signal);
      if (!answer) return CANCEL;
      answers.set(name, answer.value);
    }
    const decision = await askToSend(signal);
    if (decision === 'cancel' || decision === 'decline') return { action: decision };
    const content = Object.fromEntries([...answers].filter(([, value]) => value !== undefined)) as Answers;
    if (decision === 'accept') return { action: decision, content };
  }
}

async function askToSend(signal: AbortSignal): Promise<ElicitResult['action'] | 'edit'> {
  for (;;) {
    const line = (await ask('Send these answers? [Y]es, [n]o, [e]dit: ', signal))?.trim();
    if (line === undefined) return 'cancel';
    if (/^(y(es)?)?$/i.test(line)) return 'accept';
    if (/^no?$/i.test(line)) return 'decline';
    if (/^e(dit)?$/i.test(line)) return 'edit';
  }
}

/** Asks until the answer is valid. Returns `undefined` if stdin ends. `current` is the default or the last answer. */
async function askField(
  name: string,
  { schema, isRequired }: Field,
  definition: object | undefined,
  current: unknown,
  signal: AbortSignal,
): Promise<{ value: unknown } | undefined> {
  const validate = await validatorFor(definition);
  const { title: label, description } = Object(definition);
  const choices = choicesOf(schema);
  const notes = [isRequired ? 'required' : 'optional', ...hintsOf(schema, choices)];

  say('');
  say(dim(oneLine(`(${notes.join(', ')})`)), bold(`${oneLine(String(label ?? name))} `));
  if (typeof description === 'string') say(description);
  for (const { number, title } of choices) say(`  ${number ? `${number}.` : '-'} ${oneLine(title)}`);

  for (;;) {
    const line = await ask(current === undefined ? '> ' : `[${showValue(current, choices)}] > `, signal);
    if (line === undefined) return undefined;
    if (line === '' && (current !== undefined || !isRequired)) return { value: current };
    const value = line === '' ? undefined : readAnswer(line, schema, choices);
    const result = validate(value);
    if (result.valid) return { value };
    say(yellow(line === '' ? 'It needs an answer.' : explainInvalidAnswer(result.errorMessage, schema, choices)));
  }
}

/** Ajv knows no `bigint`, so it gets rounded copies. A pattern that it cannot compile is left to the server. */
async function validatorFor(definition: object = {}): Promise<JsonSchemaValidator<unknown>> {
  const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/sdk/validation/ajv');
  const rounded = (value: unknown): object => JSON.parse(stringifyExactJson(value));
  const compile = (schema: object): JsonSchemaValidator<unknown> =>
    new AjvJsonSchemaValidator().getValidator(rounded(schema));
  const validate = unlessThrown(() => compile(definition)) ?? compile({ ...definition, pattern: undefined });
  return (value) => validate(rounded(value));
}

function explainInvalidAnswer(validatorMessage: string, schema: Schema, choices: Choice[]): string {
  if (choices.length && schema.names('array')) return 'Choose from the list, within its limits.';
  if (choices.length) return 'Choose one from the list.';
  if (schema.names('boolean')) return 'Answer y or n.';
  // The validator calls the value "data".
  return `${validatorMessage.replaceAll(/\bdata must/g, 'It must')}.`;
}

/** Returns the values that a single-select or a multi-select offers, with their titles. */
function choicesOf(schema: Schema): Choice[] {
  const { alternatives } = schema.names('array') ? schema.items() : schema;
  const choices = alternatives.flatMap(({ enum: values = [], enumNames, title, const: only }) =>
    values.map((value, index) => ({
      value,
      title: String(Object(enumNames)[index] ?? (only === undefined ? value : (title ?? value))),
    })),
  );
  if (choices.some(({ value, title }) => /^\d+$/.test(title) || /^\d+$/.test(String(value)))) return choices;
  return choices.map((choice, index) => ({ ...choice, number: String(index + 1) }));
}

function hintsOf(schema: Schema, choices: Choice[]): string[] {
  const limits = constraintsOf(schema).filter((limit) => !limit.startsWith('default'));
  if (schema.names('array')) return ['several, with commas between', ...limits];
  if (schema.names('boolean')) return ['y or n'];
  return choices.length || schema.names('string') ? limits : [schema.describe(), ...limits];
}

function readAnswer(line: string, schema: Schema, choices: Choice[]): unknown {
  const choose = (word: string): unknown =>
    choices.find(({ value, title, number }) => [number, title, String(value)].includes(word))?.value ?? word;
  if (schema.names('array')) return line.split(',').map((word) => choose(word.trim()));
  if (choices.length) return choose(line.trim());
  if (schema.names('boolean') && /^(y(es)?|no?)$/i.test(line.trim())) return /^y/i.test(line.trim());
  return valueFromText(line, schema) ?? line;
}

function showValue(value: unknown, choices: Choice[]): string {
  if (typeof value === 'boolean') return value ? 'y' : 'n';
  const titles = [value].flat().map((item) => choices.find((choice) => choice.value === item)?.title ?? item);
  return oneLine(titles.join(', '));
}
