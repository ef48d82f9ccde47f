/** One run of the authorization code flow, as a {@link LoginHandler} drives it. */
export interface CodeFlow {
  /** The MCP server that the login is for, without its query. */
  serverUrl: string;
  /** The provider's `redirectUri` option. If it is set, use it. */
  redirectUri: string | undefined;
  /** Aborted when the login is given up. */
  signal: AbortSignal;
  /** Gives the URL for the user to open. Call it once you can receive the callback at `redirectUri`. */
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
