import type { Result, ServerCapabilities } from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { allPages } from '../lists.ts';
import type { ServerInfo } from '../options.ts';
import type { Era, Params } from '../protocol.ts';
import type { Rpc } from '../rpc/rpc.ts';
import type { Settings } from '../settings.ts';

/** What a handshake found. */
export type Handshake = Omit<ServerInfo, 'protocol'>;

/** What a session gives its revision. */
export interface RevisionContext {
  rpc: Rpc;
  settings: Settings;
  /** Aborts when the session ends. */
  signal: AbortSignal;
  /** Lets the session act on the failure of an attempt that it did not start, and returns the error to throw. */
  explainFailure: (attempt: Attempt, error: unknown) => Promise<unknown>;
}

/** What differs between revisions of the protocol: the handshake, the envelope of each message, and how to listen. */
export interface Revision {
  readonly era: Era;
  readonly handshakeMethod: string;
  /** A request that does nothing. */
  readonly probeMethod: string;
  handshake(attempt: Attempt): Promise<Handshake>;
  /** Tells the server that the handshake is done, where the revision asks for that. */
  confirmHandshake?(call: Call): Promise<void>;
  /** Returns a checked result. One that has started a task has the modern form: `resultType` and the task's fields. */
  request(attempt: Attempt, params: Params | undefined): Promise<Result>;
  notify(attempt: Attempt, params: Params | undefined): Promise<void>;
  /** Starts the stream for messages outside any call, if there is to be one. Resolves once it is open or refused. */
  listen(offered: ServerCapabilities): Promise<unknown> | undefined;
}

/** Lists the tools on one session as a step of `call`, for what its revision learns from each page. */
export function listToolsFor(call: Call, revision: Revision): Promise<Result> {
  return allPages('tools/list', call.settings, (params) => revision.request(new Attempt(call, 'tools/list'), params));
}
