import type { ChildProcess } from 'node:child_process';
import { findHopwiseError, HopwiseError, isHopwiseError } from '@hopwise/core';
import { stringifyExactJson, stringifyPlainJson, takingTurns, unlessThrown } from '@hopwise/core/internal';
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
  #child: ChildProcess | undefined;
  /** Writes take turns, so that a call that is aborted while the pipe is full is never written. */
  readonly #inTurn = takingTurns();

  constructor(create: TransportOptions['transport'], inbox: Inbox) {
    this.#create = create;
    this.#inbox = inbox;
  }

  async open({ call }: Attempt): Promise<void> {
    const transport = await this.#create();
    call.signal.throwIfAborted();
    this.#transport = transport;
    transport.onmessage = (message) => runAs(undefined, () => this.#inbox.receive(message));
    transport.onclose = () =>
      this.#inbox.end(this.#failure(call, this.#child ? describeExit(this.#child) : 'it closed'));
    try {
      await transport.start();
    } catch (error) {
      if (isHopwiseError(error)) throw error;
      const cause = describeFailure(error, call);
      throw this.#failure(call, cause.message, cause);
    }
    this.#child = processOf(transport);
    if (!this.#child) return;
    readLines(this.#child, this.#inbox, call.settings);
    if (!(CHILD_PROCESS in transport)) closePipesAfterExit(this.#child);
  }

  async send(message: JSONRPCMessage, attempt: Attempt): Promise<void> {
    const { call } = attempt;
    attempt.recordSend();
    try {
      await (this.#child ? this.#inTurn(() => this.#write(message, call.signal)) : this.#transport?.send(message));
    } catch (error) {
      const wasNotSent = findHopwiseError(error)?.mayHaveRun === false || !isSerializable(message);
      if (wasNotSent) attempt.recordRejection();
      // Neither of these is a fault of the transport, so it stays in use.
      if (wasNotSent || isHopwiseError(error)) throw error;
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

  async #write(message: JSONRPCMessage, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const stdin = this.#child?.stdin;
    if (stdin) corkForTick(stdin);
    try {
      // A subclass may have overridden this, to log or to change what is sent.
      await this.#transport?.send(message);
    } catch (error) {
      // It cannot write a `bigint`. After any other failure the message may have left, and must not be written again.
      if (stringifyPlainJson(message) !== undefined) throw error;
      const line = `${stringifyExactJson(message)}\n`;
      await new Promise((resolve) => stdin?.write(line, resolve));
    }
  }

  /** A program that fails before its handshake would only fail again, so that failure is not replayed. */
  #failure(call: Call, how: string, cause?: Error): AttemptError {
    if (this.#isPastHandshake) return connectionLost(call, how, cause);
    const problem = `The server failed before it had answered: ${how}.`;
    const advice = 'Check its command or address.';
    return new AttemptError(new HopwiseError('UNREACHABLE', problem, { advice, cause }));
  }
}

function isSerializable(message: JSONRPCMessage): boolean {
  return unlessThrown(() => stringifyExactJson(message)) !== undefined;
}

/**
 * Returns the process that a stdio transport has started. A config entry's transport shows it, and both SDK generations
 * keep theirs in a private field. Any other transport is used through its interface.
 */
function processOf(transport: Transport): ChildProcess | undefined {
  const fields = transport as { [CHILD_PROCESS]?: ChildProcess; _process?: ChildProcess };
  const child = fields[CHILD_PROCESS] ?? fields._process;
  return child?.stdin && child.stdout ? child : undefined;
}

/**
 * The transport still starts and stops the process, but we read its lines. The SDK's parser rounds large integers,
 * drops a message that it cannot read with no sign of which call it was for, and cannot be paused.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#stdio
 */
function readLines(child: ChildProcess, inbox: Inbox, settings: Settings): void {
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
}

function describeExit({ exitCode, signalCode }: ChildProcess): string {
  return signalCode ? `it was ended by ${signalCode}` : `it exited with code ${exitCode}`;
}
