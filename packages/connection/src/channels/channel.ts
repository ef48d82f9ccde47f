import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Attempt } from '../call/attempt.ts';

/**
 * Carries one session's messages. Unlike an SDK transport, it sends each one on behalf of an attempt, so the message
 * gets that caller's headers and signal, and a failure reaches only that caller.
 */
export interface Channel {
  /** Whether the server keeps a session that it could lose while the channel still works. */
  readonly hasSession: boolean;
  /** The `Mcp-Session-Id`. */
  readonly sessionId?: string;
  /** Whether the server takes a closed response stream as a cancellation. */
  readonly cancelsByClosingStream?: boolean;
  /** How long the server wants us to wait before `listen` is called again. */
  readonly retryMs?: number;
  open?(attempt: Attempt): Promise<void>;
  /** Rejects when the message, or its answer, cannot get through. Records on `attempt` whether it may have run. */
  send(message: JSONRPCMessage, attempt: Attempt, headers?: Record<string, string>): Promise<void>;
  /** Opens the standalone stream, for messages outside any call, and settles when it ends. */
  listen?(attempt: Attempt, onOpen: () => void): Promise<void>;
  setProtocolVersion(version: string): void;
  close(attempt: Attempt): Promise<void>;
}

/** Where a channel delivers. */
export interface Inbox {
  /** Takes a message as it was sent. `via` is the attempt on whose own response it came. */
  receiveText(text: string, via?: Attempt): void;
  /** Takes a message that a transport has parsed. */
  receive(message: unknown): void;
  /** Returns a promise while the handlers are too far behind. A channel then waits for it before it reads on. */
  whenReady(): Promise<void> | undefined;
  /** The stream or process that all calls share is gone, and the session with it. */
  end(error: unknown): void;
}
