import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { type BodySink, type BodySource, READ_AHEAD_BYTES } from './body.ts';

/** Like browsers and the platform's fetch, accept a body whose last block or checksum is missing. */
const ZLIB_OPTIONS = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
const BROTLI_OPTIONS = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH };

/** The content codings, by their names in https://www.rfc-editor.org/rfc/rfc9110#section-8.4.1 */
const DECOMPRESSORS = new Map<string, (() => Transform) | undefined>([
  ['gzip', () => zlib.createGunzip(ZLIB_OPTIONS)],
  ['x-gzip', () => zlib.createGunzip(ZLIB_OPTIONS)],
  ['deflate', () => zlib.createInflate(ZLIB_OPTIONS)],
  ['br', () => zlib.createBrotliDecompress(BROTLI_OPTIONS)],
  // Node has this one from 22.15.
  ['zstd', Reflect.get(zlib, 'createZstdDecompress')],
]);

/** Each coding costs a decompressor's memory. The platform's fetch has the same limit. */
const MAX_CODINGS = 5;

/**
 * Makes the decompressors for a `Content-Encoding` header, in the order in which they apply.
 * It makes none if any coding is unknown: the body then arrives as it was sent.
 */
export function createDecompressors(contentEncoding: string): Transform[] {
  const codings = contentEncoding.toLowerCase().split(',').reverse();
  if (codings.length > MAX_CODINGS) throw new Error(`The response has more than ${MAX_CODINGS} content codings`);
  const factories = codings.map((coding) => DECOMPRESSORS.get(coding.trim()));
  return factories.every((create) => create !== undefined) ? factories.map((create) => create()) : [];
}

/**
 * Undoes one content coding, between a source and a sink. It decodes only as fast as the sink takes the output, so a
 * small body that expands to gigabytes costs no more than the part of it that is read.
 */
export class Decoder implements BodySource, BodySink {
  readonly #source: BodySource;
  readonly #decompressor: Transform;
  #sourceError: Error | undefined;

  constructor(source: BodySource, decompressor: Transform) {
    this.#source = source;
    this.#decompressor = decompressor.on('drain', () => source.resume());
  }

  pipeTo(sink: BodySink): void {
    this.#decompressor
      .on('data', (chunk) => sink.write(chunk))
      .on('end', () => this.#finish(sink, this.#sourceError))
      .on('error', (error) => this.#finish(sink, this.#sourceError ?? error));
  }

  write(chunk: Uint8Array): void {
    if (!this.#decompressor.writable) return;
    const willDrain = !this.#decompressor.write(chunk);
    if (willDrain && this.#decompressor.writableLength > READ_AHEAD_BYTES) this.#source.pause();
  }

  /** What arrived before an error is still decoded, and the error follows it. */
  end(error?: Error): void {
    this.#sourceError = error;
    this.#decompressor.end();
  }

  pause(): void {
    this.#decompressor.pause();
  }

  resume(): void {
    this.#decompressor.resume();
  }

  abort(reason: Error): void {
    this.#decompressor.destroy();
    this.#source.abort(reason);
  }

  /** The source is stopped too: after an error, or bytes past the end of the compressed data, it is still sending. */
  #finish(sink: BodySink, error: Error | undefined): void {
    sink.end(error);
    this.abort(error ?? new Error('The compressed body has ended'));
  }
}
