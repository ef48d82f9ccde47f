import type { Next } from '@hopwise/core';
import { callObserver, displayUrl, parseHttpUrl } from '@hopwise/core/internal';
import { checkOptions, demand, secureUrl } from './check-options.ts';
import type { Grant, OAuthEventDetails, OAuthOptions } from './options.ts';
import { DpopProver } from './protocol/dpop.ts';
import { text } from './protocol/fields.ts';
import { parseScope } from './protocol/scope.ts';
import { memoryStore } from './store/memory-store.ts';
import type { TokenStore } from './store/token-store.ts';

type UrlOption = 'authorizationServerUrl' | 'tokenEndpoint' | 'authorizationEndpoint' | 'clientMetadataUrl';

/** One provider's options, checked and with their defaults, and the little state that all its parts share. */
export interface Context extends Omit<OAuthOptions, UrlOption | 'scope'>, Partial<Record<UrlOption, string>> {
  url: URL;
  store: TokenStore;
  scopes: string[];
  grant: Grant;
  /** The `grant_type` of a machine grant, and `undefined` for one that needs a person. */
  machineGrant: string | undefined;
  fetch: Next;
  timeoutMs: number;
  loginTimeoutMs: number;
  maxReplyBytes: number;
  prover: DpopProver;
}

export const DEFAULT_LIMITS = { timeoutMs: 30_000, loginTimeoutMs: 600_000, maxReplyBytes: 1_048_576 } as const;

/** Low enough that a multiple of it still fits a timer. */
const MAX_LIMIT = 2 ** 29;

/** Looks the global up late, so that a program may replace it. */
const globalFetch: Next = (url, init) => fetch(url, init);

/** @throws `CONFIG_INVALID`, naming the option but never its value. */
export function createContext(options: OAuthOptions): Context {
  demand(
    options && typeof options === 'object',
    'OAuthTokenProvider takes an object of options, such as { url, store }.',
  );
  const { grant = 'authorization_code', store, scope, fetch = globalFetch } = options;
  const url = parseHttpUrl(options.url);
  const machineGrant = machineGrantOf(grant);
  checkOptions(options, machineGrant);
  return {
    ...options,
    url,
    store: store ?? memoryStore(),
    scopes: parseScope(scope),
    grant,
    machineGrant,
    fetch,
    authorizationServerUrl: optionalUrl(options, 'authorizationServerUrl'),
    tokenEndpoint: optionalUrl(options, 'tokenEndpoint'),
    authorizationEndpoint: optionalUrl(options, 'authorizationEndpoint'),
    clientMetadataUrl: optionalUrl(options, 'clientMetadataUrl'),
    timeoutMs: limit(options, 'timeoutMs'),
    loginTimeoutMs: limit(options, 'loginTimeoutMs'),
    maxReplyBytes: limit(options, 'maxReplyBytes'),
    prover: new DpopProver(),
  };
}

/** Tells `onEvent`, which must not be able to spoil a refresh. */
export function emit({ onEvent, url, serverName }: Context, details: OAuthEventDetails): void {
  callObserver(onEvent, { ...details, url: displayUrl(url), serverName });
}

function optionalUrl(options: OAuthOptions, name: UrlOption): string | undefined {
  const value = options[name];
  return value === undefined ? undefined : secureUrl(value, name);
}

function machineGrantOf(grant: Grant): string | undefined {
  if (grant === 'authorization_code' || grant === 'device_code') return undefined;
  if (grant === 'client_credentials') return grant;
  demand(
    typeof grant?.assertion === 'function' || text(grant?.assertion),
    `"grant" must be 'authorization_code', 'device_code', 'client_credentials' or { assertion }.`,
  );
  return 'urn:ietf:params:oauth:grant-type:jwt-bearer';
}

function limit(options: OAuthOptions, name: keyof typeof DEFAULT_LIMITS): number {
  const value = options[name] ?? DEFAULT_LIMITS[name];
  demand(value > 0, `"${name}" must be a number above 0.`);
  return Math.min(value, MAX_LIMIT);
}
