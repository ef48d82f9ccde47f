import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { stringifyExactJson } from '@hopwise/core/internal';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { runOutsideAsyncContext } from '../call/async-context.ts';
import { type Attempt, AttemptError, connectionLost } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { describeFailure } from '../http/network-failure.ts';
import type { TransportOptions } from '../options.ts';
import type { Channel, Inbox } from './channel.ts';
import { StdioPipes } from './stdio-pipes.ts';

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
    transport.onmessage = (message) => runOutsideAsyncContext(() => this.#inbox.receive(message));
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
    const { call, traceContext } = attempt;
    if (traceContext && 'method' in message) {
      message = { ...message, params: { ...message.params, _meta: { ...traceContext, ...message.params?._meta } } };
    }
    attempt.recordSend();
    try {
      await (this.#pipes ? this.#pipes.write(message, call.signal) : this.#transport?.send(message));
    } catch (error) {
      // Neither of these is a fault of the transport, so it stays in use.
      if (isHopwiseError(error) || !isSerializable(message)) {
        attempt.recordNotExecuted();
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
