import { AsyncLocalStorage } from 'node:async_hooks';
import { isDeepStrictEqual } from 'node:util';
import type { Next } from '@hopwise/core';
import { isPlainObject } from '@hopwise/core/internal';
import type { McpClientOptions } from '../options.ts';

type Path = readonly (string | number)[];
type AnyFunction = (...args: unknown[]) => unknown;

const entryOfCall = new AsyncLocalStorage<{ entry: LiveEntry; options: McpClientOptions }>();

/**
 * A server's entry that the application makes anew for each use. What a closure holds cannot be compared, so equal code
 * counts as no edit, and the client calls the newest closure.
 */
export class LiveEntry {
  /** The options to make the client with. */
  readonly options: McpClientOptions;
  readonly #newest: () => McpClientOptions;
  readonly #snapshot: unknown;

  /** @param newest Returns the latest entry that has matched. */
  constructor(newest: () => McpClientOptions) {
    const options = newest();
    this.#newest = newest;
    this.#snapshot = snapshotOf(options);
    this.options = mapLeaves(options, (leaf, path) => this.#forward(leaf, path)) as McpClientOptions;
  }

  /** Returns `false` for an edit, which needs a new client. */
  matches(options: McpClientOptions): boolean {
    return isDeepStrictEqual(snapshotOf(options), this.#snapshot);
  }

  /**
   * A connection tells a renewed token from another account's by asking the header function as two callers. So each
   * caller keeps the closure that it came with. Otherwise a changed key would go on in the old key's session.
   */
  run<T>(options: McpClientOptions, work: () => T): T {
    return typeof options.headers === 'function' ? entryOfCall.run({ entry: this, options }, work) : work();
  }

  #forward(leaf: unknown, path: Path): unknown {
    // A connection knows the global fetch by its identity.
    if (typeof leaf !== 'function' || leaf === fetch) return leaf;
    if (path[0] === 'middleware') return (next: Next) => wrapInNewest(() => this.#functionAt(path), next);
    return (...args: unknown[]) => this.#functionAt(path)(...args);
  }

  #functionAt(path: Path): AnyFunction {
    const ofCall = path[0] === 'headers' ? entryOfCall.getStore() : undefined;
    const options = ofCall?.entry === this ? ofCall.options : this.#newest();
    return path.reduce<unknown>((parent, key) => Object(parent)[key], options) as AnyFunction;
  }
}

/** Middleware that stays the same function is applied once, and so keeps its state. */
function wrapInNewest(newest: () => AnyFunction, next: Next): Next {
  let applied: { wrap: AnyFunction; send: Next } | undefined;
  return (url, init) => {
    const wrap = newest();
    if (applied?.wrap !== wrap) applied = { wrap, send: wrap(next) as Next };
    return applied.send(url, init);
  };
}

/** The application may edit its objects in place, and the old URL's client must not then find the new URL's key. */
export function copyEntry(entry: object): McpClientOptions {
  return mapLeaves(entry, (leaf) => (leaf instanceof URL ? leaf.href : leaf)) as McpClientOptions;
}

function snapshotOf(options: McpClientOptions): unknown {
  return mapLeaves(options, (leaf) => (typeof leaf === 'function' ? String(leaf) : leaf));
}

/** `Headers` become a list of pairs. */
function mapLeaves(value: unknown, change: (leaf: unknown, path: Path) => unknown, path: Path = []): unknown {
  const mapChild = (child: unknown, key: string | number): unknown => mapLeaves(child, change, [...path, key]);
  if (typeof value === 'object' && Symbol.iterator in Object(value)) return Array.from(value as unknown[], mapChild);
  if (!isData(value, path.join('.'))) return change(value, path);
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, mapChild(child, key)]));
}

function isData(value: unknown, path: string): value is Record<string, unknown> {
  // A store is known by its identity.
  if (!isPlainObject(value) || path === 'oauth.store') return false;
  // Only the fields of these two count. Any other instance of a class would lose its methods in a copy.
  if (path === '' || path === 'headers') return true;
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
}
