import type { HeaderRecord } from './headers.ts';

/**
 * The key in a request's `init` of a list to which middleware adds the headers that it sets. The sender cannot see
 * those otherwise, and needs them to redact a reply that echoes one.
 */
export const ADDED_HEADERS: unique symbol = Symbol.for('hopwise.addedHeaders');

export interface RecordingInit extends RequestInit {
  [ADDED_HEADERS]?: HeaderRecord[];
}
