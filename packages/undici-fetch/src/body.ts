import { bodyTerminated } from './response.ts';

/** Where the bytes of a response body come from: the socket, or a decoder. */
export interface BodySource {
  pause(): void;
  resume(): void;
  /** Stops the transfer, and closes the socket if the response is not complete. */
  abort(reason: Error): void;
}

/** Where the bytes of a response body go. */
export interface BodySink {
  write(chunk: Uint8Array): void;
  /** Takes the end of the body. With `error`, the body was cut short. */
  end(error?: Error): void;
}

/**
 * How much of a body is read ahead. A body within this size frees its socket even if nobody reads it.
 * Each time undici resumes, it takes up to 64 KiB more from the socket. With less than that here, its buffer would grow.
 */
export const READ_AHEAD_BYTES: number = 128 * 1024;

/** The stream behind `Response.body`. It pauses its source while the reader is behind. */
export class ResponseBody implements BodySink {
  readonly stream: ReadableStream<Uint8Array>;
  readonly #source: BodySource;
  readonly #onDone: () => void;
  /** Undefined once the stream takes no more bytes. */
  #controller: ReadableByteStreamController | undefined;
  #pendingError: Error | undefined;

  /** @param onDone is called when an abort can no longer change anything. */
  constructor(source: BodySource, onDone: () => void) {
    this.#source = source;
    this.#onDone = onDone;
    // A byte stream's high-water mark is 0. So it pulls only for a waiting reader, and `desiredSize` is minus the
    // number of bytes in its queue.
    this.stream = new ReadableStream({
      type: 'bytes',
      start: (controller) => {
        this.#controller = controller;
      },
      pull: () => (this.#pendingError ? this.abort(this.#pendingError) : source.resume()),
      cancel: (reason) => this.abort(reason),
    });
  }

  write(chunk: Uint8Array): void {
    const controller = this.#controller;
    if (!controller || chunk.length === 0) return;
    // The stream takes ownership of the chunk's memory, which the source shares with other chunks.
    controller.enqueue(new Uint8Array(chunk));
    if (queuedBytes(controller) > READ_AHEAD_BYTES) this.#source.pause();
  }

  end(error?: Error): void {
    const controller = this.#controller;
    if (!controller) return;
    if (error) {
      // An error empties the queue, which can hold a whole answer. So the reader gets the queue first.
      this.#pendingError = bodyTerminated(error);
      if (queuedBytes(controller) === 0) this.abort(this.#pendingError);
      return;
    }
    this.#release();
    controller.close();
    // A reader that brought its own buffer learns of the end only through this.
    controller.byobRequest?.respond(0);
  }

  /** Fails the stream with `reason` at once, and stops the source. */
  abort(reason: unknown): void {
    const controller = this.#controller;
    if (!controller) return;
    this.#release();
    controller.error(reason);
    this.#source.abort(new Error('The response body was abandoned'));
  }

  #release(): void {
    this.#controller = undefined;
    this.#onDone();
  }
}

function queuedBytes(controller: ReadableByteStreamController): number {
  return -(controller.desiredSize ?? 0);
}
