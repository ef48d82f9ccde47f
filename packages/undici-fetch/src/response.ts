export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** The parts of a response that come before its body. */
export interface ResponseHead {
  url: string;
  status: number;
  statusText: string;
  headers: ResponseHeaders;
}

/** What the `Response` constructor accepts: https://www.rfc-editor.org/rfc/rfc9112#section-4 */
const LEGAL_STATUS_TEXT = /^[\t -~\x80-\xff]*$/;

/** Makes the platform's own `Response`. */
export function createResponse(head: ResponseHead, body: ReadableStream<Uint8Array> | null): Response {
  const { status, statusText, headers } = head;
  const response = new Response(body, {
    status: Math.min(status, 599),
    statusText: LEGAL_STATUS_TEXT.test(statusText) ? statusText : '',
  });
  // Appending is faster than giving the headers to the constructor.
  for (const [name, values = []] of Object.entries(headers)) {
    if (typeof values === 'string') response.headers.append(name, values);
    else for (const value of values) response.headers.append(name, value);
  }
  return withFetchedFields(response, head);
}

/** Sets what only fetch can give a `Response`: its URL, and a status above 599. */
function withFetchedFields(response: Response, head: ResponseHead): Response {
  const clone = (): Response => withFetchedFields(Response.prototype.clone.call(response), head);
  Object.defineProperty(response, 'url', { value: head.url, configurable: true });
  Object.defineProperty(response, 'clone', { value: clone, configurable: true, writable: true });
  if (head.status > 599) Object.defineProperty(response, 'status', { value: head.status, configurable: true });
  return response;
}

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
