import type { HopwiseError, Next } from '@hopwise/core';
import type { Lookup } from '../protocol/address-guard.ts';
import type { PrivateKey } from '../protocol/client-auth.ts';
import type { TokenStore } from '../store/token-store.ts';

/** What an assertion is wanted for. */
export interface AssertionContext {
  /** The authorization server's issuer, which is the usual audience. Without metadata, its token endpoint. */
  issuer: string;
  resource: string | undefined;
  scope: string | undefined;
  signal: AbortSignal;
  /** The provider's `fetch`. */
  fetch: Next;
}

/** Returns a JWT to trade for an access token (RFC 7523). It is called for every token, so each can be a fresh one. */
export type AssertionSource = (context: AssertionContext) => string | Promise<string>;

/** How tokens are obtained. The first two need the user; the others are machine grants. */
export type Grant =
  'authorization_code' | 'device_code' | 'client_credentials' | { assertion: string | AssertionSource };

/**
 * Something that happened to a login. It holds no secret. `login-changed` means that another process has logged in or
 * out. `refresh-failed` comes even if no request failed.
 */
export type OAuthEvent = {
  /** The MCP server's URL, without its query. */
  url: string;
  /** The `serverName` option, if it was given. */
  serverName: string | undefined;
} & (
  | { type: 'login'; canRefresh: boolean }
  | { type: 'logout' }
  | { type: 'login-changed'; loggedIn: boolean }
  | { type: 'refresh'; durationMs: number }
  | { type: 'refresh-failed'; error: HopwiseError; durationMs: number }
  | { type: 'save-failed'; error: HopwiseError }
);

/** Options of `OAuthTokenProvider`. */
export interface OAuthOptions {
  /** The MCP server. Only its origin gets the token. */
  url: string | URL;
  /**
   * Where the login is kept. Required, except for a machine grant, whose default is a memory store. A grant with an
   * `assertion` uses it only beside a `serverName`.
   */
  store?: TokenStore;
  /**
   * The entry's key: one for each server and account. A web login needs it. An explicit `undefined` is an error, so
   * that an unset variable cannot pick the default account. Default: the URL's origin and path, and a hash of any
   * query.
   */
  serverName?: string;

  /** The issuer, with its path. A configured secret, key or assertion needs it. Default: the MCP server names it. */
  authorizationServerUrl?: string | URL;
  /**
   * For an authorization server with no metadata. With every endpoint that the grant needs, none is read, unless a
   * machine grant also has `authorizationServerUrl`. Default: from the metadata.
   */
  tokenEndpoint?: string | URL;
  /** For an authorization server with no metadata. Default: from the metadata. */
  authorizationEndpoint?: string | URL;
  /** For the device grant, where no metadata lists it, as at GitHub. Default: from the metadata. */
  deviceAuthorizationEndpoint?: string | URL;
  /** Another `issuer` to accept in the metadata, or as a callback's `iss`, as when the server is a facade for it. */
  trustedIssuer?: string;

  /** The scopes to ask for. Default: those in the server's challenge, else those in its metadata, else none. */
  scope?: string | readonly string[];
  /** Whether to ask for `offline_access` beside other scopes, where the server lists it. Default: `true`. */
  offlineAccess?: boolean;
  /**
   * Which token the MCP server gets. Some gateways want the ID token, which adds the scope `openid`. Default:
   * `'access_token'`.
   */
  bearer?: 'access_token' | 'id_token';
  /** The resource indicator (RFC 8707), or `false` to send none. Default: the server's own name for itself. */
  resource?: string | false;
  /** More parameters for the authorization request, such as `audience`. An empty `prompt` leaves that one out. */
  authorizationParams?: Readonly<Record<string, string>>;
  /** More parameters for every token request, refreshes included. */
  tokenParams?: Readonly<Record<string, string>>;

  /** A client that is registered already. Default: `clientMetadataUrl` if the server takes one, else registration. */
  clientId?: string;
  /** Sent in a Basic header, or in the body if the server lists only that. */
  clientSecret?: string;
  /** Authenticates the client with a signed JWT (`private_key_jwt`), in place of a secret. */
  privateKey?: PrivateKey;
  /**
   * That JWT's audience: the issuer, or the endpoint that it is sent to, as Okta wants. Default: `'issuer'`, if one is
   * known.
   */
  assertionAudience?: 'issuer' | 'endpoint';
  /** The https URL of the client's ID metadata document. */
  clientMetadataUrl?: string | URL;
  /** Fields to register with (RFC 7591), such as `client_name`. Its `token_endpoint_auth_method` suits any client. */
  clientMetadata?: Readonly<Record<string, unknown>>;
  /** Where the browser returns, sent as written. `beginLogin` needs it. Default: the login handler's choice. */
  redirectUri?: string;

  /** Default: `'authorization_code'`. */
  grant?: Grant;
  /**
   * Lets a request start an interactive login, such as `loopbackLogin({ openUrl })`. Without it, none ever does.
   * Concurrent requests share one login, which is given up when the last of them aborts.
   */
  login?: LoginHandler;
  /** Binds tokens to a key that is kept with the login (RFC 9449). Default: only if the server demands it. */
  dpop?: boolean;

  /** The fetch for all OAuth traffic. Default: the global one. */
  fetch?: Next;
  /**
   * Resolves host names, so that a server cannot name a private address by a public name. Default: none, but
   * `McpClient` uses the system's resolver. With a mock `fetch`, pass your own to keep a test off the network.
   */
  lookup?: Lookup;
  /** Sees logins, refreshes, logouts and failed saves. What it throws is ignored. */
  onEvent?: (event: OAuthEvent) => unknown;
  /** The time limit for one OAuth request or store operation. Default: 30,000. */
  timeoutMs?: number;
  /** How long the user has to finish a login. Default: 600,000. */
  loginTimeoutMs?: number;
  /** The size limit for one OAuth reply. Default: 1 MiB. */
  maxReplyBytes?: number;
}

/** One run of the authorization code flow, as a {@link LoginHandler} drives it. */
export interface CodeFlow {
  /** The MCP server that the login is for, without its query. */
  serverUrl: string;
  /** The provider's `redirectUri` option, or the URI that a stored client was registered with. If it is set, use it. */
  redirectUri: string | undefined;
  /** Set if the port in `redirectUri` is only an earlier login's. A server that follows RFC 8252 accepts any other. */
  mayChangePort?: boolean;
  /** Aborted when the login is given up. */
  signal: AbortSignal;
  /** Returns the URL for the user to open. Call it once you can receive the callback at `redirectUri`. */
  begin: (redirectUri: string) => Promise<string>;
  /** Checks the callback, trades its code and saves the login. */
  complete: (callbackUrl: string | URL) => Promise<void>;
}

/** What the user needs for the device grant. */
export interface DevicePrompt {
  /** The page to open, on any device. It holds the code if the server offers that. */
  url: string;
  /** The code to enter or confirm there. */
  userCode: string;
  /** Aborted when the login is given up. */
  signal: AbortSignal;
}

/** The part of a login that deals with the user. `loopbackLogin` makes one for programs that run on Node. */
export interface LoginHandler {
  /** For the code flow: calls `begin`, sends the user there, and calls `complete` with the callback. */
  authorize?: (flow: CodeFlow) => Promise<void>;
  /** For the device grant: shows the URL and the code. Polling does not wait for it, but stops if it fails. */
  showCode?: (prompt: DevicePrompt) => unknown;
}
