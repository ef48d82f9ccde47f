import { listOf, type Rules } from '@hopwise/core/internal';

/** A redirect that is about to be followed. */
export interface Hop {
  from: URL;
  to: URL;
  /** The status of the response that asked for it. */
  status: number;
  /** The method that `to` will be sent. */
  method: string;
}

/** Options of `followRedirects`. Those of every follower that a request passes apply to it. */
export interface FollowRedirectsOptions {
  /** How many redirects one request may follow. The smallest wins. Default: 20. */
  maxHops?: number;
  /**
   * `false` never leaves the origin, and beats `true`. `true` states that the fetch below adds no credential. Default:
   * leave the origin only through the global fetch or one of ours.
   */
  crossOrigin?: boolean;
  /**
   * Headers that may leave the origin, beside those that only describe the message, such as `Accept`. Those of
   * `originHeaders`, and a client's or a call's `headers`, never leave it.
   */
  keepHeaders?: readonly string[];
  /** Headers that may not leave the origin, even if they describe the message or are in `keepHeaders`. */
  sensitiveHeaders?: readonly string[];
  /** Sees each redirect before it is followed. Throw to refuse it: the request fails with that error. */
  onHop?: (hop: Hop) => unknown;
}

export const RULES: Rules<FollowRedirectsOptions> = {
  maxHops: ['a whole number, 0 or more', (value) => Number.isInteger(value) && (value as number) >= 0],
  crossOrigin: 'boolean',
  keepHeaders: listOf('string'),
  sensitiveHeaders: listOf('string'),
  onHop: 'function',
};
