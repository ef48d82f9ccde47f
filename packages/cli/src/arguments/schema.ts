import { asArray, isRecord, propertiesOf, resolveReference, stringifyExactJson } from '@hopwise/core/internal';

type Keywords = Record<string, unknown>;

/** One form that a value may take: a schema with no reference, no union and at most one type. */
interface Alternative extends Keywords {
  type?: string;
  enum?: unknown[];
}

/** A property of an object. */
export interface Field {
  schema: Schema;
  isRequired: boolean;
}

/** These bound the work for a schema whose references multiply. */
const MAX_SUBSCHEMAS = 1000;
const MAX_TYPE_DEPTH = 3;

/** Reads a JSON Schema as far as typing and describing an argument needs. It validates nothing: the server does. */
export class Schema {
  readonly alternatives: Alternative[];
  readonly #schema: unknown;
  readonly #root: unknown;

  /** @param root The document that `$ref` points into. */
  constructor(schema: unknown, root: unknown = schema) {
    this.#schema = schema;
    this.#root = root;
    this.alternatives = flatten(schema, root, new Set()).flatMap(splitByType);
  }

  /** Tells whether the schema names `type`. One that names no type at all allows anything, but names nothing. */
  names(type: string): boolean {
    return this.alternatives.some((alternative) => alternative.type === type);
  }

  /** Tells whether a value has a type that is allowed, and is one of the listed values if there are any. */
  allows(value: unknown): boolean {
    return this.alternatives.some(({ type, enum: values }) => {
      if (values) return values.some((listed) => stringifyExactJson(listed) === stringifyExactJson(value));
      return type === undefined || type === typeOf(value) || (type === 'number' && typeOf(value) === 'integer');
    });
  }

  /** Returns the first value that any alternative has for a keyword, such as `description`. */
  keyword(name: string): unknown {
    return this.alternatives.find((alternative) => alternative[name] !== undefined)?.[name];
  }

  /** The schema of an array's items. */
  items(): Schema {
    const arrays = this.alternatives.filter(({ type }) => type === 'array');
    return new Schema({ anyOf: arrays.flatMap(({ prefixItems, items }) => prefixItems ?? items ?? {}) }, this.#root);
  }

  /** The properties of an object, from all its alternatives. One is required if each of them requires it. */
  fields(): Map<string, Field> {
    const { schemas, required } = propertiesOf(this.#schema, this.#root);
    const fields = new Map<string, Field>();
    for (const [name, parts] of schemas) {
      // A part that names no type only refines the others. As an alternative, it would allow anything.
      const isTyped = (part: unknown): boolean => new Schema(part, this.#root).describe(MAX_TYPE_DEPTH) !== 'any';
      const joined = { anyOf: parts.filter(isTyped), allOf: parts.filter((part) => !isTyped(part)) };
      fields.set(name, { schema: new Schema(joined, this.#root), isRequired: required.has(name) });
    }
    return fields;
  }

  requiredFields(): [name: string, schema: Schema][] {
    return [...this.fields()].filter(([, { isRequired }]) => isRequired).map(([name, { schema }]) => [name, schema]);
  }

  /** The names and subschemas behind {@link fields}. They are the very same each time that a reference leads here. */
  fieldSources(): unknown[] {
    return [...propertiesOf(this.#schema, this.#root).schemas].flat(2);
  }

  /** The schema of the properties that an object does not list. */
  otherFields(): Schema {
    return new Schema(this.keyword('additionalProperties'), this.#root);
  }

  /** Writes the type as TypeScript would, such as `string[] | null`. */
  describe(depth = 0): string {
    const words = this.alternatives.flatMap(({ type = 'any', enum: values, ...keywords }) => {
      if (values) return values.map((value) => stringifyExactJson(value));
      if (type !== 'array' || depth >= MAX_TYPE_DEPTH) return type;
      const item = new Schema({ ...keywords, type }, this.#root).items().describe(depth + 1);
      return item.includes(' | ') ? `(${item})[]` : `${item}[]`;
    });
    return [...new Set(words)].join(' | ');
  }
}

/** Resolves `$ref`, `allOf`, `anyOf` and `oneOf` at the top of a schema. */
function flatten(
  schema: unknown,
  root: unknown,
  ancestors: Set<unknown>,
  budget = { left: MAX_SUBSCHEMAS },
): Keywords[] {
  if (!isRecord(schema) || ancestors.has(schema) || budget.left-- <= 0) return [{}];
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const required = [...(typeof $ref === 'string' ? [resolveReference($ref, root)] : []), ...asArray(allOf)];
  const choices = [...required.map((part) => [part]), asArray(anyOf), asArray(oneOf)].filter(({ length }) => length);

  let merged = [own];
  for (const choice of choices) {
    const options = choice.flatMap((part) => flatten(part, root, new Set([...ancestors, schema]), budget));
    merged = merged.flatMap((outer) => options.map((inner) => merge(outer, inner))).slice(0, MAX_SUBSCHEMAS);
  }
  return merged;
}

function merge(outer: Keywords, inner: Keywords): Keywords {
  const merged = { ...inner, ...outer };
  // The title of a constant names that choice, where the outer one names the field.
  if ('const' in inner) merged.title = inner.title;
  return merged;
}

function splitByType({ type, enum: listed, nullable, ...keywords }: Keywords): Alternative[] {
  const values = 'const' in keywords ? [keywords.const] : Array.isArray(listed) ? listed : undefined;
  const implied = keywords.properties ? 'object' : keywords.items ? 'array' : undefined;
  const types = [type].flat().filter((name) => typeof name === 'string');
  const alternatives = (types.length ? types : [implied]).map((name) => ({ ...keywords, type: name, enum: values }));
  // OpenAPI's way to allow null, which servers made from an OpenAPI document pass on.
  return nullable === true ? [...alternatives, { type: 'null' }] : alternatives;
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : typeof value;
}
