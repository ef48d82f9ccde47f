import { discardBody, sleep } from '@hopwise/core/internal';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { type Attempt, AttemptError, connectionLost } from '../call/attempt.ts';
import { backOff } from '../call/back-off.ts';
import { EventStream, readText, type StreamPosition } from '../http/body.ts';
import type { Endpoint, Reply, SessionId } from '../http/endpoint.ts';
import { classifyHttpFailure, unexpectedReply } from '../http/http-failure.ts';
import { stringifyExactJson } from '../json.ts';
import type { Protocol } from '../options.ts';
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
  readonly #endpoint: Endpoint;
  readonly #inbox: Inbox;
  readonly #standalonePosition: StreamPosition = {};
  readonly #postHeaders = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  #versionHeader: Record<string, string> = {};
  #session: SessionId | undefined;

  constructor(endpoint: Endpoint, inbox: Inbox, protocol: Protocol) {
    this.#endpoint = endpoint;
    this.#inbox = inbox;
    this.cancelsByClosingStream = protocol === '2026-07-28';
  }

  get retryMs(): number | undefined {
    return this.#standalonePosition.retryMs;
  }

  async send(message: JSONRPCMessage, attempt: Attempt, extraHeaders?: Record<string, string>): Promise<void> {
    const headers = extraHeaders ? { ...this.#postHeaders, ...extraHeaders } : this.#postHeaders;
    const session = this.#session;
    const body = stringifyExactJson(message);
    const reply = await this.#endpoint.send(attempt, { method: 'POST', headers, body, session });
    const { response } = reply;

    const id = attempt.method === 'initialize' && response.ok && response.headers.get('mcp-session-id');
    if (id) this.#session = { id, origin: new URL(reply.url).origin };

    if (!response.ok) {
      const { failure, answer } = await classifyHttpFailure(reply, attempt, session !== undefined);
      if (!answer) throw failure;
      this.#inbox.receiveText(answer, attempt);
    } else if (attempt.requestId === undefined) {
      discardBody(response);
    } else if (reply.type === 'application/json') {
      this.#inbox.receiveText(await readText(response, attempt.call), attempt);
      if (attempt.isPending) throw unexpectedReply(reply, 'JSON that is broken or is not the answer');
    } else if (reply.type === 'text/event-stream' && !reply.wasMoved) {
      // A stream that a 301 or 302 led to is the server's standalone one, where no answer will ever come.
      await this.#readStreamedAnswer(reply, attempt);
    } else {
      throw (await classifyHttpFailure(reply, attempt)).failure;
    }
  }

  async listen(attempt: Attempt): Promise<void> {
    const reply = await this.#get(attempt, this.#standalonePosition);
    attempt.call.onStreamOpen?.();
    await this.#readEvents(reply, attempt, this.#standalonePosition);
  }

  setProtocolVersion(version: string): void {
    this.#versionHeader = { 'mcp-protocol-version': version };
    Object.assign(this.#postHeaders, this.#versionHeader);
  }

  async close(attempt: Attempt): Promise<void> {
    if (!this.#session) return;
    const request = { method: 'DELETE', headers: this.#versionHeader, session: this.#session };
    discardBody((await this.#endpoint.send(attempt, request)).response);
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
    const session = this.#session;
    const reply = await this.#endpoint.send(attempt, { method: 'GET', headers, session, lastEventId });
    if (reply.type === 'text/event-stream') return reply;
    throw (await classifyHttpFailure(reply, attempt, session !== undefined)).failure;
  }

  async #readEvents({ response }: Reply, attempt: Attempt, position: StreamPosition): Promise<void> {
    const stream = new EventStream(response, attempt.call, position);
    attempt.setStream(stream);
    const via = attempt.requestId === undefined ? undefined : attempt;
    let linger: ReturnType<typeof setTimeout> | undefined;
    try {
      await stream.read(
        ({ event = 'message', data }) => {
          if (event === 'message' && data) this.#inbox.receiveText(data, via);
          if (attempt.isAnswered) linger ??= setTimeout(() => stream.cancel(), LINGER_MS);
        },
        () => (attempt.isPending ? this.#inbox.whenReady() : undefined),
      );
    } finally {
      clearTimeout(linger);
    }
  }
}
