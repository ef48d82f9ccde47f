import type { Protocol } from './protocol.ts';

/** Why a request is sent again. */
export type ReplayReason = 'session-lost' | 'unauthorized' | 'throttled' | 'unavailable' | 'cut' | 'stale-schema';

/** What `onEvent` is told. No event holds a header value or a URL's query. */
export type ConnectionEvent =
  /** A new session is ready. */
  | { type: 'connected'; protocol: Protocol; protocolVersion: string }
  /** The first handshake was refused, so `protocol` is tried next. */
  | { type: 'fallback'; protocol: Protocol }
  | { type: 'redirect'; from: string; to: string; status: number }
  /** The next call makes a new handshake. Subscriptions and the log level are restored, and other state is gone. */
  | { type: 'session-lost' }
  /** A new session did not take a subscription, or the log level. It is tried again on the next session. */
  | { type: 'restore-failed'; method: string }
  | { type: 'replay'; method: string; reason: ReplayReason; delayMs: number }
  /** A response stream was cut, and is being picked up at its last event. */
  | { type: 'resume'; method: string }
  /** The server says that one of its lists has changed. */
  | { type: 'list-changed'; list: 'tools' | 'prompts' | 'resources' }
  /** The stream for messages outside a call is open again. What was sent while it was closed may have been missed. */
  | { type: 'stream-reopened' }
  /** The server offers no stream for messages outside a call. Calls are not affected. */
  | { type: 'stream-refused' };
