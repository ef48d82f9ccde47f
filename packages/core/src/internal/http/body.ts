import { setIoTimeout } from '../timeout.ts';

/** Tells whether a request body can be sent again. Streams, web or Node, are spent by the first attempt. */
export function isReplayable(body: RequestInit['body']): boolean {
  return !body || typeof body !== 'object' || !('getReader' in body || Symbol.asyncIterator in body);
}

/** Frees the socket of a response that nobody will read. It does not wait: cancelling a cloned body never settles. */
export function discardBody(response: Response): void {
  response.body?.cancel?.().catch(() => {});
}

/** What is needed of a stream's reader. */
export interface BodyReader {
  read(): Promise<{ done: false; value: Uint8Array } | { done: true; value?: Uint8Array }>;
  cancel(): Promise<void>;
}

/** The method by which a response of our own sender gives up its unread body, with no web stream in between. */
export const TAKE_READER: unique symbol = Symbol('hopwise.takeReader');

/** Takes the body of a response, if it has one. */
export function readerOf(
  response: Response & { [TAKE_READER]?(response: Response): BodyReader | undefined },
): BodyReader | undefined {
  const own = response[TAKE_READER]?.(response);
  if (own) return own;
  const { body } = response;
  // The body of a node-fetch response is a Node stream.
  return (body && !('getReader' in body) ? new Response(body).body : body)?.getReader();
}

/** As much of a body as was read. */
export interface BodyText {
  text: string;
  /** Why the reading ended. */
  end: 'whole' | 'too-long' | 'late' | 'cut';
  /** What the stream failed with, if it was cut. */
  error?: unknown;
}

let utf8: TextDecoder | undefined;

/** Reads a body until it ends, passes `maxBytes`, or has taken `ms`. It never rejects, and frees the socket. */
export async function readBody(response: Response, maxBytes: number, ms: number = Infinity): Promise<BodyText> {
  const reader = readerOf(response);
  const read: BodyText = { text: '', end: 'whole' };
  if (!reader) return read;
  const stop = (end: BodyText['end']): void => {
    read.end = end;
    reader.cancel().catch(() => {});
  };

  const chunks: Uint8Array[] = [];
  let size = 0;
  const cancelTimer = setIoTimeout(() => stop('late'), ms);
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      chunks.push(next.value);
      size += next.value.length;
      if (size > maxBytes) stop('too-long');
    }
  } catch (error) {
    Object.assign(read, { end: 'cut', error });
  }
  cancelTimer();
  read.text = (utf8 ??= new TextDecoder()).decode(chunks.length === 1 ? chunks[0] : concat(chunks, size));
  return read;
}

/** `Buffer.concat`, which the web's APIs lack. A `Blob` takes twice as long. */
function concat(chunks: Uint8Array[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
