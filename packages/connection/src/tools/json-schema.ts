// Reads a schema of any draft, or of OpenAPI, as JSON Schema 2020-12: https://json-schema.org/draft/2020-12/schema
import { asArray, isRecord, resolveReference, stringifyExactJson } from '@hopwise/core/internal';

export type Keywords = Record<string, unknown>;

export interface Conversion {
  /** Changes each subschema, once it is legal. */
  adjust: (keywords: Keywords) => Keywords;
  /** Told of each keyword that is left out for its value. */
  onIllegal?: (keyword: string) => void;
}

const MAX_DEPTH = 100;
const TYPES: unknown[] = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];

const SCHEMA = /^((additional|unevaluated)Properties|items|unevaluatedItems|contains|propertyNames|not|if|then|else)$/;
const SCHEMA_LIST = /^(allOf|anyOf|oneOf|prefixItems)$/;
const SCHEMA_MAP = /^(properties|patternProperties|dependentSchemas)$/;

/** The keywords that are kept, and the values that each may have. The first row that matches counts. */
const LEGAL_VALUES: [keywords: RegExp, isLegal: (value: unknown) => boolean][] = [
  [/^type$/, (value) => isFilledList([value].flat()) && [value].flat().every((type) => TYPES.includes(type))],
  [/^(const|default)$/, () => true],
  [/^(enum|examples)$/, isFilledList],
  [/^required$/, isNameList],
  [/^dependentRequired$/, (value) => isRecord(value) && Object.values(value).every(isNameList)],
  [/^(\$ref|title|description|format|contentEncoding|contentMediaType)$/, (value) => typeof value === 'string'],
  [/^(uniqueItems|deprecated|readOnly|writeOnly)$/, (value) => typeof value === 'boolean'],
  [/^(minimum|maximum|exclusiveMinimum|exclusiveMaximum)$/, Number.isFinite],
  [/^(min|max)(Length|Items|Contains|Properties)$/, (value) => Number.isInteger(value) && Number(value) >= 0],
  [/^multipleOf$/, (value) => Number.isFinite(value) && Number(value) > 0],
  [/^pattern$/, isPattern],
  [/^patternProperties$/, (value) => isRecord(value) && Object.keys(value).every(isPattern)],
  [SCHEMA, (value) => isRecord(value) || typeof value === 'boolean'],
  [SCHEMA_LIST, isFilledList],
  [SCHEMA_MAP, isRecord],
];

/**
 * Returns a valid copy of a schema. Whatever a reference points to moves to `$defs`, so no other change can break one.
 * @throws `TypeError` for a schema that cannot be repaired, with a message that continues "The schema".
 */
