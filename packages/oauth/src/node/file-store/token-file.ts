import { HopwiseError } from '@hopwise/core';
// The alias in package.json gives bundlers the ESM build, since the UMD build hides its imports from them.
import { getNodeValue, type Node, type ParseError, parseTree, stripComments } from '#jsonc-parser';
import type { StoreEntry } from '../../store/token-store.ts';
import { editObject } from './edit-object.ts';

/** The field in which an entry written with `ttlMs` carries its expiry. Callers never see it. */
const DROP_AFTER = '$drop_after';

/** A new entry, or with `undefined` the removal of one. */
export interface EntryChange {
  entry: StoreEntry | undefined;
  ttlMs: number | undefined;
}

/** The text of a token file. A change rewrites its own entry, and leaves the others and their comments alone. */
export class TokenFile {
  readonly #path: string;
  readonly #bytes: Uint8Array;
  readonly #text: string;
  readonly #root: Node;
  readonly #entries = new Map<string, Node>();
  readonly #repeated = new Set<string>();

  /** @throws `STORE_UNREADABLE`, which never quotes the file. */
  constructor(path: string, bytes: Uint8Array) {
    this.#path = path;
    this.#bytes = bytes;
    const text = this.#decode(bytes);
    // A file made by `touch` or `mktemp` has nothing to lose.
    this.#text = stripComments(text).trim() ? text : `${text}\n{}\n`.trimStart();
    this.#root = this.#parse();
    if (this.#root.type !== 'object') throw this.#damaged('must hold one JSON object, with an entry for each login');
    for (const property of this.#root.children ?? []) {
      const [name, value] = property.children as [Node, Node];
      if (this.#entries.has(name.value)) this.#repeated.add(name.value);
      this.#entries.set(name.value, value);
    }
  }

  isCopyOf(path: string, bytes: Uint8Array): boolean {
    return path === this.#path && Buffer.compare(bytes, this.#bytes) === 0;
  }

  keys(): string[] {
    return [...this.#entries].filter(([, node]) => !isAbsent(node)).map(([key]) => key);
  }

  /** @throws `STORE_UNREADABLE` if this entry is damaged. */
  read(key: string): StoreEntry | undefined {
    const node = this.#entries.get(key);
    if (!node) return undefined;
    if (this.#repeated.has(key)) throw this.#damagedEntry(node, 'has the same name as an earlier one');
    if (isAbsent(node)) return undefined;
    if (node.type !== 'object') throw this.#damagedEntry(node, 'is not a JSON object');
    // The parser's objects have no prototype.
    const { [DROP_AFTER]: _, ...entry } = structuredClone(getNodeValue(node));
    return entry;
  }

  /** Gives every entry, or for a damaged one its error. */
  readAll(): Map<string, StoreEntry | HopwiseError> {
    const entries = new Map<string, StoreEntry | HopwiseError>();
    for (const key of this.keys()) {
      try {
        const entry = this.read(key);
        if (entry) entries.set(key, entry);
      } catch (error) {
        entries.set(key, error as HopwiseError);
      }
    }
    return entries;
  }

  /** Gives the text with `changes` made, and without the entries that have expired. */
  textWith(changes: ReadonlyMap<string, EntryChange>): string {
    const values = new Map<string, StoreEntry | undefined>();
    for (const [key, node] of this.#entries) {
      if (isExpired(node) && !this.#repeated.has(key)) values.set(key, undefined);
    }
    for (const [key, { entry, ttlMs }] of changes) {
      const expiry = ttlMs === undefined ? {} : { [DROP_AFTER]: new Date(Date.now() + ttlMs) };
      values.set(key, entry && { ...entry, ...expiry });
    }
    return editObject(this.#text, this.#root, values);
  }

  #decode(bytes: Uint8Array): string {
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      throw this.#damaged('is not UTF-8 text', 'Save it as UTF-8.');
    }
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    try {
      const root = parseTree(this.#text, errors, { allowTrailingComma: true });
      if (root && !errors[0]) return root;
    } catch {
      // Nesting deep enough to overflow the stack.
    }
    throw this.#damaged(`is not valid JSON${errors[0] ? ` at line ${this.#lineOf(errors[0])}` : ''}`);
  }

  #lineOf({ offset }: { offset: number }): number {
    return this.#text.slice(0, offset).split('\n').length;
  }

  #damagedEntry(entry: Node, fault: string): HopwiseError {
    return this.#damaged(`has an entry at line ${this.#lineOf(entry)} that ${fault}`, 'Fix or remove that entry.');
  }

  #damaged(fault: string, advice = 'Fix it, or move it away and log in again.'): HopwiseError {
    const problem = `The token store ${this.#path} ${fault}, and was left as it is.`;
    return new HopwiseError('STORE_UNREADABLE', problem, { advice });
  }
}

function isAbsent(entry: Node): boolean {
  return entry.type === 'null' || isExpired(entry);
}

function isExpired(entry: Node): boolean {
  const field = entry.children?.find(({ children }) => children?.[0]?.value === DROP_AFTER);
  return Date.parse(field?.children?.[1]?.value) <= Date.now();
}
