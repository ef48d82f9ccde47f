import { HopwiseError } from '@hopwise/core';
import { callObserver, displayUrl, isRecord, parseHttpUrl } from '@hopwise/core/internal';
import type { ClientCapabilities, Implementation } from '@modelcontextprotocol/sdk/types.js';
import type { ConnectionEvent } from './events.ts';
import type { McpConnectionOptions, Params, Protocol, UrlOptions } from './options.ts';

/** A connection's options, checked, with their defaults filled in. */
export interface Settings extends Pick<UrlOptions, 'onElicit' | 'onNotification' | 'isSessionLost'> {
  /** How messages name the server. */
  server: string;
  /** The server's URL without its query. With a `transport` there is none. */
  url: string | undefined;
  clientInfo: Implementation;
  capabilities: ClientCapabilities;
  protocol: Protocol | 'auto';
  timeoutMs: number;
  maxReplays: number;
  maxPages: number;
  maxMessageBytes: number;
  /** Whether a second try after a 401 may get other headers. */
  hasHeaderFunction: boolean;
  emit: (event: ConnectionEvent) => void;
}

const HTTP_OPTIONS = ['url', 'headers', 'fetch', 'middleware', 'maxMessageBytes', 'isSessionLost'] as const;
const FUNCTION_OPTIONS = ['transport', 'fetch', 'isSessionLost', 'onElicit', 'onNotification', 'onEvent'] as const;

/** @throws `CONFIG_INVALID`, naming the option. */
export function toSettings(options: McpConnectionOptions): Settings {
  checkForm(options);
  const url = options.url && displayUrl(parseHttpUrl(options.url));
  const { onElicit, onNotification, onEvent, isSessionLost } = options;
  return {
    server: url || 'the MCP server',
    url: url || undefined,
    clientInfo: options.clientInfo ?? { name: 'hopwise', version: '1' },
    capabilities: { ...(onElicit && { elicitation: {} }), ...options.capabilities },
    protocol: options.protocol ?? 'auto',
    timeoutMs: atLeast(1, 'timeoutMs', options.timeoutMs ?? 60_000),
    maxReplays: atLeast(0, 'maxReplays', options.maxReplays ?? 3),
    maxPages: atLeast(1, 'maxPages', options.maxPages ?? 1000),
    maxMessageBytes: atLeast(1, 'maxMessageBytes', options.maxMessageBytes ?? 64 * 2 ** 20),
    hasHeaderFunction: typeof options.headers === 'function',
    onElicit,
    onNotification,
    isSessionLost,
    emit: (event) => callObserver(onEvent, event),
  };
}

/** Gives `value` back. @throws `CONFIG_INVALID` unless it is a number, `least` or more. */
export function atLeast(least: number, option: string, value: number): number {
  if (typeof value === 'number' && value >= least) return value;
  throw invalid(`"${option}" must be a number, ${least} or more`);
}

/**
 * Catches the SDK's way of calling, with one object. A stdio server drops a malformed request without a word.
 * @throws `CONFIG_INVALID`
 */
export function checkRequest(method: string, params: Params | undefined): void {
  if (typeof method !== 'string' || (params !== undefined && !isRecord(params))) {
    throw invalid('Give the method as a string and its params as an object: request(method, params)');
  }
  if (isRecord(params?.name) && (method === 'tools/call' || method === 'prompts/get')) {
    throw invalid('Give the name as a string, and then the arguments: callTool(name, args) or getPrompt(name, args)');
  }
  if (isRecord(params?.uri) && method === 'resources/read' && !(params.uri instanceof URL)) {
    throw invalid('Give the URI as a string: readResource(uri)');
  }
}

function checkForm(options: McpConnectionOptions): void {
  if (!options?.url && !options?.transport) throw invalid('Give the "url" of an MCP server, or a "transport" function');

  const misplaced = options.transport && HTTP_OPTIONS.find((name) => options[name] !== undefined);
  if (misplaced) throw invalid(`"${misplaced}" has no effect on a "transport". Remove one of the two`);

  const notFunction = FUNCTION_OPTIONS.find((name) => options[name] != null && typeof options[name] !== 'function');
  if (notFunction) throw invalid(`"${notFunction}" must be a function`);

  const { middleware = [], protocol = 'auto' } = options;
  if (!Array.isArray(middleware) || middleware.some((wrap) => typeof wrap !== 'function')) {
    throw invalid('"middleware" must be an array of functions');
  }
  const protocols = ['auto', '2026-07-28', ...(options.transport ? ['transport'] : ['streamable-http', 'sse'])];
  if (!protocols.includes(protocol)) throw invalid(`"protocol" must be one of ${protocols.join(', ')}`);
}

function invalid(message: string): HopwiseError {
  return new HopwiseError('CONFIG_INVALID', `${message}.`);
}
