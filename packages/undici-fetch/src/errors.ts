/** The error of a request that got no response. As with the platform's fetch, `cause` is the underlying failure. */
export interface FetchError extends TypeError {
  /** False only if no byte of the request was written, so that it is safe to send again. */
  sent: boolean;
}

export function fetchFailed(cause: unknown, sent: boolean): FetchError {
  return Object.assign(new TypeError('fetch failed', { cause }), { sent });
}

/** The error of a response body that was cut short or cannot be decoded, in the words of the platform's fetch. */
export function bodyTerminated(cause: unknown): TypeError {
  return new TypeError('terminated', { cause });
}
