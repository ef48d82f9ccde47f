import { backOff, sleep, stringifyExactJson } from '@hopwise/core/internal';
import { discardBody } from '@hopwise/core/internal/http';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { EventSourceMessage } from 'eventsource-parser';
import { type Attempt, AttemptError, connectionLost, SseServerError } from '../call/attempt.ts';
import { EventStream, readText, type StreamPosition } from '../http/body.ts';
import { isEventStream, type Reply, type SendHttp } from '../http/endpoint.ts';
import { classifyHttpFailure, unexpectedReply } from '../http/http-failure.ts';
import type { SessionId } from '../http/request-state.ts';
import type { Protocol } from '../protocol.ts';
import { undoubleHeader } from '../quirks/http.ts';
import type { Channel, Inbox } from './channel.ts';

/** A stream that is read to its end leaves its socket free for the next call, so it gets a moment to end. */
const LINGER_MS = 250;
const MAX_EMPTY_RESUMES = 3;

/**
 * Streamable HTTP: each message is a POST, and each answer comes on that POST's own response.
 * The SDKs' transports share one abort signal among all requests, and do not say which request a cut stream was for.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#streamable-http
 */
export class StreamableHttpChannel implements Channel {
  readonly cancelsByClosingStream: boolean;
  readonly #sendHttp: SendHttp;
  readonly #inbox: Inbox;
  readonly #standalonePosition: StreamPosition = {};
  readonly #postHeaders = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  #versionHeader: Record<string, string> = {};
  #session: SessionId | undefined;

  constructor(sendHttp: SendHttp, inbox: Inbox, protocol: Protocol) {
    this.#sendHttp = sendHttp;
    this.#inbox = inbox;
    this.cancelsByClosingStream = protocol === '2026-07-28';
  }

  get hasSession(): boolean {
    return this.#session !== undefined;
  }

  get sessionId(): string | undefined {
    return this.#session?.id;
  }

  get retryMs(): number | undefined {
    return this.#standalonePosition.retryMs;
  }

