import { HopwiseError } from '@hopwise/core';
import {
  callObserver,
  displayUrl,
  invalidConfig,
  invalidOption,
  isRecord,
  type LargeIntegers,
  parseHttpUrl,
} from '@hopwise/core/internal';
import type { ClientCapabilities, Implementation } from '@modelcontextprotocol/sdk/types.js';
import type { CallOptions, RequestOptions } from './call-options.ts';
import type { ConnectionEvent } from './events.ts';
import type { McpConnectionOptions, Params, UrlOptions } from './options.ts';
import { MODERN_VERSION, type Protocol } from './protocol.ts';
import { AFFINITY_COOKIES } from './quirks/http.ts';

/** A connection's options, checked, with their defaults filled in. */
export interface Settings
  extends Pick<UrlOptions, 'onElicit' | 'onRequest' | 'onNotification' | 'isSessionLost' | 'maxTotalTimeoutMs'> {
  /** How messages name the server. */
  server: string;
  /** The server's URL without its query. With a `transport` there is none. */
  url: string | undefined;
  clientInfo: Implementation;
  /** It gains `elicitation` when a call first brings an `onElicit`. */
  capabilities: ClientCapabilities;
  hasCapabilitiesOption: boolean;
  protocol: Protocol | 'auto';
  timeoutMs: number;
  inputTimeoutMs: number;
  maxReplays: number;
  maxPages: number;
  maxMessageBytes: number;
  largeIntegers: LargeIntegers;
  listen: boolean;
  cookies: readonly string[] | undefined;
  /** Whether the program waits for the server's messages. */
  hasHandler: boolean;
  /** Whether a second try after a 401 may get other headers. */
  hasHeaderFunction: boolean;
  emit: (event: ConnectionEvent) => void;
}

/** The two limits on a call, under the names of their options. */
export interface TimeLimits {
  /** Progress renews it, and it is paused while a person is being asked. */
  timeoutMs: number;
  /** Nothing extends it. */
  maxTotalTimeoutMs: number;
}

const DEFAULT_TOTAL_TIMEOUT_MS = 3_600_000;
const HTTP_OPTIONS = ['url', 'headers', 'fetch', 'middleware', 'cookies', 'isSessionLost'] as const;
const HANDLER_OPTIONS = ['onElicit', 'onRequest', 'onNotification', 'onEvent'] as const;
const FUNCTION_OPTIONS = ['transport', 'fetch', 'isSessionLost', ...HANDLER_OPTIONS] as const;

/** @throws `CONFIG_INVALID`, naming the option. */
export function toSettings(options: McpConnectionOptions): Settings {
  checkForm(options);
  checkCapabilities(options);
  const url = options.url ? displayUrl(parseHttpUrl(options.url)) : undefined;
  const protocols = options.transport ? (['transport'] as const) : (['streamable-http', 'sse'] as const);
  const { onElicit, onRequest, onNotification, onEvent, isSessionLost, maxTotalTimeoutMs } = options;
  return {
    server: url ?? 'the MCP server',
    url,
    clientInfo: options.clientInfo ?? { name: 'hopwise', version: '1' },
    capabilities: { ...(onElicit && { elicitation: {} }), ...options.capabilities },
    hasCapabilitiesOption: options.capabilities != null,
    protocol: oneOf(['auto', MODERN_VERSION, ...protocols], 'protocol', options.protocol ?? 'auto'),
    timeoutMs: atLeast(1, 'timeoutMs', options.timeoutMs ?? 60_000),
    maxTotalTimeoutMs: maxTotalTimeoutMs == null ? undefined : atLeast(1, 'maxTotalTimeoutMs', maxTotalTimeoutMs),
    inputTimeoutMs: atLeast(1, 'inputTimeoutMs', options.inputTimeoutMs ?? 600_000),
    maxReplays: atLeast(0, 'maxReplays', options.maxReplays ?? 3),
    maxPages: atLeast(1, 'maxPages', options.maxPages ?? 1000),
    maxMessageBytes: atLeast(1, 'maxMessageBytes', options.maxMessageBytes ?? 64 * 2 ** 20),
    largeIntegers: oneOf(['string', 'bigint', 'number'], 'largeIntegers', options.largeIntegers ?? 'string'),
    listen: oneOf([true, false], 'listen', options.listen ?? true),
    cookies: toCookieNames(options.cookies),
    hasHandler: Boolean(onElicit ?? onRequest ?? onNotification),
    hasHeaderFunction: typeof options.headers === 'function',
    onElicit,
    onRequest,
    onNotification,
    isSessionLost,
    emit: (event) => callObserver(onEvent, event),
  };
}

