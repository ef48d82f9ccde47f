import { usage } from '../failure.ts';
import { closestName, didYouMean } from '../suggest.ts';
import { warn } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { tryParseJson } from './json.ts';
import type { Argument } from './parse.ts';
import { Schema } from './schema.ts';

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

/** Gives the value that `text` stands for under a schema, or `undefined` if it can stand for none. */
export function valueFromText(text: string, schema: Schema): unknown {
  const whole = textOrJson(text, schema);
  if (whole !== undefined || !schema.names('array')) return whole;
  const item = textOrJson(text, schema.items());
  return item === undefined ? undefined : [item];
}

function textOrJson(text: string, schema: Schema): unknown {
  if (schema.allows(text)) return text;
  const json = tryParseJson(text);
  return json !== undefined && schema.allows(json) ? json : undefined;
}

function combine(occurrences: Argument[], schema: Schema): unknown {
  // Whole JSON arrays do not repeat: the later one wins.
  const isRepeated = occurrences.length > 1 && !occurrences.some(({ value }) => Array.isArray(value));
  if (isRepeated && schema.allows([])) {
    const items = schema.items();
    return occurrences.map((argument) => convert(argument, items));
  }
  return convert(occurrences.at(-1) as Argument, schema);
}

function convert({ form, key, value }: Argument, schema: Schema): unknown {
  if (form !== 'text') return value;
  const converted = valueFromText(value, schema);
  if (converted !== undefined) return converted;
  const needsJson = schema.names('object') || schema.items().names('object');
  throw usage(
    oneLine(`The value of "${key}" must be of the type ${schema.describe()}.`),
    needsJson ? `Write it as JSON, such as '${key}={"name": "value"}'.` : undefined,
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
