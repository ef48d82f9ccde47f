import { stringifyExactJson } from '@hopwise/core/internal';
import type { Result } from '@modelcontextprotocol/sdk/types.js';

/** Remembers the first page of each list that the server has given the editor, to tell when it is out of date. */
export class KnownLists {
  /** The items of each page, by method. */
  readonly #items = new Map<string, string>();
  readonly #fetchPage: (method: string) => Promise<Result>;

  constructor(fetchPage: (method: string) => Promise<Result>) {
    this.#fetchPage = fetchPage;
  }

  get methods(): string[] {
    return [...this.#items.keys()];
  }

  record(method: string, page: Result): void {
    // A page's cursor and metadata may differ each time.
    this.#items.set(method, stringifyExactJson(Object.values(page).filter(Array.isArray)));
  }

  /** Asks the server for a list. Each change counts once, since an editor may not list again when it is told. */
  async hasChanged(method: string): Promise<boolean> {
    const page = await this.#fetchPage(method);
    const known = this.#items.get(method);
    if (known !== undefined) this.record(method, page);
    return known !== this.#items.get(method);
  }
}
