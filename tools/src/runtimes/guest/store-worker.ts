// Runs `testStoreContract` on workerd, with a new Durable Object for each of its tests.
import type { TokenStore } from '@hopwise/oauth';
import { testStoreContract } from '@hopwise/oauth/testing';

type OpenStore = (storage: unknown) => TokenStore;
type Objects = { getByName(name: string): { fetch(url: string, init: RequestInit): Promise<Response> } };

function contractTests(store?: TokenStore): Map<string, () => Promise<void>> {
  const tests = new Map<string, () => Promise<void>>();
  // An object has one instance, so all who use its storage have the same handle.
  testStoreContract({
    test: (name, run) => tests.set(name, run),
    open: () => [store, store] as [TokenStore, TokenStore],
  });
  return tests;
}

/** Makes the class of the objects. */
export function objectClass(openStore: OpenStore): new (state: { storage: unknown }) => object {
  return class {
    readonly #store: TokenStore;

    constructor({ storage }: { storage: unknown }) {
      this.#store = openStore(storage);
    }

    async fetch(request: Request): Promise<Response> {
      const test = contractTests(this.#store).get(await request.text());
      return new Response(await test?.().then(() => 'passed', String));
    }
  };
}

/** Answers with each test's name and result. */
export async function runTests(_request: Request, { USERS }: { USERS: Objects }): Promise<Response> {
  const results: Record<string, string> = {};
  for (const name of contractTests().keys()) {
    const response = await USERS.getByName(name).fetch('http://object', { method: 'POST', body: name });
    results[name] = await response.text();
  }
  return Response.json(results);
}
