import { StringDecoder } from 'node:string_decoder';
import { HopwiseError } from '@hopwise/core';
import { readBody } from '@hopwise/core/internal/http';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { AttemptError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { formatSize, type Settings } from '../settings.ts';
import { classifyBodyFailure } from './network-failure.ts';

type Reader = ReadableStreamDefaultReader<Uint8Array> | undefined;

/** The parser keeps some fifty bytes for each line of an event, so many short lines cost far more than their size. */
const MAX_EVENT_LINES = 1_000_000;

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
  readonly #reader: Reader;
  readonly #call: Call;
  readonly #position: StreamPosition;
  readonly #notAStream: ((json: string) => Error) | undefined;

  /** @param notAStream Gives the error for a body that turns out to be JSON. */
  constructor(response: Response, call: Call, position: StreamPosition = {}, notAStream?: (json: string) => Error) {
    this.#notAStream = notAStream;
    this.#reader = response.body?.getReader();
    this.#call = call;
    this.#position = position;
  }

  /**
   * Resolves when it ends or is cancelled. After each chunk, it waits for the promise that `whenReady` may give.
   * @throws `LIMIT_EXCEEDED` for too long an event, and an `AttemptError` if it is cut.
   */
  read(onEvent: (event: EventSourceMessage) => void, whenReady: () => Promise<void> | undefined): Promise<void> {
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
    return readChunks(this.#reader, call, (chunk) => {
      const text = isFirstChunk ? decoder.write(chunk).replace(/^\uFEFF/, '') : decoder.write(chunk);
      if (isFirstChunk && this.#notAStream && /^\s*[{[]\s*["{]/.test(text)) throw this.#notAStream(text);
      if (!isFirstChunk) dataLines += text.match(/^data/gm)?.length ?? 0;
      if (chunk.length > 0) isFirstChunk = false;
      parser.feed(text);
      if (dataLines > MAX_EVENT_LINES) throw tooManyLines(call.settings);
      return whenReady();
    });
  }

  cancel(): void {
    this.#reader?.cancel().catch(() => {});
  }
}

/** A plain loop: piping through transform streams, as the SDKs do, costs more than the rest of a small call. */
async function readChunks(
  reader: Reader,
  call: Call,
  onChunk: (chunk: Uint8Array) => Promise<void> | undefined,
): Promise<void> {
  if (!reader) return;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const ready = onChunk(next.value);
      if (ready) await ready;
    }
  } catch (error) {
    reader.cancel().catch(() => {});
    throw toBodyFailure(error, call);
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
