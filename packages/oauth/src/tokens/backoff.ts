import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';

const FIRST_PAUSE_MS = 1000;
const MAX_PAUSE_MS = 60_000;

/** Slows the getting of tokens for a server that refuses every one of them. */
export class Backoff {
  readonly #url: URL;
  /** How many tokens were got in answer to a 401 since one was last seen to work. */
  #replacements = 0;
  #lastAt = 0;

  constructor(url: URL) {
    this.#url = url;
  }

  /** @throws `TOKEN_REJECTED` if `maxRejections` replacements have not helped, and the pause since the last is not over. */
  check(maxRejections: number): void {
    const elapsedMs = Date.now() - this.#lastAt;
    if (elapsedMs > 2 * MAX_PAUSE_MS) this.reset();
    if (this.#replacements < maxRejections) return;
    const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (this.#replacements - maxRejections), MAX_PAUSE_MS);
    if (elapsedMs < pauseMs) throw tokenRejected(this.#url, pauseMs - elapsedMs);
  }

  noteReplacement(): void {
    this.#replacements++;
    this.#lastAt = Date.now();
  }

  reset(): void {
    this.#replacements = 0;
  }
}

export function tokenRejected(url: URL, retryAfterMs?: number): HopwiseError {
  return new HopwiseError(
    'TOKEN_REJECTED',
    `${displayUrl(url)} refused a token that was just issued. Check that "resource" and "scope" are what it ` +
      'expects, and that this account may use it. Then log in again.',
    retryAfterMs === undefined ? {} : { retryAfterMs },
  );
}
