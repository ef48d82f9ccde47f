import { COMMON_RULES } from '@hopwise/connection/internal';
import { HopwiseError } from '@hopwise/core';
import {
  atLeast,
  checkOptions,
  invalidOption,
  isPlainObject,
  MAX_TIMER_MS,
  PLAIN_OBJECT,
  type Rules,
} from '@hopwise/core/internal';
import type { McpPoolOptions, UserServerOptions } from './options.ts';

const RULES: Rules<McpPoolOptions> = {
  servers: ['a plain object or a function', (value) => isPlainObject(value) || typeof value === 'function'],
  userServers: 'function',
  userServerOptions: 'object',
  store: 'object',
  redirectUri: 'string',
  listTimeoutMs: atLeast(1),
  idleMs: atLeast(1),
  maxClients: atLeast(1),
  onEvent: 'function',
};

const NETWORK_RULES: Rules<Required<UserServerOptions>['network']> = {
  proxyEnforcesAddresses: 'any',
  tls: 'any',
  lookup: 'any',
  dispatcher: 'any',
};

/** A pool's options, checked, with their defaults filled in. */
export type PoolSettings = McpPoolOptions & Record<'listTimeoutMs' | 'idleMs' | 'maxClients', number>;

/**
 * Checks a pool's options. A server's own are checked on its first use, so that a bad one fails no other.
 *
 * @throws `CONFIG_INVALID`
 */
export function toSettings(options: McpPoolOptions): PoolSettings {
  checkOptions(options ?? {}, RULES);
  if (!options?.servers && !options?.userServers) throw invalidOption('servers', 'or "userServers" must be given');
  const { userServerOptions = {}, listTimeoutMs = 10_000, idleMs = 300_000, maxClients = 10_000 } = options;
  const userServerRules: Rules<UserServerOptions> = {
    ...COMMON_RULES,
    clientMetadata: PLAIN_OBJECT,
    network: 'object',
  };
  checkOptions(userServerOptions, userServerRules, 'userServerOptions.');
  // `undiciFetch` checks the values, but is loaded only for the first user who has a server.
  checkOptions(userServerOptions.network ?? {}, NETWORK_RULES, 'userServerOptions.network.');
  return { ...options, listTimeoutMs, idleMs: Math.min(idleMs, MAX_TIMER_MS), maxClients };
}

export function missingStore(): HopwiseError {
  return invalidOption('store', 'must be given to a pool whose users log in');
}
