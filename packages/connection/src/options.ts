import type { Next } from '@hopwise/core';
import type { LargeIntegers } from '@hopwise/core/internal';
import type { HeaderProvider, HeaderValues } from '@hopwise/origin-headers';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type * as mcp from '@modelcontextprotocol/sdk/types.js';
import type { Protocol } from './protocol.ts';
import type { ToolLists } from './tools/tool-lists.ts';

/**
 * Asks the user for what a server needs. `signal` aborts when the server withdraws it, its call ends, or time is up.
 */
export type ElicitHandler = (
  params: mcp.ElicitRequestParams,
  context: { signal: AbortSignal },
) => mcp.ElicitResult | Promise<mcp.ElicitResult>;

/**
 * Answers a request of the server's, such as `sampling/createMessage` or `roots/list`. An `McpError` that it throws
 * goes to the server. Of any other error, the server learns only that the client failed. Under revision 2026-07-28, the
 * call rejects with that error.
 */
export type RequestHandler = (
  request: mcp.Request,
  context: { signal: AbortSignal },
) => mcp.Result | Promise<mcp.Result>;

/** Told that a resource has changed. Read it again to see how. What it throws is ignored. */
export type UpdateHandler = (update: mcp.ResourceUpdatedNotificationParams) => unknown;

/** The options that both forms of connection take. */
export interface CommonOptions extends ToolLists {
  /** How the client introduces itself. Default: `{ name: 'hopwise', version: '1' }`. */
  clientInfo?: mcp.Implementation;
  /**
   * What the client declares. `sampling`, `roots` and `tasks` need an `onRequest`, unless `protocol` is `'2026-07-28'`.
   * Default: form elicitation, if there is an `onElicit` or the revision is 2026-07-28.
   */
  capabilities?: mcp.ClientCapabilities;
  /** Pins the protocol. Default: `'auto'`, which finds it. */
  protocol?: Protocol | 'auto';
  /** The deadline of a call, with its handshake and replays. `Infinity` means none. Default: 60,000. */
  timeoutMs?: number;
  /** A limit on a call that neither progress nor a question extends. Default: one hour, or `timeoutMs` if longer. */
  maxTotalTimeoutMs?: number;
  /** How long a handler may take. An elicitation is then answered `cancel`. Default: 600,000. */
  inputTimeoutMs?: number;
  /** How often one request may be sent again. Default: 3. */
  maxReplays?: number;
  /** How many pages a list may have. Default: 1,000. */
  maxPages?: number;
  /**
   * The size of the largest message that is read over HTTP or stdio. A list may be twice that. In an event stream it
   * counts characters. Default: 64 MiB.
   */
  maxMessageBytes?: number;
  /**
   * How an integer beyond 2^53 arrives. A `bigint` in arguments is always sent exactly. Inside a JSON Schema,
   * `'string'` still rounds, since a string as `maximum` is invalid. Default: `'string'`.
   */
  largeIntegers?: LargeIntegers;
  /**
   * Whether to open a stream for messages outside any call. A session that has an id opens one even with no handler, to
   * answer the server's pings, and it then does not keep a finished program alive. Default: `true`.
   */
  listen?: boolean;
  /**
   * Answers elicitations, with the deadline paused. Fields that an accepted form leaves out get their defaults.
   * Python's optional field, `anyOf: [X, null]`, arrives as plain `X`.
   */
  onElicit?: ElicitHandler;
  /** Answers the server's other requests, for the `capabilities` declared. With no `onElicit`, it gets those too. */
  onRequest?: RequestHandler;
  /**
   * Gets every notification but the progress that goes to a call's `onProgress`. What it throws is ignored. If it is
   * async and falls about a thousand messages behind, reading stops until it catches up.
   */
  onNotification?: (notification: mcp.Notification) => unknown;
  /** Sees calls, handshakes, redirects and replays. What it throws is ignored. */
  onEvent?: (event: ConnectionEvent) => unknown;
}

