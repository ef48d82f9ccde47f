import { HopwiseError } from '@hopwise/core';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { connectionLost } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import type { Settings } from '../settings.ts';
import { describeFailure } from './network-failure.ts';

type Reader = ReadableStreamDefaultReader<Uint8Array> | undefined;

const ERROR_BODY_BYTES = 2 ** 20;
const ERROR_BODY_MS = 2000;
/** The parser keeps some fifty bytes for each line of an event, so many short lines cost far more than their size. */
const MAX_EVENT_LINES = 1_000_000;
const utf8 = new TextDecoder();

/** Where an event stream has got to, and how long its server wants us to wait before we return. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

/** Reads a body whole. @throws `LIMIT_EXCEEDED` as soon as it is too long, and an `AttemptError` if it is cut. */
export function readText(response: Response, call: Call): Promise<string> {
  return collect(response.body?.getReader(), call, call.settings.maxMessageBytes);
}

/** Reads an error's body, or gives nothing: the status says enough if the body is huge, cut or slow to come. */
export async function readErrorText(response: Response, call: Call): Promise<string> {
  const reader = response.body?.getReader();
  const timer = setTimeout(() => void reader?.cancel().catch(() => {}), ERROR_BODY_MS);
  const text = await collect(reader, call, Math.min(ERROR_BODY_BYTES, call.settings.maxMessageBytes)).catch(() => '');
  clearTimeout(timer);
  return text;
}

/** A body of server-sent events. */
export class EventStream {
  readonly #reader: Reader;
  readonly #call: Call;
  readonly #position: StreamPosition;

  constructor(response: Response, call: Call, position: StreamPosition = {}) {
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
    const decoder = new TextDecoder();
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
      const text = decoder.decode(chunk, { stream: true });
      dataLines += text.match(/^data/gm)?.length ?? 0;
      parser.feed(text);
      if (dataLines > MAX_EVENT_LINES) throw tooManyLines(call.settings);
      return whenReady();
    });
  }

  cancel(): void {
    this.#reader?.cancel().catch(() => {});
  }
}

async function collect(reader: Reader, call: Call, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  await readChunks(reader, call, (chunk) => {
    bytes += chunk.length;
    if (bytes > maxBytes) throw messageTooLarge(call.settings);
    chunks.push(chunk);
    return undefined;
  });
  return utf8.decode(Buffer.concat(chunks));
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
    if (error instanceof HopwiseError) throw error;
    const cause = describeFailure(error, call);
    throw connectionLost(call, cause.message, cause);
  }
}

function tooManyLines({ server, url }: Settings): HopwiseError {
  const problem = `${server} sent an event of over ${MAX_EVENT_LINES} lines.`;
  return new HopwiseError('LIMIT_EXCEEDED', problem, { advice: 'Check the server.', url });
}

export function messageTooLarge({ server, url, maxMessageBytes }: Settings): HopwiseError {
  return new HopwiseError('LIMIT_EXCEEDED', `${server} sent a message of over ${maxMessageBytes} bytes.`, {
    advice: 'Ask for less, or raise "maxMessageBytes".',
    option: 'maxMessageBytes',
    url,
  });
}
