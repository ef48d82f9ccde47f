// Node's `fetch` is undici, as is `undiciFetch`. This is what the connection needs from it that `fetch` has no option
// for.
// https://undici.nodejs.org/#/docs/api/DiagnosticsChannel
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';

interface Dispatcher {
  dispatch(options: object, handler: object): boolean;
  isMockActive?: boolean;
}

/** Version 1 takes the handlers of undici 7 and older, and version 2 those of undici 8. */
function globalDispatcher(version: 1 | 2): Dispatcher {
  return Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`));
}

/** The global dispatcher, without its limit of five minutes on a silent response. A call has its own deadline. */
export const dispatcherWithoutTimeouts: Dispatcher = {
  dispatch(options, handler) {
    const dispatcher = globalDispatcher('onRequestStart' in handler ? 2 : 1);
    return dispatcher.dispatch(Object.assign({}, options, { headersTimeout: 0, bodyTimeout: 0 }), handler);
  },
  // `fetch` gives undici's `MockAgent` the body in another form.
  get isMockActive() {
    return globalDispatcher(1)?.isMockActive;
  },
};

/** Whether the global dispatcher can be reached. Jest gives its tests a `globalThis` that lacks it. */
export function hasGlobalDispatcher(): boolean {
  // Node sets it when it loads undici, which is on the first use of one of its classes.
  if (!globalDispatcher(1)) new Headers();
  return Boolean(globalDispatcher(1));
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

/** Gives `onSocket` the socket of each GET that is sent with this session id, until the returned function is called. */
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
  const { request, headers, socket } = message as { request: { method: string }; headers: string; socket: Socket };
  const sessionId = request.method === 'GET' && /^mcp-session-id: (.*)\r$/im.exec(headers)?.[1];
  if (sessionId) socketWatchers.get(sessionId)?.(socket);
}