/** Gives one call's time limits. @throws `CONFIG_INVALID` */
export function toTimeLimits(options: CallOptions, settings: Settings): TimeLimits {
  const timeoutMs = atLeast(1, 'timeoutMs', options.timeoutMs ?? settings.timeoutMs);
  const total =
    options.maxTotalTimeoutMs ?? settings.maxTotalTimeoutMs ?? Math.max(DEFAULT_TOTAL_TIMEOUT_MS, timeoutMs);
  return { timeoutMs, maxTotalTimeoutMs: atLeast(1, 'maxTotalTimeoutMs', total) };
}

/** @throws `CONFIG_INVALID` */
export function checkCallOptions({ headers, meta, onElicit, task, onTask }: RequestOptions, settings: Settings): void {
  if (headers && !settings.url) {
    throw invalidOption('headers', 'has no effect on a "transport". Leave it out of the call');
  }
  if (meta != null && !isRecord(meta)) throw invalidOption('meta', 'must be an object');
  if (onElicit != null && typeof onElicit !== 'function') throw invalidOption('onElicit', 'must be a function');
  if (onTask != null && typeof onTask !== 'function') throw invalidOption('onTask', 'must be a function');
  if (task != null) oneOf([true, false], 'task', task);
}

/** @throws `CONFIG_INVALID` */
export function checkSubscription(uri: unknown, onUpdate: unknown, { listen, url }: Settings): void {
  if (!(typeof uri === 'string' || uri instanceof URL) || typeof onUpdate !== 'function') {
    throw invalidConfig('Give the URI as a string, and then a function: subscribe(uri, onUpdate).');
  }
  if (url && !listen) throw invalidOption('listen', 'is false, so no update could arrive');
}

/**
 * Catches the SDK's way of calling, with one object. A stdio server drops a malformed request without an answer.
 * @throws `CONFIG_INVALID`
 */
export function checkRequest(method: string, params: Params | undefined): void {
  if (typeof method !== 'string' || (params !== undefined && !isRecord(params))) {
    throw invalidConfig('Give the method as a string and its params as an object: request(method, params).');
  }
  if (isRecord(params?.name) && (method === 'tools/call' || method === 'prompts/get')) {
    throw invalidConfig(
      'Give the name as a string, and then the arguments: callTool(name, args) or getPrompt(name, args).',
    );
  }
  if (isRecord(params?.uri) && method === 'resources/read' && !(params.uri instanceof URL)) {
    throw invalidConfig('Give the URI as a string: readResource(uri).');
  }
}

export function formatSize(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes} bytes`;
}

function checkForm(options: McpConnectionOptions): void {
  if (!options?.url && !options?.transport) {
    throw invalidConfig('Give the "url" of an MCP server, or a "transport" function.');
  }

  const misplaced = options.transport && HTTP_OPTIONS.find((name) => options[name] !== undefined);
  if (misplaced) throw invalidOption(misplaced, 'has no effect on a "transport". Remove one of the two');

  if (options.url && /^https?:\/\/[^/?#]*@/i.test(String(options.url))) {
    const advice = 'Remove them from it, and send them in "headers", as "Authorization: Basic" and their base64.';
    throw new HopwiseError('CONFIG_INVALID', '"url" holds a user name or password.', { advice, option: 'headers' });
  }

  const notFunction = FUNCTION_OPTIONS.find((name) => options[name] != null && typeof options[name] !== 'function');
  if (notFunction) throw invalidOption(notFunction, 'must be a function');

  const { middleware = [] } = options;
  if (!Array.isArray(middleware) || middleware.some((wrap) => typeof wrap !== 'function')) {
    throw invalidOption('middleware', 'must be an array of functions');
  }
}

/**
 * A server relies on what a client declares. Elicitation needs no handler here, since a call can bring its own. Under
 * revision 2026-07-28 nothing does, since `resume` can answer any request.
 */
function checkCapabilities({ capabilities, onRequest, protocol }: McpConnectionOptions): void {
  if (capabilities != null && !isRecord(capabilities)) throw invalidOption('capabilities', 'must be an object');
  if (onRequest || protocol === MODERN_VERSION) return;
  const unserved = (['sampling', 'roots', 'tasks'] as const).find((name) => capabilities?.[name]);
  if (unserved) throw invalidOption('capabilities', `declares "${unserved}", which needs an "onRequest" to serve it`);
}

function toCookieNames(cookies: UrlOptions['cookies'] = AFFINITY_COOKIES): readonly string[] | undefined {
  if (cookies === false) return undefined;
  if (Array.isArray(cookies) && cookies.every((name) => typeof name === 'string')) return [...cookies];
  throw invalidOption('cookies', 'must be a list of cookie names, or false');
}

function atLeast(least: number, option: string, value: number): number {
  if (typeof value === 'number' && value >= least) return value;
  throw invalidOption(option, `must be a number, ${least} or more`);
}

function oneOf<T extends string | boolean>(allowed: readonly T[], option: string, value: T): T {
  if (allowed.includes(value)) return value;
  throw invalidOption(option, `must be one of ${allowed.join(', ')}`);
}
