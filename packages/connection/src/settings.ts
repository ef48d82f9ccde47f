import { callObserver } from '@hopwise/core/internal';
import { displayUrl, parseHttpUrl } from '@hopwise/core/internal/http';
import type { ClientCapabilities } from '@modelcontextprotocol/sdk/types.js';
import type { Caller } from './call/caller.ts';
import type { CallOptions } from './call-options.ts';
import { checkConnectionOptions } from './check-options.ts';
import type { CommonOptions, ConnectionEvent, McpConnectionOptions, UrlOptions } from './options.ts';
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
  cookies: readonly string[] | undefined;
  /** Whether the program waits for the server's messages. */
  hasHandler: boolean;
  /** Whether a second try after a 401 may get other headers. */
  hasHeaderFunction: boolean;
  emit: (event: ConnectionEvent) => void;
  /** Each identity's sessions have a copy of the settings, with its latest caller here. A shared session has none. */
  owner?: Caller;
}

/** The two limits on a call. Progress renews the first, and a question pauses it. Nothing extends the second. */
export type TimeLimits = Record<'timeoutMs' | 'maxTotalTimeoutMs', number>;

/** As `onNotification`, it asks only for `list-changed` events, and so for no stream from a server that has none. */
export function watchListsOnly(): void {}

const DEFAULT_TOTAL_TIMEOUT_MS = 3_600_000;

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
    cookies: options.cookies === false ? undefined : [...(options.cookies ?? AFFINITY_COOKIES)],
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

/** Returns one call's time limits. */
export function toTimeLimits(options: CallOptions, settings: Settings): TimeLimits {
  const timeoutMs = options.timeoutMs ?? settings.timeoutMs;
  const total =
    options.maxTotalTimeoutMs ?? settings.maxTotalTimeoutMs ?? Math.max(DEFAULT_TOTAL_TIMEOUT_MS, timeoutMs);
  return { timeoutMs, maxTotalTimeoutMs: total };
}

export function formatSize(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes} bytes`;
}