/** The options of a connection over HTTP. */
export interface UrlOptions extends CommonOptions {
  url: string | URL;
  /** Fixed headers, or a function that runs for each request in its caller's context. Only `url`'s origin gets them. */
  headers?: HeaderValues | HeaderProvider;
  /** Sends each hop, once all headers are on it. It must honour `redirect: 'manual'`. Default: the global `fetch`. */
  fetch?: Next;
  /** Runs for each hop, the first listed first, before `headers` are added. */
  middleware?: readonly ((next: Next) => Next)[];
  /**
   * The names of the cookies to send back, within one session and to one origin. A name can end in `*`. If users share
   * a session, name no cookie that identifies one. Default: the affinity cookies of the usual load balancers.
   */
  cookies?: readonly string[] | false;
  /**
   * Names the caller, in whose async context it runs. Each name gets a session of its own, and `undefined` a shared
   * one. Any other value, a promise included, fails the call with `CONFIG_INVALID`. Default: the values of those
   * headers, from the function or the call, whose names suggest a credential or a user.
   */
  identity?: () => string | undefined;
  /** Recognises a lost session in an error that neither is a 404 nor mentions the session. */
  isSessionLost?: (response: { status: number; body: string }) => boolean;
  transport?: undefined;
}

/** The options of a connection over an SDK transport, such as stdio. */
export interface TransportOptions extends CommonOptions {
  /** Makes a new transport for each handshake. */
  transport: () => Transport | Promise<Transport>;
  url?: undefined;
  headers?: undefined;
  fetch?: undefined;
  middleware?: undefined;
  cookies?: undefined;
  identity?: undefined;
  isSessionLost?: undefined;
}

/** Options of `McpConnection`: a `url` or a `transport`. */
export type McpConnectionOptions = UrlOptions | TransportOptions;

/** Options of `close`. */
export interface CloseOptions {
  /** How long the calls in flight may take to finish. New calls are rejected at once. Default: 0. */
  drainMs?: number;
}

/** What a handshake found. */
export interface ServerInfo {
  /** The server's name and version. Revision 2026-07-28 lets a server keep them to itself. */
  serverInfo: mcp.Implementation | undefined;
  capabilities: mcp.ServerCapabilities;
  instructions: string | undefined;
  protocol: Protocol;
  /** Such as `'2025-11-25'`. */
  protocolVersion: string;
}

/** Why a request is sent again. */
export type ReplayReason = 'session-lost' | 'unauthorized' | 'throttled' | 'unavailable' | 'cut' | 'stale-schema';

/** What `onEvent` is told. No event holds a header value or a URL's query. */
export type ConnectionEvent =
  /**
   * A call has ended. `outcome` is `ok`, `tool_error`, `cancelled`, a JSON-RPC code, a Hopwise code or `_OTHER`. It
   * comes once for a call, whatever its pages, replays or polls, and before any check of `outputSchema`.
   */
  | { type: 'call'; method: string; tool: string | undefined; durationMs: number; outcome: string }
  /** A new session is ready. */
  | { type: 'connected'; protocol: Protocol; protocolVersion: string }
  /** The first handshake was refused, so `protocol` is tried next. */
  | { type: 'fallback'; protocol: Protocol }
  | { type: 'redirect'; from: string; to: string; status: number }
  /** The next call makes a new handshake. Subscriptions and the log level are restored, and other state is gone. */
  | { type: 'session-lost' }
  /** A new session did not take a subscription, or the log level. It is tried again on the next session. */
  | { type: 'restore-failed'; method: string }
  | { type: 'replay'; method: string; reason: ReplayReason; delayMs: number }
  /** A response stream was cut, and is being picked up at its last event. */
  | { type: 'resume'; method: string }
  /** The server says that one of its lists has changed. */
  | { type: 'list-changed'; list: 'tools' | 'prompts' | 'resources' }
  /** A tool is left out, since its schema cannot be repaired. `tool` is the server's name for it. */
  | { type: 'tool-left-out'; tool: string; reason: string }
  /** The stream for messages outside a call is open again. What was sent while it was closed may have been missed. */
  | { type: 'stream-reopened' }
  /** The server offers no stream for messages outside a call. Calls are not affected. */
  | { type: 'stream-refused' };
