import { HopwiseError } from '@hopwise/core';
import { parseJson, unlessThrown } from '@hopwise/core/internal';
import { decodeStrictly } from '@hopwise/core/internal/node';
import { getNodeValue, type Node, type ParseError, parseTree, stripComments } from '#jsonc-parser';
import type { StoreEntry } from '../../store/token-store.ts';
import { editObject, joinObject, type ObjectText, type Property, splitObject } from './object-text.ts';

/** The field in which an entry written with `ttlMs` carries its expiry. Callers never see it. */
const DROP_AFTER = '$drop_after';
const PARSE_OPTIONS = { allowTrailingComma: true };

/** A new entry, or with `undefined` the removal of one. */
export interface EntryChange {
  entry: StoreEntry | undefined;
  ttlMs: number | undefined;
}

/** One state of a token file. A change rewrites its own entry, and leaves the others and their comments alone. */
export class TokenFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly #object: ObjectText;
  readonly #properties = new Map<string, Property>();
  readonly #repeatedKeys = new Set<string>();

  /** @throws `STORE_UNREADABLE`, which never quotes the file. */
  constructor(path: string, bytes: Uint8Array, object: ObjectText = parseFile(path, bytes)) {
    this.path = path;
    this.bytes = bytes;
    this.#object = object;
    for (const property of object.properties) {
      if (this.#properties.has(property.key)) this.#repeatedKeys.add(property.key);
      this.#properties.set(property.key, property);
    }
  }

  keys(): string[] {
    return [...this.#properties.values()].filter((property) => !isAbsent(property)).map(({ key }) => key);
  }

  /** @throws `STORE_UNREADABLE` if this entry is damaged. */
  read(key: string): StoreEntry | undefined {
    const property = this.#properties.get(key);
    if (!property || (isAbsent(property) && !this.#repeatedKeys.has(key))) return undefined;
    const entry = this.#toEntry(property);
    if (entry instanceof HopwiseError) throw entry;
    return entry;
  }

  /** Returns every entry, or for a damaged one its error. */
  readAll(): Map<string, StoreEntry | HopwiseError> {
    const present = [...this.#properties.values()].filter((property) => !isAbsent(property));
    return new Map(present.map((property) => [property.key, this.#toEntry(property)]));
  }

  /** Returns the file with `changes` made, and without the entries that have expired. */
  with(changes: ReadonlyMap<string, EntryChange>): TokenFile {
    const values = new Map<string, StoreEntry | undefined>();
    for (const [key, property] of this.#properties) {
      if (isPastTtl(property) && !this.#repeatedKeys.has(key)) values.set(key, undefined);
    }
    for (const [key, { entry, ttlMs }] of changes) {
      const expiry = ttlMs === undefined ? {} : { [DROP_AFTER]: new Date(Date.now() + ttlMs) };
      values.set(key, entry && { ...entry, ...expiry });
    }
    const object = editObject(this.#object, values);
    return new TokenFile(this.path, Buffer.from(joinObject(object)), object);
  }

  #toEntry(property: Property): StoreEntry | HopwiseError {
    if (this.#repeatedKeys.has(property.key)) return this.#damaged(property, 'has the same name as an earlier one');
    if (!property.value.startsWith('{')) return this.#damaged(property, 'is not a JSON object');
    const { [DROP_AFTER]: _, ...entry } = parseValue(property);
    return entry;
  }

  #damaged(property: Property, fault: string): HopwiseError {
    const { properties } = this.#object;
    const earlier = properties.slice(0, properties.indexOf(property));
    const textBefore = joinObject({ ...this.#object, properties: earlier, gap: property.before, tail: '' });
    const description = `has an entry at line ${countLines(textBefore)} that ${fault}`;
    return unreadable(this.path, description, 'Fix or remove that entry.');
  }
}

function parseFile(path: string, bytes: Uint8Array): ObjectText {
  const content = decodeStrictly(bytes);
  if (content === undefined) throw unreadable(path, 'is not UTF-8 text', 'Save it as UTF-8.');
  // A file made by `touch` or `mktemp` has nothing to lose.
  const text = stripComments(content).trim() ? content : `${content}\n{}\n`.trimStart();
  const errors: ParseError[] = [];
  // It throws only for nesting that is deep enough to overflow the stack.
  const root = unlessThrown(() => parseTree(text, errors, PARSE_OPTIONS));
  if (errors[0]) throw unreadable(path, `is not valid JSON at line ${countLines(text.slice(0, errors[0].offset))}`);
  if (!root) throw unreadable(path, 'is not valid JSON');
  if (root.type !== 'object') throw unreadable(path, 'must hold one JSON object, with an entry for each login');
  return splitObject(text, root);
}

/** `JSON.parse` is many times faster, and fails only on an entry with a comment or a trailing comma inside it. */
function parseValue({ value }: Property): StoreEntry {
  // The tree's objects have no prototype, which the copy gives them.
  return (parseJson(value) as StoreEntry) ?? structuredClone(getNodeValue(parseTree(value, [], PARSE_OPTIONS) as Node));
}

function isAbsent(property: Property): boolean {
  return property.value === 'null' || isPastTtl(property);
}

function isPastTtl(property: Property): boolean {
  // Every write asks this of every entry, so only the few that mention the field are parsed.
  return property.value.includes(DROP_AFTER) && Date.parse(String(parseValue(property)[DROP_AFTER])) <= Date.now();
}

function countLines(text: string): number {
  return text.split('\n').length;
}

function unreadable(path: string, fault: string, advice = 'Fix it, or move it away and log in again.'): HopwiseError {
  return new HopwiseError('STORE_UNREADABLE', `The token store ${path} ${fault}, and was left as it is.`, { advice });
}
