/** How many deletions a `Map` gets, beyond its size, before it is copied. */
const DELETIONS_PER_COPY = 64;

/**
 * A map of the work that is in flight, whose entries come and go with each call.
 *
 * A plain `Map` or `Set` is costly there. After some deletions V8 replaces its storage, and links the old storage,
 * entries and all, to the new. Once one link is in the old generation, that chain keeps every finished call and its
 * result alive until a full collection. A copy starts a new chain.
 */
export class InFlight<Key, Value = Key> {
  #entries = new Map<Key, Value>();
  #deletions = 0;

  get size(): number {
    return this.#entries.size;
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key);
  }

  set(key: Key, value: Value): void {
    this.#entries.set(key, value);
  }

  delete(key: Key): boolean {
    if (++this.#deletions > DELETIONS_PER_COPY + this.size) {
      this.#entries = new Map(this.#entries);
      this.#deletions = 0;
    }
    return this.#entries.delete(key);
  }

  /** Returns the values as they are now, the oldest first. */
  values(): Value[] {
    return [...this.#entries.values()];
  }
}
