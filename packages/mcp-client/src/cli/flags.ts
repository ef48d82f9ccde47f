import type { Protocol } from '@hopwise/connection';

/** The options on the command line, as commander names them. */
export interface Flags {
  config?: string;
  header?: [name: string, value: string][];
  input?: [id: string, value: string][];
  json?: boolean;
  protocol?: Protocol | 'auto';
  /** In seconds. */
  timeout?: number;

  serverName?: string;
  tokenStore?: string;
  authorizationServerUrl?: string;
  clientId?: string;
  redirectUri?: string;
  resource?: string;
  scope?: string;
  trustedIssuer?: string;
  bearer?: 'access_token' | 'id_token';
  offlineAccess?: boolean;

  browser?: boolean;
  device?: boolean;
  port?: number;
}

/** One run of a command. */
export interface Invocation {
  /** The command's name. */
  command: string;
  flags: Flags;
  /** Aborts on Ctrl-C. A command then closes its client, so that a refresh in progress is saved. */
  signal: AbortSignal;
}
