import type { ChildProcess } from 'node:child_process';
import { findHopwiseError, HopwiseError, isHopwiseError } from '@hopwise/core';
import { stringifyExactJson, stringifyPlainJson } from '@hopwise/core/internal';
import { CHILD_PROCESS, closePipesAfterExit, corkForTick, hasExited, LineBuffer } from '@hopwise/core/internal/node';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { type Attempt, AttemptError, connectionLost } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { runAs } from '../call/caller.ts';
import { messageTooLarge } from '../http/body.ts';
import { describeFailure } from '../http/network-failure.ts';
import type { TransportOptions } from '../options.ts';
import type { Settings } from '../settings.ts';
import type { Channel, Inbox } from './channel.ts';

/** The caller's own SDK transport, such as stdio. It cannot tell us whether a message arrived, so any may have. */
export class TransportChannel implements Channel {
  readonly hasSession = false;
  readonly #create: TransportOptions['transport'];
  readonly #inbox: Inbox;
  #transport: Transport | undefined;
  #isPastHandshake = false;
  #pipes: StdioPipes | undefined;

  constructor(create: TransportOptions['transport'], inbox: Inbox) {
    this.#create = create;
    this.#inbox = inbox;
  }

  async open({ call }: Attempt): Promise<void> {
    const transport = await this.#create();
    call.signal.throwIfAborted();
    this.#transport = transport;
    transport.onmessage = (message) => runAs(undefined, () => this.#inbox.receive(message));
    transport.onclose = () => this.#inbox.end(this.#failure(call, this.#pipes?.exitDescription ?? 'it closed'));
    try {
      await transport.start();
    } catch (error) {
      if (isHopwiseError(error)) throw error;
      const cause = describeFailure(error, call);
      throw this.#failure(call, cause.message, cause);
    }
    this.#pipes = StdioPipes.takeOver(transport, this.#inbox, call.settings);
  }

  async send(message: JSONRPCMessage, attempt: Attempt): Promise<void> {
    const { call } = attempt;
    attempt.recordSend();
    try {
      await (this.#pipes ? this.#pipes.write(message, call.signal) : this.#transport?.send(message));
    } catch (error) {
      // Neither of these is a fault of the transport, so it stays in use.
      if (isHopwiseError(error) || !isSerializable(message)) {
        if (findHopwiseError(error)?.mayHaveRun === false || !isSerializable(message)) attempt.recordRejection();
        throw error;
      }
      const cause = describeFailure(error, call);
      const failure = this.#failure(call, cause.message, cause);
      throw this.#isPastHandshake ? new AttemptError(failure.error, 'session-lost') : failure;
    }
  }

  setProtocolVersion(version: string): void {
    this.#isPastHandshake = true;
    this.#transport?.setProtocolVersion?.(version);
  }

  async close(): Promise<void> {
    await this.#transport?.close();
  }

  /** A program that fails before its handshake would only fail again, so that failure is not replayed. */
  #failure(call: Call, how: string, cause?: Error): AttemptError {
    if (this.#isPastHandshake) return connectionLost(call, how, cause);
    const problem = `The server failed before it had answered: ${how}.`;
    return new AttemptError(
      new HopwiseError('UNREACHABLE', problem, { advice: 'Check its command or address.', cause }),
    );
  }
}

function isSerializable(message: JSONRPCMessage): boolean {
  try {
    stringifyExactJson(message);
    return true;
  } catch {
    return false;
  }
}

/**
 * The pipes of the process that a stdio transport has started. The transport still starts and stops that process, but
 * we read the lines. The SDK's parser rounds large integers, drops a message that it cannot read with no sign of which
 * call it was for, and cannot be paused.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#stdio
 */
class StdioPipes {
  readonly #child: ChildProcess;
  readonly #transport: Transport;
  /** Settles when the last write has. */
  #written: Promise<unknown> = Promise.resolve();

  /**
   * A config entry's transport shows its process, and both SDK generations keep theirs in a private field. Any other
   * transport is used through its interface.
   */
  static takeOver(transport: Transport, inbox: Inbox, settings: Settings): StdioPipes | undefined {
    const fields = transport as { [CHILD_PROCESS]?: ChildProcess; _process?: ChildProcess };
    const child = fields[CHILD_PROCESS] ?? fields._process;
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
      // After the exit the pipes are about to be closed, and what is still in them would be lost.
      if (!ready || hasExited(child)) return;
      child.stdout?.pause();
      void ready.then(() => child.stdout?.resume());
    };
    child.stdout?.removeAllListeners('data').on('data', (chunk) => runAs(undefined, () => onData(chunk)));
    closePipesAfterExit(child);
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
    const { stdin } = this.#child;
    if (stdin) corkForTick(stdin);
    try {
      // A subclass may have overridden this, to log or to change what is sent.
      await this.#transport.send(message);
    } catch (error) {
      // It cannot write a `bigint`. After any other failure the message may have left, and must not be written again.
      if (stringifyPlainJson(message) !== undefined) throw error;
      const line = `${stringifyExactJson(message)}\n`;
      await new Promise((resolve) => stdin?.write(line, resolve));
    }
  }
}
