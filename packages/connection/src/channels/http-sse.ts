import { HopwiseError } from '@hopwise/core';
import { amendError, stringifyExactJson, withTimeout } from '@hopwise/core/internal';
import { discardBody, displayUrl } from '@hopwise/core/internal/http';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { EventSourceMessage } from 'eventsource-parser';
import { type Attempt, AttemptError, connectionLost, SseServerError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { runAs } from '../call/caller.ts';
import { EventStream } from '../http/body.ts';
import { isEventStream, type Reply, type SendHttp } from '../http/endpoint.ts';
import { classifyHttpFailure } from '../http/http-failure.ts';
import type { Channel, Inbox } from './channel.ts';

/** An HTTP+SSE server names its endpoint at once. A stream that stays silent is of some other kind. */
const ENDPOINT_WAIT_MS = 5000;

/**
 * HTTP+SSE: one GET stream carries every answer, and is the session. It is never reopened, since a new one would be a
 * session with no handshake. https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
 */
export class HttpSseChannel implements Channel {
  readonly hasSession = true;
  readonly #sendHttp: SendHttp;
  readonly #inbox: Inbox;
  readonly #headers: Record<string, string> = { 'content-type': 'application/json' };
  /** The stream outlives the call that opens it, so it has a signal of its own. */
  readonly #closed = new AbortController();
  #stream: EventStream | undefined;
  #postUrl: string | undefined;

  constructor(sendHttp: SendHttp, inbox: Inbox) {
    this.#sendHttp = sendHttp;
    this.#inbox = inbox;
  }

  async open(attempt: Attempt): Promise<void> {
    const { call } = attempt;
    const headers = { accept: 'text/event-stream' };
    const reply = await this.#sendHttp(attempt, { method: 'GET', headers, signal: this.#closed.signal });
    if (!isEventStream(reply)) throw await classifyHttpFailure(reply, attempt);

    const stream = new EventStream(reply.response, call);
    this.#stream = stream;
    const endpointEvent = new Promise<string | undefined>((resolve) => {
      runAs(undefined, () => void this.#read(stream, call, resolve));
    });
    const named = await withTimeout({ ms: ENDPOINT_WAIT_MS }, () => endpointEvent).catch(() => undefined);

    // The endpoint's URL holds the session id, so it has to be on the origin that issued it.
    const postUrl = named !== undefined && URL.canParse(named, reply.url) ? new URL(named, reply.url) : undefined;
    if (postUrl?.origin !== new URL(reply.url).origin) {
      const problem = `The event stream of ${call.settings.server} named no endpoint on its own origin.`;
      const advice = 'Check the server and "url".';
      throw new AttemptError(new HopwiseError('PROTOCOL_ERROR', problem, { advice, option: 'url' }));
    }
    this.#postUrl = postUrl.href;
  }

  async send(message: JSONRPCMessage, attempt: Attempt): Promise<void> {
    const body = stringifyExactJson(message);
    const reply = await this.#sendHttp(attempt, { url: this.#postUrl, method: 'POST', headers: this.#headers, body });
    if (reply.response.ok && reply.isOriginal) return discardBody(reply.response);
    const failure = await classifyHttpFailure(reply, attempt, true);
    const answer = attempt.errorResponse?.answer;
    if (answer) return this.#inbox.receiveText(answer, attempt);
    if (attempt.method !== 'initialize') throw failure;
    throw new SseServerError(explainRefusedEndpoint(failure.error, reply, attempt.call), failure.reason);
  }

  setProtocolVersion(version: string): void {
    this.#headers['mcp-protocol-version'] = version;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    // For a `fetch` that ignores the signal, or replaces it.
    this.#stream?.cancel();
  }

  /** Reads the stream to its end. If that comes before it names an endpoint, `onEndpoint` gets `undefined`. */
  async #read(stream: EventStream, call: Call, onEndpoint: (url: string | undefined) => void): Promise<void> {
    let hasEndpoint = false;
    const onEvent = ({ event = 'message', data }: EventSourceMessage): void => {
      hasEndpoint ||= event === 'endpoint';
      if (event === 'endpoint') onEndpoint(data);
      else if (event === 'message') this.#inbox.receiveText(data);
    };
    const failure = await stream.read(onEvent, () => this.#inbox.whenReady()).catch((error: unknown) => error);
    onEndpoint(undefined);
    if (hasEndpoint) this.#inbox.end(failure ?? connectionLost(call, 'its event stream ended'));
  }
}

/** The server does speak HTTP+SSE, so the usual advice on a 404, to check the URL or the session, would mislead. */
function explainRefusedEndpoint(error: Error, { url, response }: Reply, { settings }: Call): Error {
  if (!(error instanceof HopwiseError) || ![404, 405].includes(response.status)) return error;
  const named = `The event stream of ${settings.server} named the endpoint ${displayUrl(url)}`;
  const problem = `${named}, which answered HTTP ${response.status}.`;
  const advice =
    'If a proxy serves it under a path prefix, have the server name its endpoint with that prefix, or have the proxy ' +
    'route that endpoint too. With several replicas, a session must stay with one.';
  return amendError(error, { problem, advice, option: undefined });
}
