// The part of the shared kit that needs Node. Not public API: it may change in any release.
import type { ChildProcess } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import type { Writable } from 'node:stream';
import { HopwiseError, unlessThrown } from '../errors.ts';
import { invalidConfig } from './options.ts';
import { setIoTimeout } from './timeout.ts';

/** Reads a text file, without its byte order mark. @throws `CONFIG_INVALID` if it cannot be read, or is not UTF-8. */
export async function readTextFile(path: string): Promise<string> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const problem = `Cannot read ${path} (${cause.code}).`;
    throw new HopwiseError('CONFIG_INVALID', problem, { advice: 'Check the path.', cause });
  });
  const text = decodeStrictly(bytes);
  if (text !== undefined) return text;
  throw invalidConfig(`${path} is not UTF-8 text.`, 'Save it again with the encoding UTF-8.');
}

/** Returns the text of `bytes` without its byte order mark, or `undefined` if they are not in that encoding. */
export function decodeStrictly(bytes: Uint8Array, encoding = 'utf-8'): string | undefined {
  return unlessThrown(() => new TextDecoder(encoding, { fatal: true }).decode(bytes));
}

/** Returns a SHA-256 hash in hex. Text is hashed as UTF-8. */
export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** No shell expands the `~` of a path that comes from a config file. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

/** Has what is written in this tick go out together, since the system call is most of what a small message costs. */
export function corkForTick(stream: Writable): void {
  stream.cork();
  process.nextTick(() => stream.uncork());
}

/** Where a started transport of ours keeps its process, so that a connection can read the lines itself. */
export const CHILD_PROCESS: unique symbol = Symbol.for('hopwise.childProcess');

/** How long to go on reading what a process wrote before it exited. */
const LAST_OUTPUT_MS = 100;

export function hasExited({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode !== null || signalCode !== null;
}

/**
 * Has "close" follow "exit". A descendant that holds the pipes would hold back that event, and keep us alive.
 * @param delayMs Is asked at the exit, and may give the descendants longer.
 */
export function closePipesAfterExit(child: ChildProcess, delayMs?: () => number | undefined): void {
  const closePipes = (): void => child.stdio.forEach((pipe) => pipe?.destroy());
  child.once('exit', () => {
    child.stdout?.resume();
    child.once('close', setIoTimeout(closePipes, delayMs?.() ?? LAST_OUTPUT_MS));
  });
}

const NEWLINE = 0x0a;
/** How much is kept of each end of a line that is too long. */
const END_BYTES = 1000;

export interface Line {
  /** If the line is too long, only its start and its end, where a JSON-RPC message has its `id`. */
  text: string;
  isTooLong: boolean;
}

/** Splits a stream of bytes into lines, in linear time, and holds no more than `maxBytes` of one. */
export class LineBuffer {
  readonly #maxBytes: number;
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Whether the unfinished line is already over the limit. */
  get isTooLong(): boolean {
    return this.#bytes > this.#maxBytes;
  }

  /** Returns the lines that `chunk` completes. */
  push(chunk: Buffer): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.#add(chunk.subarray(start, end));
      lines.push(this.endLine());
      start = end + 1;
    }
    this.#add(chunk.subarray(start));
    return lines;
  }

  /** Returns what has come since the last newline, and starts a new line. */
  endLine(): Line {
    const line = { text: Buffer.concat(this.#parts).toString(), isTooLong: this.isTooLong };
    this.#parts = [];
    this.#bytes = 0;
    return line;
  }

  #add(part: Buffer): void {
    this.#parts.push(part);
    this.#bytes += part.length;
    if (!this.isTooLong) return;
    const kept = Buffer.concat(this.#parts);
    this.#parts = [kept.subarray(0, END_BYTES), kept.subarray(-END_BYTES)];
  }
}

/** Signals a process, or with a negative id its group, and tells whether any was there. Signal 0 only checks that. */
export function trySignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  return unlessThrown(() => process.kill(pid, signal)) ?? false;
}
