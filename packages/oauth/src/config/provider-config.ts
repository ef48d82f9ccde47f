import type { Next } from '@hopwise/core';
import { callObserver, displayUrl, parseHttpUrl } from '@hopwise/core/internal';
import { DpopProver } from '../protocol/dpop.ts';
import { parseScope } from '../protocol/scope.ts';
import { memoryStore } from '../store/memory-store.ts';
import type { TokenStore } from '../store/token-store.ts';
import { assertConfig, checkStore, secureUrl } from './check-options.ts';
import type { GrantFlow } from './grant-flow.ts';
import type { OAuthEventDetails, OAuthOptions } from './options.ts';

type UrlOption =
  | 'authorizationServerUrl'
  | 'tokenEndpoint'
  | 'authorizationEndpoint'
  | 'deviceAuthorizationEndpoint'
  | 'clientMetadataUrl';

/** One provider's options, checked and with their defaults, and the little state that all its parts share. */
export interface ProviderConfig
  extends Omit<OAuthOptions, UrlOption | 'scope' | 'grant'>,
    Partial<Record<UrlOption, string>> {
  url: URL;
  store: TokenStore;
  scopes: string[];
  grant: GrantFlow;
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
export function createConfig(options: OAuthOptions, grant: GrantFlow): ProviderConfig {
  const { store, scope, fetch = globalFetch } = options;
  const url = parseHttpUrl(options.url);
  if (store || grant.needsUser) checkStore(store);
  return {
    ...options,
    url,
    store: store ?? memoryStore(),
    scopes: parseScope(scope),
    grant,
    fetch,
    authorizationServerUrl: optionalUrl(options, 'authorizationServerUrl'),
    tokenEndpoint: optionalUrl(options, 'tokenEndpoint'),
    authorizationEndpoint: optionalUrl(options, 'authorizationEndpoint'),
    deviceAuthorizationEndpoint: optionalUrl(options, 'deviceAuthorizationEndpoint'),
    clientMetadataUrl: optionalUrl(options, 'clientMetadataUrl'),
    timeoutMs: limit(options, 'timeoutMs'),
    loginTimeoutMs: limit(options, 'loginTimeoutMs'),
    maxReplyBytes: limit(options, 'maxReplyBytes'),
    prover: new DpopProver(),
  };
}

/** Tells `onEvent`, whose errors must not fail a refresh. */
export function emit({ onEvent, url, serverName }: ProviderConfig, details: OAuthEventDetails): void {
  callObserver(onEvent, { ...details, url: displayUrl(url), serverName });
}

function optionalUrl(options: OAuthOptions, name: UrlOption): string | undefined {
  const value = options[name];
  return value === undefined ? undefined : secureUrl(value, name);
}

function limit(options: OAuthOptions, name: keyof typeof DEFAULT_LIMITS): number {
  const value = options[name] ?? DEFAULT_LIMITS[name];
  assertConfig(value > 0, `"${name}" must be a number above 0.`);
  return Math.min(value, MAX_LIMIT);
}
