import type { Result } from '@modelcontextprotocol/sdk/types.js';
import type { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import type { Params, ServerInfo } from '../options.ts';

/** What a handshake found. */
export type Handshake = Omit<ServerInfo, 'protocol'>;

/** What differs between revisions of the protocol: the handshake, and the envelope of each message. */
export interface Revision {
  readonly handshakeMethod: string;
  handshake(attempt: Attempt): Promise<Handshake>;
  /** Tells the server that the handshake is done, where the revision asks for that. */
  confirmHandshake?(call: Call): Promise<void>;
  /** Gives a checked result. */
  request(attempt: Attempt, params: Params | undefined): Promise<Result>;
  notify(attempt: Attempt, params: Params | undefined): Promise<void>;
  /** Gives what opens the stream for messages outside any call and settles at its end, if that stream is needed. */
  streamOpener(): ((call: Call) => Promise<unknown>) | undefined;
}