export function toDraft2020(schema: object, { adjust, onIllegal }: Conversion): Keywords {
  const root = toPlainJson(schema);
  const converted = new Map<unknown, Keywords>();
  const targets = new Map<unknown, string>();
  const names = new Set<string>();

  function convert(node: unknown, depth: number): Keywords | boolean {
    if (!isRecord(node)) return typeof node === 'boolean' ? node : {};
    if (depth > MAX_DEPTH) throw new TypeError(`is nested more than ${MAX_DEPTH} levels deep`);
    if (converted.has(node)) return converted.get(node) as Keywords;
    const kept: Keywords = {};
    for (const [keyword, value] of Object.entries(modernize(node))) {
      const isLegal = LEGAL_VALUES.find(([keywords]) => keywords.test(keyword))?.[1];
      if (value !== undefined && isLegal?.(value)) kept[keyword] = convertValue(keyword, value, depth + 1);
      else if (value != null && isLegal) onIllegal?.(keyword);
    }
    return converted.set(node, adjust(kept)).get(node) as Keywords;
  }

  function convertValue(keyword: string, value: unknown, depth: number): unknown {
    if (keyword === '$ref') return `#/$defs/${nameTarget(value as string)}`;
    if (SCHEMA_LIST.test(keyword)) return asArray(value).map((each) => convert(each, depth));
    if (!SCHEMA_MAP.test(keyword)) return SCHEMA.test(keyword) ? convert(value, depth) : value;
    return Object.fromEntries(Object.entries(value as Keywords).map(([name, each]) => [name, convert(each, depth)]));
  }

  function nameTarget(reference: string): string {
    const target = resolveReference(reference, root);
    if (!isRecord(target) && typeof target !== 'boolean') throw new TypeError(`lacks its "$ref" ${reference}`);
    const last = reference.slice(reference.lastIndexOf('/') + 1).replace(/[^\w-]/g, '_') || '_';
    const name = targets.get(target) ?? (names.has(last) ? `${last}.${names.size}` : last);
    targets.set(target, name);
    names.add(name);
    return name;
  }

  const top = { ...(convert(root, 0) as Keywords) };
  const definitions: [string, unknown][] = [];
  // Converting a target can add more targets, and the loop reaches those too.
  for (const [target, name] of targets) {
    const definition = convert(target, 0);
    definitions.push([name, isRecord(definition) ? { ...definition } : definition]);
    if (!isRecord(definition)) continue;
    // Its old place refers to it too, or targets inside each other would be written out once for each level.
    for (const keyword of Object.keys(definition)) delete definition[keyword];
    definition.$ref = `#/$defs/${name}`;
  }
  return definitions.length > 0 ? { ...top, $defs: Object.fromEntries(definitions) } : top;
}

/** Rewrites the keywords of older drafts, and OpenAPI's `nullable`. One that becomes `undefined` is gone. */
function modernize(old: Keywords): Keywords {
  const node: Keywords = { ...old, $ref: old.$ref ?? old.$dynamicRef ?? old.$recursiveRef };
  if (old.type != null) {
    const listed = [old.type, old.nullable === true ? 'null' : []].flat();
    const types = [...new Set(listed.map((type) => (typeof type === 'string' ? type.toLowerCase() : type)))];
    node.type = types.length === 1 && !Array.isArray(old.type) ? types[0] : types;
  }
  if (Array.isArray(old.items)) {
    Object.assign(node, { prefixItems: isFilledList(old.items) ? old.items : undefined, items: old.additionalItems });
  }
  for (const [flag, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' })) {
    if (old[flag] === true) Object.assign(node, { [flag]: old[bound], [bound]: undefined });
    if (old[flag] === false) node[flag] = undefined;
  }
  if (isRecord(old.dependencies)) {
    const entries = Object.entries(old.dependencies);
    node.dependentRequired = Object.fromEntries(entries.filter(([, needed]) => Array.isArray(needed)));
    node.dependentSchemas = Object.fromEntries(entries.filter(([, needed]) => !Array.isArray(needed)));
  }
  // Draft 3 marks a required property in its own schema.
  const marked = Object.entries(Object(old.properties)).filter(([, property]) => Object(property).required === true);
  if (Array.isArray(old.required) || marked.length > 0) {
    node.required = [...new Set([...asArray(old.required), ...marked.map(([name]) => name)])];
  } else if (typeof old.required === 'boolean') node.required = undefined;
  return node;
}

/** A copy with no `bigint`, which validators reject, and no half of a surrogate pair, which model APIs do. */
export function toPlainJson(value: unknown): unknown {
  const withoutHalves = (escape: string): string => (escape === '\\\\' ? escape : '\ufffd');
  return JSON.parse(stringifyExactJson(value).replace(/\\\\|\\ud[89a-f]../g, withoutHalves));
}

function isFilledList(value: unknown): boolean {
  return asArray(value).length > 0;
}

function isNameList(value: unknown): boolean {
  return Array.isArray(value) && new Set(value.filter((name) => typeof name === 'string')).size === value.length;
}

function isPattern(value: unknown): boolean {
  try {
    return typeof value === 'string' && Boolean(new RegExp(value, 'u'));
  } catch {
    return false;
  }
}