  async send(message: JSONRPCMessage, attempt: Attempt, extraHeaders?: Record<string, string>): Promise<void> {
    const headers = extraHeaders ? { ...this.#postHeaders, ...extraHeaders } : this.#postHeaders;
    const body = stringifyExactJson(message);
    const reply = await this.#sendHttp(attempt, { method: 'POST', headers, body, session: this.#session });
    const { response } = reply;

    const id = attempt.method === 'initialize' && response.ok && response.headers.get('mcp-session-id');
    if (id) this.#session = { id: undoubleHeader(id), origin: new URL(reply.url).origin };

    if (!response.ok) {
      const failure = await classifyHttpFailure(reply, attempt, this.hasSession);
      const answer = attempt.errorResponse?.answer;
      if (!answer) throw failure;
      this.#inbox.receiveText(answer, attempt);
    } else if (attempt.requestId === undefined) {
      discardBody(response);
    } else if (reply.type === 'application/json' || !reply.type) {
      const text = await readText(response, attempt.call);
      this.#inbox.receiveText(text, attempt);
      if (attempt.isPending) throw unexpectedReply(reply, attempt, describeNonAnswer(response, text), text);
    } else if (reply.type === 'text/event-stream' && !reply.wasMoved) {
      // A stream that a 301 or 302 led to is the server's standalone one, where no answer will ever come.
      await this.#readStreamedAnswer(reply, attempt);
    } else {
      throw await classifyHttpFailure(reply, attempt);
    }
  }

  async listen(attempt: Attempt, onOpen: () => void): Promise<void> {
    const position = this.#standalonePosition;
    const reply = await this.#get(attempt, position).catch((error: unknown) => {
      // The server may no longer know our last event, and would reject every request that names it.
      if (error instanceof AttemptError && !error.reason) position.lastEventId = undefined;
      throw error;
    });
    onOpen();
    await this.#readEvents(reply, attempt, position);
  }

  setProtocolVersion(version: string): void {
    this.#versionHeader = { 'mcp-protocol-version': version };
    Object.assign(this.#postHeaders, this.#versionHeader);
  }

  async close(attempt: Attempt): Promise<void> {
    if (!this.#session) return;
    const request = { method: 'DELETE', headers: this.#versionHeader, session: this.#session };
    discardBody((await this.#sendHttp(attempt, request)).response);
  }

  /**
   * Reads until the answer, and resumes after a cut for as long as the server numbers its events.
   * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#resumability-and-redelivery
   */
  async #readStreamedAnswer(reply: Reply, attempt: Attempt): Promise<void> {
    const { call } = attempt;
    const position: StreamPosition = {};
    let emptyResumes = 0;
    for (;;) {
      const idBefore = position.lastEventId;
      let cut: AttemptError | undefined;
      try {
        await this.#readEvents(reply, attempt, position);
      } catch (error) {
        if (!(error instanceof AttemptError && error.reason === 'cut')) throw error;
        cut = error;
      }
      if (!attempt.isPending) return;

      // A server that sets `retry` wants to be polled, and the deadline limits that.
      emptyResumes = position.lastEventId === idBefore && !position.retryMs ? emptyResumes + 1 : 0;
      const canResume = position.lastEventId && !this.cancelsByClosingStream && emptyResumes < MAX_EMPTY_RESUMES;
      if (!canResume) throw cut ?? connectionLost(call, 'the response stream ended');

      call.settings.emit({ type: 'resume', method: call.method });
      await sleep(position.retryMs || backOff(50, emptyResumes), call.signal);
      reply = await this.#get(attempt, position).catch((error: unknown) => {
        // Whatever kept the stream from resuming, an idempotent request can start again.
        throw error instanceof AttemptError && !error.reason ? new AttemptError(error.error, 'cut') : error;
      });
    }
  }

  async #get(attempt: Attempt, { lastEventId }: StreamPosition): Promise<Reply> {
    const headers = { accept: 'text/event-stream', ...this.#versionHeader };
    const reply = await this.#sendHttp(attempt, { method: 'GET', headers, lastEventId, session: this.#session });
    if (isEventStream(reply)) return reply;
    throw await classifyHttpFailure(reply, attempt, this.hasSession);
  }

  async #readEvents(reply: Reply, attempt: Attempt, position: StreamPosition): Promise<void> {
    const stream = new EventStream(reply.response, attempt.call, position, (json) =>
      unexpectedReply(reply, attempt, 'JSON that is labelled as an event stream', json),
    );
    attempt.setStream(stream);
    const via = attempt.requestId === undefined ? undefined : attempt;
    let linger: ReturnType<typeof setTimeout> | undefined;

    const onEvent = ({ event = 'message', data }: EventSourceMessage): void => {
      if (event === 'message' && data) {
        this.#inbox.receiveText(data, via);
      } else if (event === 'endpoint' && attempt.method === 'initialize') {
        const { error } = unexpectedReply(reply, attempt, 'the stream of the older HTTP+SSE transport');
        throw new SseServerError(error);
      }
      if (attempt.isAnswered) linger ??= setTimeout(() => stream.cancel(), LINGER_MS);
    };
    // A call's stream is paused only if it adds to the backlog: the handlers may be waiting for its answer.
    const whenReady = (): Promise<void> | undefined =>
      (!via || via.hasAddedToBacklog) && attempt.isPending ? this.#inbox.whenReady() : undefined;
    try {
      await stream.read(onEvent, whenReady);
    } finally {
      clearTimeout(linger);
    }
  }
}

function describeNonAnswer({ status }: Response, text: string): string {
  if (status === 202) return 'HTTP 202 and no answer, as if the request were a notification';
  if (!text.trim()) return `HTTP ${status} and an empty body`;
  if (/^(event|data|id):/.test(text)) return 'an event stream that is not labelled as one';
  return 'JSON that is broken or is not the answer';
}
