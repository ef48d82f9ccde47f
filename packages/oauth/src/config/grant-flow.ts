import type { HopwiseError } from '@hopwise/core';
import type { Discovery } from '../protocol/discovery.ts';
import type { Entry, PendingLogin } from '../store/entry.ts';
import type { LoginHandler } from './login-handler.ts';
import type { ProviderConfig } from './provider-config.ts';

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
  /** Takes the login's lock, and then saves what `obtain` gives. */
  save: (obtain: () => Entry | Promise<Entry>) => Promise<void>;
}

/** How an attempt to get a new access token went. */
export type RefreshResult =
  | { outcome: 'renewed'; changes: Entry }
  /** The login is kept. There are `changes` if the server rotated the refresh token all the same. */
  | { outcome: 'failed'; error: HopwiseError; changes?: Entry }
  | LoginEnded;

/** The server says that the login is over, and perhaps that it does not know the client that we registered. */
export interface LoginEnded {
  outcome: 'ended';
  error: HopwiseError;
  isClientGone: boolean;
}
