import type { ChildProcess } from 'node:child_process';
import { stringifyExactJson, stringifyPlainJson } from '@hopwise/core/internal';
import { LineBuffer } from '@hopwise/core/internal/node';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { runOutsideAsyncContext } from '../call/async-context.ts';
import { messageTooLarge } from '../http/body.ts';
import type { Settings } from '../settings.ts';
import type { Inbox } from './channel.ts';

/**
 * The pipes of the process that an SDK's `StdioClientTransport` has started. The transport still starts and stops that
 * process, but we read and write the lines. Its own parser rounds large integers, drops a message that it cannot read
 * with no sign of which call it was for, and cannot be paused.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#stdio
 */
export class StdioPipes {
  readonly #child: ChildProcess;
  readonly #transport: Transport;
  /** Settles when the last write has. */
  #written: Promise<unknown> = Promise.resolve();

  /**
   * Both SDK generations keep the process in a private field. Without it, a transport is used through its interface.
   */
  static takeOver(transport: Transport, inbox: Inbox, settings: Settings): StdioPipes | undefined {
    const child = (transport as { _process?: ChildProcess })._process;
    return child?.stdin && child.stdout ? new StdioPipes(child, transport, inbox, settings) : undefined;
  }

  private constructor(child: ChildProcess, transport: Transport, inbox: Inbox, settings: Settings) {
    this.#child = child;
    this.#transport = transport;
    const lines = new LineBuffer(settings.maxMessageBytes);
    const onData = (chunk: Buffer): void => {
      for (const { text, isTooLong } of lines.push(chunk)) {
        if (isTooLong) inbox.end(messageTooLarge(settings));
        else inbox.receiveText(text);
      }
      // The line may never end.
      if (lines.isTooLong) inbox.end(messageTooLarge(settings));
      const ready = inbox.whenReady();
      if (!ready) return;
      child.stdout?.pause();
      void ready.then(() => child.stdout?.resume());
    };
    child.stdout?.removeAllListeners('data').on('data', (chunk) => runOutsideAsyncContext(() => onData(chunk)));
  }

  /** How the process ended, such as "it exited with code 1". */
  get exitDescription(): string {
    const { exitCode, signalCode } = this.#child;
    return signalCode ? `it was ended by ${signalCode}` : `it exited with code ${exitCode}`;
  }

  /** Writes take turns, so that a call that is aborted while the pipe is full is never written. */
  write(message: JSONRPCMessage, signal: AbortSignal): Promise<void> {
    const write = this.#written.then(() => (signal.aborted ? undefined : this.#writeNow(message)));
    this.#written = write.catch(() => {});
    return write;
  }

  async #writeNow(message: JSONRPCMessage): Promise<void> {
    try {
      // A subclass may have overridden this, to log or to change what is sent.
      await this.#transport.send(message);
    } catch (error) {
      // It cannot write a `bigint`. After any other failure the message may have left, and must not be written again.
      if (stringifyPlainJson(message) !== undefined) throw error;
      const line = `${stringifyExactJson(message)}\n`;
      await new Promise((resolve) => this.#child.stdin?.write(line, resolve));
    }
  }
}
