import { StringDecoder } from 'node:string_decoder';
import { HopwiseError } from '@hopwise/core';
import { countOf } from '@hopwise/core/internal';
import { type BodyReader, readBody, readerOf } from '@hopwise/core/internal/http';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { AttemptError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { formatSize, type Settings } from '../settings.ts';
import { classifyBodyFailure } from './network-failure.ts';

/** The parser keeps some fifty bytes for each line of an event, so many short lines cost far more than their size. */
const MAX_EVENT_LINES = 1_000_000;
const STARTS_AS_JSON = /^\s*[{[]\s*["{]/;

/** Where an event stream has got to, and how long its server wants us to wait before we return. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

/** Reads a body whole. @throws `LIMIT_EXCEEDED` as soon as it is too long, and an `AttemptError` if it is cut. */
export async function readText(response: Response, call: Call): Promise<string> {
  const { text, end, error } = await readBody(response, call.settings.maxMessageBytes);
  if (end === 'whole') return text;
  throw end === 'cut' ? toBodyFailure(error, call) : messageTooLarge(call.settings);
}

/** A body of server-sent events. */
export class EventStream {
  readonly #reader: BodyReader | undefined;
  readonly #call: Call;
  readonly #position: StreamPosition;
  readonly #notAStream: ((json: string) => Error) | undefined;

  /** @param notAStream Returns the error for a body that turns out to be JSON. */
  constructor(response: Response, call: Call, position: StreamPosition = {}, notAStream?: (json: string) => Error) {
    this.#notAStream = notAStream;
    this.#reader = readerOf(response);
    this.#call = call;
    this.#position = position;
  }

  /**
   * Resolves when it ends or is cancelled. After each chunk, it waits for the promise that `whenReady` may return.
   * @throws `LIMIT_EXCEEDED` for too long an event, and an `AttemptError` if it is cut.
   */
  async read(onEvent: (event: EventSourceMessage) => void, whenReady: () => Promise<void> | undefined): Promise<void> {
    const call = this.#call;
    const { maxMessageBytes } = call.settings;
    // Several times cheaper to make than a streaming `TextDecoder`.
    const decoder = new StringDecoder();
    let isFirstChunk = true;
    let dataLines = 0;
    const parser = createParser({
      maxBufferSize: maxMessageBytes,
      onEvent: (event) => {
        if (event.data.length > maxMessageBytes) throw messageTooLarge(call.settings);
        dataLines = 0;
        if (event.id) this.#position.lastEventId = event.id;
        onEvent(event);
      },
      onRetry: (retryMs) => {
        this.#position.retryMs = Math.min(retryMs, 3_600_000);
      },
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') throw messageTooLarge(call.settings);
      },
    });
    // A plain loop: piping through transform streams, as the SDKs do, costs more than the rest of a small call.
    try {
      for (let next = await this.#reader?.read(); next?.value; next = await this.#reader?.read()) {
        let text = decoder.write(next.value);
        if (isFirstChunk) {
          text = text.replace(/^\uFEFF/, '');
          if (this.#notAStream && STARTS_AS_JSON.test(text)) throw this.#notAStream(text);
        } else {
          dataLines += countOf(text, ['\ndata', '\rdata']) + Number(text.startsWith('data'));
        }
        if (next.value.length > 0) isFirstChunk = false;
        parser.feed(text);
        if (dataLines > MAX_EVENT_LINES) throw tooManyLines(call.settings);
        const ready = whenReady();
        if (ready) await ready;
      }
    } catch (error) {
      this.cancel();
      throw toBodyFailure(error, call);
    }
  }

  cancel(): void {
    this.#reader?.cancel().catch(() => {});
  }
}

function toBodyFailure(error: unknown, call: Call): Error {
  return error instanceof HopwiseError || error instanceof AttemptError ? error : classifyBodyFailure(error, call);
}

function tooManyLines({ server }: Settings): HopwiseError {
  const problem = `${server} sent an event of over ${MAX_EVENT_LINES} lines.`;
  return new HopwiseError('LIMIT_EXCEEDED', problem, { advice: 'Check the server.' });
}

export function messageTooLarge({ server, maxMessageBytes }: Settings): HopwiseError {
  return new HopwiseError('LIMIT_EXCEEDED', `${server} sent a message of over ${formatSize(maxMessageBytes)}.`, {
    advice: 'Ask for less, or raise "maxMessageBytes".',
    option: 'maxMessageBytes',
  });
}
