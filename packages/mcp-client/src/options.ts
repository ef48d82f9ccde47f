import type { McpConnectionOptions } from '@hopwise/connection';
import type { OAuthOptions } from '@hopwise/oauth';
import type { LoopbackLoginOptions } from '@hopwise/oauth/node';

/** The options of `OAuthTokenProvider`, less the `url` that the client has already. */
export interface ClientOAuthOptions extends Omit<OAuthOptions, 'url'> {
  /** The token file, in place of `store`. Default: `HOPWISE_TOKEN_STORE`, or else a file in the user's own folder. */
  tokenStorePath?: string;
}

/** Options of `McpClient`: those of a connection, and its login. */
export type McpClientOptions = McpConnectionOptions & {
  /** The name that the login is stored under: one for each server and account. Default: made from `url`. */
  serverName?: string;
  /** Turns OAuth on. Default: off. */
  oauth?: boolean | ClientOAuthOptions;
};

/** Options of `McpClient.login`. Without `openUrl` it uses `oauth.login`; a machine grant needs neither. */
export interface LoginOptions extends Partial<LoopbackLoginOptions> {
  /** Aborts the login. */
  signal?: AbortSignal;
}
