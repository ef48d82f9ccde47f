import { HopwiseError } from '@hopwise/core';
import { abortable } from '@hopwise/core/internal';
import { McpError, type Result } from '@modelcontextprotocol/sdk/types.js';
import { runOutsideAsyncContext } from '../call/async-context.ts';
import { Attempt, AttemptError } from '../call/attempt.ts';
import { BEST_EFFORT_TIMEOUT_MS, bestEffort, type Call } from '../call/call.ts';
import type { ChannelFactory } from '../channels/channel-factory.ts';
import type { Params, Protocol, ServerInfo } from '../options.ts';
import { MODERN_VERSION, UNSUPPORTED_VERSION } from '../protocol.ts';
import { LegacyRevision } from '../revisions/legacy.ts';
import { ModernRevision } from '../revisions/modern.ts';
import type { Revision } from '../revisions/revision.ts';
import { Rpc } from '../rpc/rpc.ts';
import type { Settings } from '../settings.ts';
import { keepListening } from './listen.ts';
import { traced } from './tracing.ts';

/** The stdio transport takes four seconds to get as far as killing a process that will not stop. */
const TRANSPORT_CLOSE_MS = 5000;

/** What one handshake opens. Once lost, a session is replaced and never revived. */
export class Session {
  /** Set by `open`. */
  info!: ServerInfo;
  readonly #protocol: Protocol;
  readonly #settings: Settings;
  readonly #rpc: Rpc;
  readonly #revision: Revision;
  readonly #onClosed: () => void;
  /** Stops what runs in the background. */
  readonly #stop = new AbortController();
  #isRetired = false;
  #inFlight = 0;
  #closing: Promise<void> | undefined;

  constructor(protocol: Protocol, newChannel: ChannelFactory, settings: Settings, onClosed: () => void) {
    this.#protocol = protocol;
    this.#settings = settings;
    this.#onClosed = onClosed;
    this.#rpc = new Rpc({
      settings,
      newChannel: (inbox) => newChannel(protocol, inbox),
      signal: this.#stop.signal,
      onEnd: () => this.#lose(),
    });
    this.#revision = new (protocol === MODERN_VERSION ? ModernRevision : LegacyRevision)(this.#rpc, settings);
  }

  /** A retired session takes no new calls, and closes after the last one that it has. */
  get isRetired(): boolean {
    return this.#isRetired;
  }

  /** Makes the handshake as `call`. If that fails, the session is closed. */
  async open(call: Call): Promise<void> {
    const { channel } = this.#rpc;
    const method = this.#revision.handshakeMethod;
    try {
      const opening = new Attempt(call, method);
      await this.#rpc.run(opening, () => channel.open?.(opening));
      const attempt = new Attempt(call, method);
      const handshake = await traced({ method }, attempt, () => this.#revision.handshake(attempt));
      channel.setProtocolVersion(handshake.protocolVersion);
      await this.#revision.confirmHandshake?.(call);
      this.info = { ...handshake, protocol: this.#protocol };
      await abortable(this.#listen(), call.signal);
      this.#closeIfDrained();
    } catch (error) {
      void this.close();
      throw error;
    }
  }

  request(attempt: Attempt, params: Params | undefined): Promise<Result> {
    return this.#run(attempt, params, () => this.#revision.request(attempt, params));
  }

  notify(attempt: Attempt, params: Params | undefined): Promise<void> {
    return this.#run(attempt, params, () => this.#revision.notify(attempt, params));
  }

  /** Ends it now, here and on the server. It never rejects. */
  close(): Promise<void> {
    this.#isRetired = true;
    this.#stop.abort();
    const timeoutMs = this.#settings.url ? BEST_EFFORT_TIMEOUT_MS : TRANSPORT_CLOSE_MS;
    const closeChannel = (call: Call): Promise<void> => this.#rpc.channel.close(new Attempt(call));
    this.#closing ??= bestEffort('close', this.#settings, { timeoutMs }, closeChannel).then(this.#onClosed);
    return this.#closing;
  }

  async #run<T>(attempt: Attempt, params: Params | undefined, work: () => Promise<T>): Promise<T> {
    const { server, url } = this.#settings;
    if (this.#isRetired) {
      const details = { advice: 'Check the server.', url };
      const error = new HopwiseError('UNREACHABLE', `${server} drops each session at once.`, details);
      throw new AttemptError(error, 'session-lost');
    }
    const { method, call } = attempt;
    this.#inFlight++;
    try {
      return await traced({ method, params, protocolVersion: this.info.protocolVersion }, attempt, work);
    } catch (thrown) {
      const hasUpgraded = thrown instanceof McpError && thrown.code === UNSUPPORTED_VERSION && !attempt.mayHaveRun;
      const error = hasUpgraded ? new AttemptError(thrown, 'session-lost') : thrown;
      if (error instanceof AttemptError && error.reason === 'session-lost') this.#lose();
      // Here, and not in an abort listener, we are in the caller's async context.
      if (call.signal.aborted) void this.#cancel(attempt);
      throw error;
    } finally {
      this.#inFlight--;
      this.#closeIfDrained();
    }
  }

  /** https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/cancellation */
  async #cancel({ requestId, mayHaveRun, isAnswered, call }: Attempt): Promise<void> {
    if (requestId === undefined || !mayHaveRun || isAnswered) return;
    if (this.#closing || this.#rpc.channel.cancelsByClosingStream) return;
    const init = { headers: call.headers, signal: this.#stop.signal };
    await bestEffort('notifications/cancelled', this.#settings, init, (cancellation) =>
      this.#revision.notify(new Attempt(cancellation), { requestId }),
    );
  }

  async #listen(): Promise<void> {
    const openStream = this.#revision.streamOpener();
    if (!openStream) return;
    await runOutsideAsyncContext(() =>
      keepListening(this.#rpc.channel, openStream, this.#settings, this.#stop.signal, () => this.#lose()),
    );
  }

  #lose(): void {
    if (this.#isRetired) return;
    this.#isRetired = true;
    if (this.info) this.#settings.emit({ type: 'session-lost' });
    this.#closeIfDrained();
  }

  #closeIfDrained(): void {
    if (this.#isRetired && this.info && this.#inFlight === 0) runOutsideAsyncContext(() => void this.close());
  }
}
