import { onAbort } from '@hopwise/core/internal';
import type { Dispatcher } from 'undici';
import { type BodySink, type BodySource, ResponseBody } from './body.ts';
import { createDecompressors, Decoder } from './decoder.ts';
import type { OutgoingRequest } from './request.ts';
import { createResponse, fetchFailed, type ResponseHeaders } from './response.ts';

type Controller = Dispatcher.DispatchController;

/** https://fetch.spec.whatwg.org/#null-body-status */
const NULL_BODY_STATUSES = [204, 205, 304];

/** What undici makes of a proxy's 407 to a plain http request. */
const PROXY_REFUSAL = 'Proxy Authentication Required (407)';

export interface HandlerOptions {
  request: OutgoingRequest;
  signal: AbortSignal | null | undefined;
  /** Whether a redirect led here. If so, the caller's request has been sent, whatever happens to this one. */
  isRedirected: boolean;
  resolve: (response: Response) => void;
  reject: (error: unknown) => void;
}

/** Takes undici's events for one request, and settles the promise that fetch returned. */
export class FetchHandler implements Dispatcher.DispatchHandler {
  readonly #options: HandlerOptions;
  readonly #stopListening: () => void;
  /** Set once there is a connection, just before the request is written. */
  #controller: Controller | undefined;
  #body: ResponseBody | undefined;
  /** The body, or the first decoder in front of it. */
  #sink: BodySink | undefined;

  constructor(options: HandlerOptions) {
    this.#options = options;
    this.#stopListening = options.signal ? onAbort(options.signal, (reason) => this.#abort(reason)) : () => {};
  }

  onRequestStart(controller: Controller): void {
    this.#controller = controller;
    // undici offers no way to abort a request that is still waiting for its connection.
    if (this.#options.signal?.aborted) controller.abort(new Error('The request was aborted'));
  }

  onResponseStart(controller: Controller, status: number, headers: ResponseHeaders, statusText = ''): void {
    if (status < 200) return;
    const { request, resolve } = this.#options;
    const hasBody = request.options.method !== 'HEAD' && !NULL_BODY_STATUSES.includes(status);
    const stream = hasBody ? this.#openBody(controller, headers['content-encoding']) : null;
    resolve(createResponse({ url: request.url, status, statusText, headers }, stream));
  }

  onResponseData(controller: Controller, chunk: Uint8Array): void {
    if (this.#sink) this.#sink.write(chunk);
    else controller.abort(new Error('The response has a body that its status forbids'));
  }

  onResponseEnd(): void {
    this.#end();
  }

  onResponseError(_controller: Controller | undefined, error: Error): void {
    const { reject, isRedirected } = this.#options;
    const mayHaveArrived = this.#controller !== undefined && error.message !== PROXY_REFUSAL;
    reject(fetchFailed(error, isRedirected || mayHaveArrived));
    this.#end(error);
  }

  #end(error?: Error): void {
    if (this.#sink) this.#sink.end(error);
    else this.#stopListening();
  }

  /** Joins the socket, through a decoder for each content coding, to a new stream. */
  #openBody(socket: BodySource, contentEncoding: ResponseHeaders[string]): ReadableStream<Uint8Array> {
    const decoders: Decoder[] = [];
    for (const decompressor of contentEncoding ? createDecompressors(String(contentEncoding)) : []) {
      decoders.push(new Decoder(decoders.at(-1) ?? socket, decompressor));
    }
    const body = new ResponseBody(decoders.at(-1) ?? socket, this.#stopListening);
    for (const [index, decoder] of decoders.entries()) decoder.pipeTo(decoders[index + 1] ?? body);
    this.#body = body;
    this.#sink = decoders[0] ?? body;
    return body.stream;
  }

  #abort(reason: unknown): void {
    this.#options.reject(reason);
    if (this.#body) this.#body.abort(reason);
    else this.#controller?.abort(new Error('The request was aborted'));
  }
}
