import type { HopwiseError } from '@hopwise/core';
import { invalidOption, isRecord, MAX_TIMER_MS } from '@hopwise/core/internal';
import type { McpPoolOptions } from './options.ts';

const DEFAULTS = { listTimeoutMs: 10_000, idleMs: 300_000, maxClients: 10_000 } as const;
const OBJECT_OPTIONS = ['servers', 'userServerOptions', 'store'] as const;
const FUNCTION_OPTIONS = ['userServers', 'onEvent'] as const;
const OPTION_NAMES = [...OBJECT_OPTIONS, ...FUNCTION_OPTIONS, 'redirectUri', ...Object.keys(DEFAULTS)];

/** A pool's options, checked, with their defaults filled in. */
export type PoolSettings = McpPoolOptions & Record<keyof typeof DEFAULTS, number>;

/**
 * Checks a pool's options. A server's own are checked on its first use, so that a bad one fails no other.
 *
 * @throws `CONFIG_INVALID`
 */
export function toSettings(options: McpPoolOptions): PoolSettings {
  if (!options?.servers && !options?.userServers) throw invalidOption('servers', 'or "userServers" must be given');

  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown) throw invalidOption(unknown, `is not an option of McpPool, which takes ${OPTION_NAMES.join(', ')}`);

  const notObject = OBJECT_OPTIONS.find((name) => options[name] !== undefined && !isRecord(options[name]));
  if (notObject) throw invalidOption(notObject, 'must be an object');

  const notFunction = FUNCTION_OPTIONS.find((name) => options[name] && typeof options[name] !== 'function');
  if (notFunction) throw invalidOption(notFunction, 'must be a function');

  if (typeof (options.redirectUri ?? '') !== 'string') throw invalidOption('redirectUri', 'must be a string');
  if (options.servers && !isNamedValues(options.servers)) {
    throw invalidOption('servers', 'must be a plain object of options by name');
  }
  return {
    ...options,
    listTimeoutMs: limit(options, 'listTimeoutMs'),
    idleMs: limit(options, 'idleMs'),
    maxClients: limit(options, 'maxClients'),
  };
}

/** A `Map` or a promise would look like an object with no entries. */
export function isNamedValues(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function missingStore(): HopwiseError {
  return invalidOption('store', 'must be given to a pool whose users log in');
}

function limit(options: McpPoolOptions, name: keyof typeof DEFAULTS): number {
  const value = options[name] ?? DEFAULTS[name];
  if (typeof value === 'number' && value >= 1) return Math.min(value, MAX_TIMER_MS);
  throw invalidOption(name, 'must be a number, 1 or more');
}
