/** The subschemas that a conversion lets allow more: those that lose a keyword, and all that hold or refer to one. */
export class LoosenedSchemas {
  readonly #loosened = new Set<unknown>();
  /** For each subschema, those that hold it or refer to it. */
  readonly #users = new Map<unknown, unknown[]>();
  /** Those of which {@link hasAny} has said that they are not loosened. */
  readonly #denied: unknown[][] = [];

  add(schema: unknown): void {
    const reached = [schema];
    for (const each of reached) {
      if (this.#loosened.has(each)) continue;
      this.#loosened.add(each);
      for (const user of this.#users.get(each) ?? []) reached.push(user);
    }
  }

  /** Notes that `user` holds `schema`, or refers to it. */
  link(user: object, schema: unknown): void {
    if (!this.#users.has(schema)) this.#users.set(schema, []);
    this.#users.get(schema)?.push(user);
    if (this.#loosened.has(schema)) this.add(user);
  }

  /** Tells whether any of these is loosened, as far as is known yet. */
  hasAny(schemas: unknown[]): boolean {
    const isLoosened = schemas.some((schema) => this.#loosened.has(schema));
    if (!isLoosened) this.#denied.push(schemas);
    return isLoosened;
  }

  /** Tells whether a schema has turned out to be loosened after {@link hasAny} denied it. */
  wasAnswerWrong(): boolean {
    return this.#denied.flat().some((schema) => this.#loosened.has(schema));
  }
}
