import { HopwiseError, type Next } from '@hopwise/core';
import { callObserver } from '@hopwise/core/internal';
import { displayUrl, globalFetch, parseHttpUrl } from '@hopwise/core/internal/http';
import type { Discovery } from '../protocol/discovery.ts';
import { DpopProver } from '../protocol/dpop.ts';
import { parseScope } from '../protocol/fields.ts';
import type { Registration } from '../protocol/registration.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import { memoryStore } from '../store/memory-store.ts';
import type { TokenStore } from '../store/token-store.ts';
import { checkStore, secureUrl } from './check-options.ts';
import type { LoginHandler, OAuthEvent, OAuthOptions } from './options.ts';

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

/** @throws `CONFIG_INVALID`, naming the option but never its value. */
export function createConfig(options: OAuthOptions, grant: GrantFlow): ProviderConfig {
  const { store, scope, fetch = globalFetch } = options;
  const url = parseHttpUrl(options.url);
  if (store || grant.needsUser) checkStore(store);
  const optionalUrl = (name: UrlOption) => (options[name] === undefined ? undefined : secureUrl(options[name], name));
  const limit = (name: keyof typeof DEFAULT_LIMITS) => Math.min(options[name] ?? DEFAULT_LIMITS[name], MAX_LIMIT);
  return {
    ...options,
    url,
    store: store ?? memoryStore(),
    scopes: parseScope(scope),
    grant,
    fetch,
    authorizationServerUrl: optionalUrl('authorizationServerUrl'),
    tokenEndpoint: optionalUrl('tokenEndpoint'),
    authorizationEndpoint: optionalUrl('authorizationEndpoint'),
    deviceAuthorizationEndpoint: optionalUrl('deviceAuthorizationEndpoint'),
    clientMetadataUrl: optionalUrl('clientMetadataUrl'),
    timeoutMs: limit('timeoutMs'),
    loginTimeoutMs: limit('loginTimeoutMs'),
    maxReplyBytes: limit('maxReplyBytes'),
    prover: new DpopProver(),
  };
}

type EventDetails<Event = OAuthEvent> = Event extends unknown ? Omit<Event, 'url' | 'serverName'> : never;

/** Tells `onEvent`, whose errors must not fail a refresh. */
export function emit({ onEvent, url, serverName }: ProviderConfig, details: EventDetails): void {
  callObserver(onEvent, { ...details, url: displayUrl(url), serverName });
}

/** All that differs from one grant to another. A provider picks one, from `grants/`, when it is made. */
export interface GrantFlow {
  /** Whether a login needs the user. Without one, any request may start a login, and the store is optional. */
  needsUser: boolean;
  /** The method that a login handler must have for this grant. */
  handlerMethod?: keyof LoginHandler;
  /** With the name and the server, these make the key of a login whose name another login has taken. */
  keyParts: [grantType?: string, clientId?: string];
  /** Tells whether this grant, with this client, wrote the entry. Each keeps its own login. */
  owns(entry: Entry): boolean;
  /** Runs the grant, and saves the login through `attempt.save`. */
  logIn(attempt: LoginAttempt): Promise<void>;
  /** Asks once for a new access token. */
  renew(config: ProviderConfig, login: PendingLogin): Promise<RefreshResult>;
}

/** One login in progress. */
export interface LoginAttempt {
  config: ProviderConfig;
  handler: LoginHandler | undefined;
  found: Discovery;
  signal: AbortSignal;
  clients: {
    /** The redirect URI that the login has to use, if there is one. */
    redirectUri: string | undefined;
    /** Returns the client for a user's login. The device grant has no `redirectUri`. */
    get(found: Discovery, redirectUri: string | undefined): Promise<Registration>;
  };
  /** Takes the login's lock, and then saves what `obtain` gives. */
  save: (obtain: () => Entry | Promise<Entry>) => Promise<void>;
}

/** How an attempt to get a new access token went. */
export type RefreshResult =
  | { outcome: 'renewed'; changes: Entry }
  /** The login is kept. There are `changes` if the server rotated the refresh token all the same. */
  | { outcome: 'failed'; error: HopwiseError; changes?: Entry }
  /** No answer came, and the server may have rotated the refresh token. */
  | { outcome: 'unanswered'; error: HopwiseError }
  | Refusal;

/** The server will not renew the login. Only `ended` proves that it is over, so only that costs the refresh token. */
export interface Refusal {
  outcome: 'ended' | 'refused';
  error: HopwiseError;
  /** Whether the server does not know the client that we registered. */
  isClientGone: boolean;
}
