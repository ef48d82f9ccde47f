import { HopwiseError, type Next } from '@hopwise/core';
import { callObserver } from '@hopwise/core/internal';
import { displayUrl, globalFetch, parseHttpUrl } from '@hopwise/core/internal/http';
import { isIssuerOf } from '../protocol/authorization-server.ts';
import type { Discovery } from '../protocol/discovery.ts';
import { DpopProver } from '../protocol/dpop.ts';
import { covers, parseScope } from '../protocol/fields.ts';
import type { Registration } from '../protocol/registration.ts';
import { canRefresh, ENTRY_VERSION, type Entry, isWithin, type PendingLogin } from '../store/entry.ts';
import { memoryStore } from '../store/memory-store.ts';
import type { TokenStore } from '../store/token-store.ts';
import { assertIsStore, secureUrl } from './check-options.ts';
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
  if (store || grant.needsUser) assertIsStore(store);
  const mayStore = !grant.needsNameToStore || options.serverName !== undefined;
  const optionalUrl = (name: UrlOption) => (options[name] === undefined ? undefined : secureUrl(options[name], name));
  const limit = (name: keyof typeof DEFAULT_LIMITS) => Math.min(options[name] ?? DEFAULT_LIMITS[name], MAX_LIMIT);
  return {
    ...options,
    url,
    store: store && mayStore ? store : memoryStore(),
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

/** How long a refresh token that was refused, and kept, waits for its next try. */
const REFUSAL_PAUSE_MS = 60_000;

/** Tells whether a later release wrote an entry. Another tool's `version` means nothing to us. */
export function isTooNew({ version = ENTRY_VERSION, server_url }: Entry): boolean {
  return server_url !== undefined && version > ENTRY_VERSION;
}

/** @throws `STORE_UNREADABLE` if a later release wrote the entry. */
export function assertReadable({ url }: ProviderConfig, entry: Entry | undefined): void {
  if (!entry || !isTooNew(entry)) return;
  const problem = `The stored login for ${displayUrl(url)} has format version ${entry.version}, which is too new.`;
  throw new HopwiseError('STORE_UNREADABLE', problem, { advice: 'Upgrade Hopwise, or log in again to replace it.' });
}

/**
 * Tells whether an entry holds a login that these options may use.
 * @throws `STORE_UNREADABLE` if a later release wrote it.
 */
export function isUsable(config: ProviderConfig, entry: Entry): boolean {
  assertReadable(config, entry);
  if (isFromAnotherServer(config, entry)) return false;
  if (entry.grant_type && !covers(entry.requested_scope, config.scopes)) return false;
  return Boolean(entry.access_token ?? entry.refresh_token);
}

/** Tells whether the options name another authorization server than the entry's, which must not get their secret. */
export function isFromAnotherServer(config: ProviderConfig, { issuer, token_endpoint }: Entry): boolean {
  const { tokenEndpoint, authorizationServerUrl } = config;
  if (tokenEndpoint && token_endpoint && new URL(token_endpoint).href !== new URL(tokenEndpoint).href) return true;
  return Boolean(authorizationServerUrl && issuer && !isIssuerOf(config, authorizationServerUrl, issuer));
}

/** Tells whether a login can be refreshed now, and it is known where: never at an endpoint that the MCP server names. */
export function isRenewable({ tokenEndpoint, authorizationServerUrl }: ProviderConfig, login: Entry): boolean {
  if (!canRefresh(login) || isWithin(REFUSAL_PAUSE_MS, login.refused_at)) return false;
  return Boolean(login.token_endpoint ?? tokenEndpoint ?? authorizationServerUrl);
}

/** All that differs from one grant to another. A provider picks one, from `grants/`, when it is made. */
export interface GrantFlow {
  /** Whether a login needs the user. Without one, any request may start a login, and the store is optional. */
  needsUser: boolean;
  /** Whether the token stays in memory without a `serverName`, since every user of the store would get it. */
  needsNameToStore?: boolean;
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
  /** Takes the login's lock, and then saves what `obtain` returns. */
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
