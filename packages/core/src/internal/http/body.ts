import { setIoTimeout } from '../timeout.ts';

/** Tells whether a request body can be sent again. Streams, web or Node, are spent by the first attempt. */
export function isReplayable(body: RequestInit['body']): boolean {
  return !body || typeof body !== 'object' || !('getReader' in body || Symbol.asyncIterator in body);
}

/** Frees the socket of a response that nobody will read. It does not wait: cancelling a cloned body never settles. */
export function discardBody(response: Response): void {
  response.body?.cancel?.().catch(() => {});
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
export async function readBody({ body }: Response, maxBytes: number, ms: number = Infinity): Promise<BodyText> {
  // The body of a node-fetch response is a Node stream.
  const reader = (body && !('getReader' in body) ? new Response(body).body : body)?.getReader();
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
  const bytes = chunks.length === 1 ? chunks[0] : await new Blob(chunks as BlobPart[]).arrayBuffer();
  read.text = (utf8 ??= new TextDecoder()).decode(bytes);
  return read;
}
