import {
  assertConfig,
  atLeast,
  callObserver,
  checkOptions,
  checkValues,
  invalidOption,
  listOf,
  type OptionTable,
  oneOf,
  type Rules,
} from '@hopwise/core/internal';
import { displayUrl, parseHttpUrl } from '@hopwise/core/internal/http';
import type { ClientCapabilities } from '@modelcontextprotocol/sdk/types.js';
import type { Caller } from './call/call.ts';
import type { CommonOptions, ConnectionEvent, McpConnectionOptions, UrlOptions } from './options.ts';
import { MODERN_VERSION } from './protocol.ts';
import { AFFINITY_COOKIES } from './quirks/http.ts';
import type { ToolLists } from './tools/tool-lists.ts';

type WithNoDefault = 'onElicit' | 'onRequest' | 'onNotification' | 'maxTotalTimeoutMs' | keyof ToolLists;

/** A connection's options, checked, with their defaults filled in. */
export interface Settings
  extends Pick<UrlOptions, WithNoDefault | 'isSessionLost'>,
    Required<Omit<CommonOptions, WithNoDefault | 'onEvent'>> {
  /** How messages name the server. */
  server: string;
  /** The server's URL without its query. With a `transport` there is none. */
  url: string | undefined;
  /** It gains `elicitation` when a call first brings an `onElicit`. */
  capabilities: ClientCapabilities;
  hasCapabilitiesOption: boolean;
  cookies: readonly string[];
  /** Whether the program waits for the server's messages. */
  hasHandler: boolean;
  /** Whether a second try after a 401 may get other headers. */
  hasHeaderFunction: boolean;
  emit: (event: ConnectionEvent) => void;
  /** Each identity's sessions have a copy of the settings, with its latest caller here. A shared session has none. */
  owner?: Caller;
}

/** As `onNotification`, it asks only for `list-changed` events, and so for no stream from a server that has none. */
export function watchListsOnly(): void {}

export const COMMON_RULES: Rules<CommonOptions> = {
  clientInfo: 'object',
  capabilities: 'object',
  protocol: 'any',
  timeoutMs: atLeast(1),
  maxTotalTimeoutMs: atLeast(1),
  inputTimeoutMs: atLeast(1),
  maxReplays: atLeast(0),
  maxPages: atLeast(1),
  maxMessageBytes: atLeast(1),
  largeIntegers: oneOf('string', 'bigint', 'number'),
  listen: 'boolean',
  allowedTools: listOf('string'),
  excludedTools: listOf('string'),
  onElicit: 'function',
  onRequest: 'function',
  onNotification: 'function',
  onEvent: 'function',
};

const HTTP_RULES: Rules<Omit<UrlOptions, keyof CommonOptions | 'transport'>> = {
  url: 'any',
  headers: 'any',
  fetch: 'function',
  middleware: listOf('function'),
  cookies: ['a list of cookie names, or false', (value) => value === false || listOf('string')[1](value)],
  identity: 'function',
  isSessionLost: 'function',
};

/** The options of `McpClient` and of the SDKs' transports, and what does their job here. */
const FOREIGN_OPTIONS = {
  oauth: { advice: 'Give these options to an McpClient, which has a login.' },
  serverName: { advice: 'Give these options to an McpClient, which has a login.' },
  authProvider: { advice: 'Give an McpClient "oauth: true", or put oauth(provider) in "middleware".' },
  requestInit: { advice: 'Give "headers". For the other fields of a request, give a "fetch" that sets them.' },
  eventSourceInit: { advice: 'Give "headers" or "fetch", which apply to every request.' },
  reconnectionOptions: { advice: 'Leave it out: streams reopen by themselves, and "maxReplays" limits replays.' },
  redirectPolicy: { advice: 'Leave it out: redirects are followed, and credentials stay on their origin.' },
  sessionId: { advice: 'Leave it out: a connection opens its own sessions, and replaces one that is lost.' },
};

/** A subclass checks its options against this and its own, so that an error can suggest any of them. */
export const CONNECTION_OPTIONS: OptionTable = {
  ...COMMON_RULES,
  ...HTTP_RULES,
  transport: 'function',
  ...FOREIGN_OPTIONS,
};

/** @throws `CONFIG_INVALID`, naming the option. */
export function toSettings(options: McpConnectionOptions): Settings {
  checkConnectionOptions(options);
  const url = options.url ? displayUrl(parseHttpUrl(options.url)) : undefined;
  const { onElicit, onRequest, onNotification, onEvent, isSessionLost, maxTotalTimeoutMs } = options;
  return {
    server: url ?? 'the MCP server',
    url,
    clientInfo: options.clientInfo ?? { name: 'hopwise', version: '1' },
    capabilities: { ...(onElicit && { elicitation: {} }), ...options.capabilities },
    hasCapabilitiesOption: options.capabilities != null,
    protocol: options.protocol ?? 'auto',
    timeoutMs: options.timeoutMs ?? 60_000,
    maxTotalTimeoutMs,
    inputTimeoutMs: options.inputTimeoutMs ?? 600_000,
    maxReplays: options.maxReplays ?? 3,
    maxPages: options.maxPages ?? 1000,
    maxMessageBytes: options.maxMessageBytes ?? 64 * 2 ** 20,
    largeIntegers: options.largeIntegers ?? 'string',
    listen: options.listen ?? true,
    cookies: options.cookies === false ? [] : [...(options.cookies ?? AFFINITY_COOKIES)],
    hasHandler: Boolean(onElicit ?? onRequest ?? onNotification),
    hasHeaderFunction: typeof options.headers === 'function',
    onElicit,
    onRequest,
    onNotification,
    isSessionLost,
    allowedTools: options.allowedTools,
    excludedTools: options.excludedTools,
    emit: (event) => callObserver(onEvent, event),
  };
}

function checkConnectionOptions(options: McpConnectionOptions): void {
  checkOptions(options ?? {}, CONNECTION_OPTIONS);
  assertConfig(options?.url || options?.transport, 'Give the "url" of an MCP server, or a "transport" function.');
  const httpOption = Object.keys(HTTP_RULES).find((name) => Reflect.get(options, name) !== undefined);
  if (options.transport && httpOption) {
    throw invalidOption(httpOption, 'has no effect on a "transport". Remove one of the two');
  }

  const protocols = options.transport ? ['transport'] : ['streamable-http', 'sse'];
  checkValues(options, { protocol: oneOf('auto', MODERN_VERSION, ...protocols) });
  checkCapabilities(options);
}

/**
 * A server relies on what a client declares. Elicitation needs no handler here, since a call can bring its own. Under
 * revision 2026-07-28 nothing does, since `resume` can answer any request.
 */
function checkCapabilities({ capabilities, onRequest, protocol }: McpConnectionOptions): void {
  if (onRequest || protocol === MODERN_VERSION) return;
  const unserved = (['sampling', 'roots', 'tasks'] as const).find((name) => capabilities?.[name]);
  if (unserved) throw invalidOption('capabilities', `declares "${unserved}", which needs an "onRequest" to serve it`);
}

export function formatSize(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes} bytes`;
}
