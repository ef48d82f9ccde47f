// The runtime's own `fetch`. Loopback counts as safe for plain http, but each runtime can send it to HTTP_PROXY, with
// its credentials: Bun and Deno always, and Node under NODE_USE_ENV_PROXY. So those requests are kept from the proxy.
import { isLoopback } from './url.ts';

/** A dispatcher of undici 6, 7 or 8. */
export interface Dispatcher {
  dispatch(options: object, handler: object): unknown;
}

const DISPATCHER_KEYS = {
  1: /* @__PURE__ */ Symbol.for('undici.globalDispatcher.1'),
  2: /* @__PURE__ */ Symbol.for('undici.globalDispatcher.2'),
};

/** Calls the global `fetch`, which is looked up late so that a program may replace it. */
export function globalFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const isLocal = (): boolean => isLoopback(new URL(url));
  // Like Node's, Bun's would also give up on a server that is silent for five minutes.
  if ('Bun' in globalThis) return fetch(url, Object.assign({ timeout: false }, isLocal() && { proxy: false }, init));
  if ('Deno' in globalThis && isLocal()) {
    return fetch(url, Object.assign({ client: (directClient ??= createDirectClient()) }, init));
  }
  const dispatcher = directDispatcher(url);
  return fetch(url, dispatcher ? Object.assign({ dispatcher }, init) : init);
}

/**
 * Returns the dispatcher under Node's `fetch`. Version 1 takes the handlers of undici 7 and older, and version 2 those of
 * undici 8. Other runtimes have none, and nor has the `globalThis` of Jest.
 */
export function globalDispatcher(version: 1 | 2): (Dispatcher & { isMockActive?: boolean }) | undefined {
  // Node sets it when it loads undici, which it does when one of undici's classes is first read.
  return Headers && Reflect.get(globalThis, DISPATCHER_KEYS[version]);
}

const directDispatchers = new WeakMap<Dispatcher, Dispatcher>();

/**
 * Returns a dispatcher that uses no proxy, if Node's `fetch` would send this URL on loopback to one in clear. An https
 * URL stays with the global dispatcher, which may hold the program's TLS settings.
 */
export function directDispatcher(url: string | URL): Dispatcher | undefined {
  const proxied = globalDispatcher(Number.parseInt(globalThis.process?.versions?.undici ?? '', 10) >= 8 ? 2 : 1);
  if (proxied?.constructor?.name !== 'EnvHttpProxyAgent') return undefined;
  // One that a program has composed with interceptors must still see each request.
  if (proxied.dispatch !== proxied.constructor.prototype.dispatch) return undefined;
  const target = new URL(url);
  if (target.protocol !== 'http:' || !isLoopback(target)) return undefined;
  const direct =
    directDispatchers.get(proxied) ?? Reflect.construct(proxied.constructor, [{ httpProxy: '', httpsProxy: '' }]);
  directDispatchers.set(proxied, direct);
  return direct;
}

declare const Deno: {
  createHttpClient(options: object): object;
  permissions: { querySync(permission: object): { state: string } };
};
let directClient: object | undefined;

/** Deno has no option for no proxy, but a client reads NO_PROXY only when it is made. */
function createDirectClient(): object | undefined {
  if (Deno.permissions.querySync({ name: 'env', variable: 'NO_PROXY' }).state !== 'granted') return undefined;
  const { env } = process;
  const before = env.NO_PROXY;
  try {
    // The star covers only names.
    env.NO_PROXY = '*,0.0.0.0/0,::/0';
    return Deno.createHttpClient({});
  } finally {
    if (before === undefined) delete env.NO_PROXY;
    else env.NO_PROXY = before;
  }
}
