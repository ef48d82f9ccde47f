import type { BodyReader } from '../internal/http/body.ts';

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

/** More chunks than this are read as one. Each costs a reader far more than its bytes, and a server can send millions. */
const MAX_SEPARATE_CHUNKS = 16;

type Ending = { failure?: { reason: unknown } };
type Read = Awaited<ReturnType<BodyReader['read']>>;

/** The chunks of a response body that have yet to be read. It pauses its source while the reader is behind. */
export class BodyQueue implements BodySink, BodyReader {
  readonly #source: BodySource;
  readonly #onDone: () => void;
  readonly #chunks: Uint8Array[] = [];
  #bytes = 0;
  /** Set once no more chunks will come. */
  #ending: Ending | undefined;
  #wake: (() => void) | undefined;

  /** @param onDone is called when an abort can no longer change anything. */
  constructor(source: BodySource, onDone: () => void) {
    this.#source = source;
    this.#onDone = onDone;
  }

  write(chunk: Uint8Array): void {
    if (this.#ending || chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > READ_AHEAD_BYTES) this.#source.pause();
    this.#wake?.();
  }

  /** What arrived before an error can hold a whole answer, so the reader gets that first. */
  end(error?: Error): void {
    if (this.#ending) return;
    // These are the words of the platform's fetch.
    this.#finish(error ? { failure: { reason: new TypeError('terminated', { cause: error }) } } : {});
  }

  /** Fails the next read with `reason`, and stops the source. */
  abort(reason: unknown): void {
    this.#drop({ failure: { reason } });
  }

  async cancel(): Promise<void> {
    this.#drop({});
  }

  /** One read at a time. */
  async read(): Promise<Read> {
    while (this.#bytes === 0 && !this.#ending) {
      const woken = new Promise<void>((resolve) => (this.#wake = resolve));
      this.#source.resume();
      await woken;
    }
    const value =
      this.#chunks.length > MAX_SEPARATE_CHUNKS ? Buffer.concat(this.#chunks.splice(0)) : this.#chunks.shift();
    this.#bytes -= value?.length ?? 0;
    if (value) return { done: false, value };
    if (this.#ending?.failure) throw this.#ending.failure.reason;
    return { done: true };
  }

  #drop(ending: Ending): void {
    const isArriving = !this.#ending;
    this.#chunks.length = this.#bytes = 0;
    this.#finish(ending);
    if (isArriving) this.#source.abort(new Error('The response body was abandoned'));
  }

  #finish(ending: Ending): void {
    this.#ending = ending;
    this.#onDone();
    this.#wake?.();
  }
}
