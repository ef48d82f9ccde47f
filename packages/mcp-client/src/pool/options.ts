import type { CommonOptions, ConnectionEvent, ExecutableTool } from '@hopwise/connection';
import type { LoginStatus, OAuthEvent, OAuthOptions, TokenStore } from '@hopwise/oauth';
import type { UndiciFetchOptions } from '@hopwise/undici-fetch';
import type { McpClient } from '../mcp-client.ts';
import type { McpClientOptions } from '../options.ts';

/** Options of `McpPool`. */
export interface McpPoolOptions {
  /**
   * `McpClient` options by name, as `loadConfig` makes them, or a function that returns one user's. It is trusted, and
   * is asked on each use. An entry that has not changed keeps its session.
   */
  servers?: TrustedServers | ((userId: string) => TrustedServers | Promise<TrustedServers>);
  /**
   * Returns the servers that a user has added, by name. They are untrusted: https only, on public addresses only, and
   * at most 100. It is asked each time that they are needed, so an edit takes effect at once on every replica.
   */
  userServers?: (userId: string) => UserServers | Promise<UserServers>;
  /** Your own settings for all of those servers. */
  userServerOptions?: UserServerOptions;
  /** Where logins are kept. A user's login needs it. Default, for a program with one user: the token file. */
  store?: TokenStore;
  /** The URL of your one callback route. `beginLogin` needs it. */
  redirectUri?: string;
  /** How long `tools()` waits for each server, and the pool for `servers` and `userServers`. Default: 10,000. */
  listTimeoutMs?: number;
  /** How long a client stays open after its last use. Default: 300,000. */
  idleMs?: number;
  /** How many clients stay open: one serves one user on one server. Busy ones may exceed it. Default: 10,000. */
  maxClients?: number;
  /** Sees the connection and OAuth events of every client. What it throws is ignored. */
  onEvent?: (event: PoolEvent) => unknown;
}

type TrustedServers = Readonly<Record<string, McpClientOptions>>;
type UserServers = Readonly<Record<string, UserServer>> | null | undefined;

/** A server that a user has typed in. It logs in with OAuth, unless it has an `Authorization` header. */
export interface UserServer {
  url: string;
  headers?: Readonly<Record<string, string>> | null;
}

/** The settings of the servers that users add. `maxMessageBytes` is 8 MiB by default. */
export interface UserServerOptions extends CommonOptions, Pick<OAuthOptions, 'clientMetadata'> {
  /** Options for the `undiciFetch` that reaches them, such as `proxyEnforcesAddresses`. */
  network?: Omit<UndiciFetchOptions, 'addresses'>;
}

/** An event of one of a pool's clients. `userId` is absent in a program with one user. */
export type PoolEvent = (ConnectionEvent | OAuthEvent) & { userId: string | undefined; server: string };

/** A tool whose `name` is unique across servers. It keeps working after the pool has closed its client. */
export interface PoolTool extends ExecutableTool {
  /** The server's name in the pool. */
  server: string;
}

/** A server whose tools could not be listed. */
export interface PoolProblem {
  server: string;
  /** What a call would have rejected with: usually a `HopwiseError`, such as `LOGIN_REQUIRED` or `TIMEOUT`. */
  error: Error;
}

/** Options of a pool's `tools()`. */
export interface PoolToolsOptions {
  /** The names of the servers to list. Default: all. */
  servers?: readonly string[];
  /** Lists a server that needs a login as one tool, which rejects with `LOGIN_REQUIRED`. Default: `false`. */
  offerLogins?: boolean;
  /** Ends this wait. The listings go on, since other callers may share them. */
  signal?: AbortSignal;
}

/** What `tools()` returns. */
export interface PoolTools {
  tools: PoolTool[];
  problems: PoolProblem[];
  /** What each server that has any tells a model about its use, by the server's name. */
  instructions: Record<string, string>;
}

/** One user's resources, prompts and skills on one server. It keeps working after the pool has closed its client. */
export type PoolClient = Pick<McpClient, ListMethod | ReadMethod | 'subscribe'>;
type ListMethod = 'listResources' | 'listResourceTemplates' | 'listPrompts' | 'listSkills';
type ReadMethod = 'readResource' | 'getPrompt' | 'readSkill' | 'complete';

/** What is known of one of a user's servers without asking it. */
export interface ServerStatus {
  server: string;
  /** The stored login. Absent if the server uses no OAuth, or if there is an `error`. */
  login?: LoginStatus;
  /** Why the server cannot be used, or its login cannot be read. */
  error?: Error;
}
