import {
  assertConfig,
  atLeast,
  checkOptions,
  checkValues,
  invalidConfig,
  invalidOption,
  isRecord,
  listOf,
  type OptionTable,
  oneOf,
  type Rules,
  throwAsNotRun,
} from '@hopwise/core/internal';
import type { RequestOptions } from './call-options.ts';
import type { CommonOptions, McpConnectionOptions, UrlOptions } from './options.ts';
import { MODERN_VERSION, type Params } from './protocol.ts';
import type { Settings } from './settings.ts';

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

/** Other names pass, since a framework may hand its own context to a tool's `execute`. */
const CALL_OPTIONS: OptionTable = {
  timeoutMs: atLeast(1),
  maxTotalTimeoutMs: atLeast(1),
  meta: 'object',
  task: 'boolean',
  onElicit: 'function',
  onTask: 'function',
  timeout: { advice: 'Did you mean "timeoutMs"?' },
  maxTotalTimeout: { advice: 'Did you mean "maxTotalTimeoutMs"?' },
  onprogress: { advice: 'Did you mean "onProgress"?' },
};

/** @throws `CONFIG_INVALID`, naming the option. */
export function checkConnectionOptions(options: McpConnectionOptions): void {
  checkOptions(options ?? {}, CONNECTION_OPTIONS);
  assertConfig(options?.url || options?.transport, 'Give the "url" of an MCP server, or a "transport" function.');
  const misplaced =
    options.transport && Object.keys(HTTP_RULES).find((name) => Reflect.get(options, name) !== undefined);
  if (misplaced) throw invalidOption(misplaced, 'has no effect on a "transport". Remove one of the two');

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

/** @throws `CONFIG_INVALID` */
export function checkCallOptions(options: RequestOptions, url: string | undefined): void {
  checkValues(options, CALL_OPTIONS);
  if (options.headers && !url)
    throw invalidOption('headers', 'has no effect on a "transport". Leave it out of the call');
}

/** @throws `CONFIG_INVALID` */
export function checkSubscription(uri: unknown, onUpdate: unknown, { listen, url }: Settings): void {
  if (!(typeof uri === 'string' || uri instanceof URL) || typeof onUpdate !== 'function') {
    throwAsNotRun(invalidConfig('Give the URI as a string, and then a function: subscribe(uri, onUpdate).'));
  }
  if (url && !listen) throwAsNotRun(invalidOption('listen', 'is false, so no update could arrive'));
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
