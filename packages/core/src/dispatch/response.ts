import { type BodyReader, discardBody, TAKE_READER } from '../internal/http/body.ts';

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

/** Older versions of Node lack `textStream`. */
const BODY_METHODS = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text', 'textStream'];

/**
 * A `Response` that makes its stream only if someone asks for it. A web stream costs more than all else in a small
 * response, and a connection reads the queue itself.
 */
class DispatchedResponse extends Response {
  readonly #head: ResponseHead;
  /** Until the queue or the stream is first used. */
  #queue: BodyReader | undefined;
  /** The platform's own response around the stream, which does all that concerns the body. */
  #standard: Response | undefined;

  constructor(head: ResponseHead, body: BodyReader | Response | undefined) {
    const { status, statusText, headers } = head;
    super(null, { status: Math.min(status, 599), statusText: LEGAL_STATUS_TEXT.test(statusText) ? statusText : '' });
    // Appending is faster than giving the headers to the constructor.
    for (const [name, values = []] of Object.entries(headers)) {
      try {
        if (typeof values === 'string') this.headers.append(name, values);
        else for (const value of values) this.headers.append(name, value);
      } catch {
        // undici 6 lets a name with a space through, and one such header must not cost the answer.
      }
    }
    this.#head = head;
    if (body && 'read' in body) this.#queue = body;
    else this.#standard = body ?? new Response();
  }

  override get url(): string {
    return this.#head.url;
  }

  /** It can be above 599, which the constructor refuses. */
  override get status(): number {
    return this.#head.status;
  }

  override get body(): Response['body'] {
    return this.#withStream().body;
  }

  override get bodyUsed(): boolean {
    return this.#standard?.bodyUsed ?? !this.#queue;
  }

  override clone(): Response {
    return new DispatchedResponse(this.#head, this.#withStream().clone());
  }

  /** A `Proxy` around this response gets nothing, since it may have another `body`. */
  [TAKE_READER](response: Response): BodyReader | undefined {
    if (!(#queue in response)) return undefined;
    const queue = response.#queue;
    response.#queue = undefined;
    return queue;
  }

  #withStream(): Response {
    if (this.#standard) return this.#standard;
    const queue = this[TAKE_READER](this);
    this.#standard = new Response(streamOf(queue), { headers: this.headers });
    // The connection has the queue, so the body must count as used.
    if (!queue) discardBody(this.#standard);
    return this.#standard;
  }

  static {
    for (const name of BODY_METHODS.filter((each) => each in Response.prototype)) {
      function read(this: DispatchedResponse): unknown {
        const standard = this.#withStream();
        return Reflect.get(standard, name).call(standard);
      }
      Object.defineProperty(DispatchedResponse.prototype, name, { value: read, configurable: true, writable: true });
    }
  }
}

export function createResponse(head: ResponseHead, body: BodyReader | undefined): Response {
  return new DispatchedResponse(head, body);
}

function streamOf(queue: BodyReader | undefined): ReadableStream<Uint8Array> {
  return new ReadableStream({
    type: 'bytes',
    async pull(controller) {
      const { value } = (await queue?.read()) ?? {};
      // The stream takes ownership of a chunk's memory, which the socket shares with other chunks.
      if (value) return controller.enqueue(new Uint8Array(value));
      controller.close();
      // A reader that brought its own buffer learns of the end only through this.
      controller.byobRequest?.respond(0);
    },
    cancel: () => queue?.cancel(),
  });
}

/** The error of a request that got no response. As with the platform's fetch, `cause` is the underlying failure. */
export interface FetchError extends TypeError {
  /** False only if no byte of the request was written, so that it is safe to send again. */
  sent: boolean;
}

export function fetchFailed(cause: unknown, sent: boolean): FetchError {
  return Object.assign(new TypeError('fetch failed', { cause }), { sent });
}
