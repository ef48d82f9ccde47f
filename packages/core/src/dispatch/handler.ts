import { onAbort } from '../internal/abort.ts';
import { BodyQueue, type BodySink, type BodySource } from './body.ts';
import { createDecompressors, Decoder } from './decoder.ts';
import type { OutgoingRequest } from './request.ts';
import { createResponse, fetchFailed, type ResponseHeaders } from './response.ts';

/** https://fetch.spec.whatwg.org/#null-body-status */
const NULL_BODY_STATUSES = [204, 205, 304];

/** What undici makes of a proxy's 407 to a plain http request. */
const PROXY_REFUSAL = 'Proxy Authentication Required (407)';

export interface HandlerOptions {
  request: OutgoingRequest;
  signal: AbortSignal | null | undefined;
  isRedirected: boolean;
  resolve: (response: Response) => void;
  reject: (error: unknown) => void;
}

/** Takes undici's events for one request, and settles the promise that fetch returned. */
export class FetchHandler {
  readonly #options: HandlerOptions;
  readonly #stopListening: () => void;
  /** Set once there is a connection, just before the request is written. */
  #controller: BodySource | undefined;
  #body: BodyQueue | undefined;
  /** The body, or the first decoder in front of it. */
  #sink: BodySink | undefined;
  /** How much is still to come of a body whose length is stated. */
  #bytesLeft = Number.NaN;
  #isPaused = false;
  #resume: (() => void) | undefined;

  constructor(options: HandlerOptions) {
    this.#options = options;
    this.#stopListening = options.signal ? onAbort(options.signal, (reason) => this.#abort(reason)) : () => {};
  }

  onRequestStart(controller: BodySource): void {
    // A dispatcher that retries starts again here, and the request may have run. Only a GET with no response yet may.
    const mayStart = !this.#controller || (this.#options.request.options.method === 'GET' && !this.#sink);
    if (!mayStart) return controller.abort(new Error('The dispatcher tried to send the request again'));
    this.#controller = controller;
    // undici offers no way to abort a request that is still waiting for its connection.
    if (this.#options.signal?.aborted) controller.abort(new Error('The request was aborted'));
  }

  onResponseStart(controller: BodySource, status: number, headers: ResponseHeaders, statusText = ''): void {
    if (status < 200) return;
    const { request, resolve } = this.#options;
    const hasBody = request.options.method !== 'HEAD' && !NULL_BODY_STATUSES.includes(status);
    this.#bytesLeft = Number(headers['content-length']);
    const body = hasBody ? this.#openBody(this.#socketOf(controller), headers['content-encoding']) : undefined;
    resolve(createResponse({ url: request.url, status, statusText, headers }, body));
  }

  onResponseData(controller: BodySource, chunk: Uint8Array): void {
    this.#bytesLeft -= chunk.length;
    if (this.#sink) this.#sink.write(chunk);
    else controller.abort(new Error('The response has a body that its status forbids'));
  }

  onResponseEnd(): void {
    this.#end();
  }

  onResponseError(_controller: BodySource | undefined, error: Error): void {
    const { request, reject, isRedirected } = this.#options;
    // The retry handler of undici 6 reports a start before it has a connection.
    const hasStarted = this.#controller !== undefined && !request.isUnread;
    const mayHaveArrived = hasStarted && error.message !== PROXY_REFUSAL;
    reject(fetchFailed(error, isRedirected || mayHaveArrived));
    this.#end(error);
  }

  // The same five events as undici 6 has them, which Node 20 and 22 hold. Later versions prefer the methods above.

  onConnect(abort: (reason: Error) => void): void {
    const pause = (): void => void (this.#isPaused = true);
    const resume = (): void => {
      if (!this.#isPaused) return;
      this.#isPaused = false;
      this.#resume?.();
    };
    this.onRequestStart({ abort, pause, resume });
  }

  onHeaders(status: number, raw: Buffer[], resume: () => void, statusText: string): boolean {
    const headers: Record<string, string[]> = Object.create(null);
    for (let at = 0; at < raw.length; at += 2) {
      (headers[raw[at]!.toString('latin1').toLowerCase()] ??= []).push(raw[at + 1]!.toString('latin1'));
    }
    this.#resume = resume;
    this.onResponseStart(this.#controller!, status, headers, statusText);
    return true;
  }

  onData(chunk: Uint8Array): boolean {
    this.onResponseData(this.#controller!, chunk);
    return !this.#isPaused;
  }

  onComplete(): void {
    this.#end();
  }

  onError(error: Error): void {
    this.onResponseError(undefined, error);
  }

  #end(error?: Error): void {
    if (this.#sink) this.#sink.end(error);
    else this.#stopListening();
  }

  /** Paused at the last byte, undici would not see the body end, and would fail it when the server closes the socket. */
  #socketOf(controller: BodySource): BodySource {
    return {
      pause: () => {
        if (this.#bytesLeft !== 0) controller.pause();
      },
      resume: () => controller.resume(),
      abort: (reason) => controller.abort(reason),
    };
  }

  /** Joins the socket, through a decoder for each content coding, to a new queue. */
  #openBody(socket: BodySource, contentEncoding: ResponseHeaders[string]): BodyQueue {
    const decoders: Decoder[] = [];
    for (const decompressor of contentEncoding ? createDecompressors(String(contentEncoding)) : []) {
      decoders.push(new Decoder(decoders.at(-1) ?? socket, decompressor));
    }
    const body = new BodyQueue(decoders.at(-1) ?? socket, this.#stopListening);
    for (const [index, decoder] of decoders.entries()) decoder.pipeTo(decoders[index + 1] ?? body);
    this.#body = body;
    this.#sink = decoders[0] ?? body;
    return body;
  }

  #abort(reason: unknown): void {
    this.#options.reject(reason);
    if (this.#body) this.#body.abort(reason);
    else this.#controller?.abort(new Error('The request was aborted'));
  }
}
