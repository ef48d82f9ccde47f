// Node's `fetch` is undici, as is `undiciFetch`. This is what the connection needs from it beyond what `fetch` offers.
// https://undici.nodejs.org/#/docs/api/DiagnosticsChannel
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { DISPATCH_SETTINGS, dispatch } from '@hopwise/core/internal/dispatch';
import { type Dispatcher, directDispatcher, globalDispatcher, globalFetch } from '@hopwise/core/internal/http';

/** The global dispatcher with the settings that {@link dispatch} has, for a `fetch` that stands in front of Node's. */
const withOurSettings: Dispatcher & { isMockActive: boolean | undefined } = {
  dispatch(options: { origin: string }, handler) {
    const dispatcher = directDispatcher(options.origin) ?? globalDispatcher('onRequestStart' in handler ? 2 : 1);
    return dispatcher?.dispatch(Object.assign({}, options, DISPATCH_SETTINGS), handler);
  },
  // `fetch` gives undici's `MockAgent` the body in another form.
  get isMockActive() {
    return globalDispatcher(1)?.isMockActive;
  },
};

let lastFetch: { candidate: unknown; isNodes: boolean } | undefined;

/** Only Node's own `fetch` names this module. A wrapper, a `Proxy` and another runtime's show other source. */
function isNodesFetch(candidate: unknown): boolean {
  if (!lastFetch || candidate !== lastFetch.candidate) {
    const isNodes = Function.prototype.toString.call(candidate).includes("require('internal/deps/undici/undici')");
    lastFetch = { candidate, isNodes };
  }
  return lastFetch.isNodes;
}

/**
 * Does what the global `fetch` would. While that is Node's own, this goes straight to the dispatcher under it, for half
 * the CPU time. Any other is called, so that mocks and frameworks that replace it see each request.
 */
export function platformFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  if ('Bun' in globalThis || 'Deno' in globalThis) return globalFetch(url, init);
  const dispatcher = directDispatcher(url) ?? globalDispatcher(1);
  if (!dispatcher || 'dispatcher' in init) return fetch(url, init);
  if (init.redirect === 'manual' && isNodesFetch(fetch)) return dispatch(dispatcher, url, init);
  return fetch(url, Object.assign({ dispatcher: withOurSettings }, init));
}

let connectErrors: WeakSet<object> | undefined;

/** Starts to note the errors that undici meets while it opens a socket, TLS handshake and proxy tunnel included. */
export function watchConnectErrors(): void {
  if (connectErrors) return;
  connectErrors = new WeakSet();
  subscribe('undici:client:connectError', (message) => {
    connectErrors?.add(Object((message as { error: unknown }).error));
  });
}

/** The code does not tell: a reset during the TLS handshake looks the same as one after the request. */
export function isConnectError(error: object): boolean {
  return connectErrors?.has(error) ?? false;
}

const SEND_HEADERS = 'undici:client:sendHeaders';
const socketWatchers = new Map<string, (socket: Socket) => void>();

/** Passes on the socket of each GET with this session id that has one to itself, until the returned function is called. */
export function watchStreamSocket(sessionId: string, onSocket: (socket: Socket) => void): () => void {
  // Undici does extra work for each request while the channel has a subscriber.
  if (socketWatchers.size === 0) subscribe(SEND_HEADERS, onSendHeaders);
  socketWatchers.set(sessionId, onSocket);
  return () => {
    if (socketWatchers.get(sessionId) === onSocket) socketWatchers.delete(sessionId);
    if (socketWatchers.size === 0) unsubscribe(SEND_HEADERS, onSendHeaders);
  };
}

function onSendHeaders(message: unknown): void {
  const { headers, socket } = message as { headers: string; socket: Socket };
  // Under HTTP/2 the program's other requests share the socket. Bun publishes here too, with a stand-in for one.
  if (!/^GET \S+ HTTP\/1\.1\r/.test(headers) || typeof socket?.unref !== 'function') return;
  const sessionId = /^mcp-session-id: (.*)\r$/im.exec(headers)?.[1];
  if (sessionId) socketWatchers.get(sessionId)?.(socket);
}
