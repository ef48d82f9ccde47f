/** A map that keeps each value only for as long as something else does. */
export class WeakValues<Key, Value extends object> {
  readonly #refs = new Map<Key, WeakRef<Value>>();
  readonly #registry = new FinalizationRegistry<Key>((key) => this.get(key) ?? this.#refs.delete(key));

  get(key: Key): Value | undefined {
    return this.#refs.get(key)?.deref();
  }

  add(key: Key, value: Value): Value {
    this.#refs.set(key, new WeakRef(value));
    this.#registry.register(value, key);
    return value;
  }

  values(): Value[] {
    return [...this.#refs.values()].flatMap((ref) => ref.deref() ?? []);
  }
}
