import { HopwiseError } from '@hopwise/core';
import { abortable, backOff, retry } from '@hopwise/core/internal';
import type { Notification, Result } from '@modelcontextprotocol/sdk/types.js';
import { Attempt, AttemptError, unwrapError } from '../call/attempt.ts';
import { BEST_EFFORT_TIMEOUT_MS, bestEffort, type Call } from '../call/call.ts';
import { currentCaller, runAs } from '../call/caller.ts';
import type { ServerInfo } from '../options.ts';
import { type Era, MODERN_VERSION, type Params, type Protocol } from '../protocol.ts';
import { LegacyRevision } from '../revisions/legacy.ts';
import { ModernRevision } from '../revisions/modern.ts';
import type { Revision } from '../revisions/revision.ts';
import { Rpc } from '../rpc/rpc.ts';
import type { Settings } from '../settings.ts';
import { findLossSign, type LossSign, provesNotExecuted } from './lost-session.ts';
import type { Remote } from './remote.ts';
import { traced } from './tracing.ts';

/** The stdio transport takes four seconds to get as far as killing a process that will not stop. */
const TRANSPORT_CLOSE_MS = 5000;
const PROBE_TIMEOUT_MS = 5000;

interface SessionInit {
  protocol: Protocol;
  settings: Settings;
  newChannel: Remote['newChannel'];
  onNotification: (notification: Notification) => unknown;
  onLost: () => void;
  onClosed: () => void;
}

/** What one handshake opens. Once lost, a session is replaced and never revived. */
export class Session {
  /** Set by `open`. */
  info!: ServerInfo;
  readonly revision: Revision;
  readonly #init: SessionInit;
  readonly #rpc: Rpc;
  /** Stops what runs in the background. */
  readonly #stop = new AbortController();
  #isRetired = false;
  /** How the server rejected the request that confirmed the loss. */
  #confirmedLoss: LossSign | undefined;
  #probing: Promise<LossSign | undefined> | undefined;
  #inFlight = 0;
  #closing: Promise<void> | undefined;

  constructor(init: SessionInit) {
    const { protocol, settings, newChannel, onNotification } = init;
    const { signal } = this.#stop;
    this.#init = init;
    this.#rpc = new Rpc({
      settings,
      signal,
      newChannel: (inbox) => newChannel(protocol, inbox),
      onNotification,
      onEnd: () => this.#lose(),
    });
    this.revision = new (protocol === MODERN_VERSION ? ModernRevision : LegacyRevision)({
      rpc: this.#rpc,
      settings,
      signal,
      explainFailure: (attempt, error) => this.#explainFailure(attempt, error),
    });
  }

  /** A retired session takes no new calls, and closes after the last one that it has. */
  get isRetired(): boolean {
    return this.#isRetired;
  }

  /** Aborts when it is closed. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Whether a legacy server keeps nothing between requests. Such a server cannot ask a question or notify. */
  get isStateless(): boolean {
    return this.#init.protocol === 'streamable-http' && !this.#rpc.channel.sessionId;
  }

  /**
   * Makes the handshake as `call`. If that fails, the session is closed.
   * @param onAnswered Told when the server has answered, so that other work can overlap the handshake's last step.
   */
  async open(call: Call, onAnswered?: (session: Session) => void): Promise<void> {
    const { channel } = this.#rpc;
    const method = this.revision.handshakeMethod;
    try {
      const opening = new Attempt(call, method);
      await this.#rpc.run(opening, () => channel.open?.(opening));
      const attempt = new Attempt(call, method);
      const handshake = await traced(attempt, {}, () => this.revision.handshake(attempt));
      channel.setProtocolVersion(handshake.protocolVersion);
      onAnswered?.(this);
      await this.revision.confirmHandshake?.(call);
      this.info = { ...handshake, protocol: this.#init.protocol };
      this.#closeIfDrained();
    } catch (error) {
      void this.close();
      throw error;
    }
  }

  request(attempt: Attempt, params: Params | undefined): Promise<Result> {
    return this.#run(attempt, params, () => this.revision.request(attempt, params));
  }

  notify(attempt: Attempt, params: Params | undefined): Promise<void> {
    return this.#run(attempt, params, () => this.revision.notify(attempt, params));
  }

  /** @throws an `AttemptError` that has the request replayed on the next session, if this one is retired. */
  requireLive(): void {
    if (!this.#isRetired) return;
    const problem = `${this.#init.settings.server} drops each session at once.`;
    throw new AttemptError(new HopwiseError('UNREACHABLE', problem, { advice: 'Check the server.' }), 'session-lost');
  }

  /** A task or a question can go on only in the era in which it began. @throws `CONFIG_INVALID` */
  requireEra(era: Era): void {
    if (this.revision.era === era) return;
    const { server, url } = this.#init.settings;
    const legacyProtocol = url ? 'streamable-http' : 'transport';
    const needed = era === 'modern' ? MODERN_VERSION : legacyProtocol;
    const problem = `This call began in another revision than ${this.info.protocolVersion}, which ${server} now speaks to us.`;
    throw new HopwiseError('CONFIG_INVALID', problem, { advice: `Set "protocol" to "${needed}".`, option: 'protocol' });
  }

  retire(): void {
    this.#isRetired = true;
    this.#closeIfDrained();
  }

  /** Ends it now, here and on the server. It never rejects. */
  close(): Promise<void> {
    const { settings, onClosed } = this.#init;
    this.#isRetired = true;
    this.#stop.abort();
    const timeoutMs = settings.url ? BEST_EFFORT_TIMEOUT_MS : TRANSPORT_CLOSE_MS;
    const closeChannel = (call: Call): Promise<void> => this.#rpc.channel.close(new Attempt(call));
    this.#closing ??= runAs(settings.owner ?? currentCaller(), (headers) =>
      bestEffort('close', settings, { timeoutMs, headers }, closeChannel).then(onClosed),
    );
    return this.#closing;
  }

  async #run<T>(attempt: Attempt, params: Params | undefined, work: () => Promise<T>): Promise<T> {
    this.requireLive();
    this.#inFlight++;
    try {
      return await traced(attempt, { params, protocolVersion: this.info.protocolVersion }, work);
    } catch (error) {
      throw await this.#explainFailure(attempt, error);
    } finally {
      this.#inFlight--;
      this.#closeIfDrained();
    }
  }

  /** Cancels a request that nobody waits for any more, and finds out whether the failure means a lost session. */
  async #explainFailure(attempt: Attempt, failure: unknown): Promise<unknown> {
    // Here, and not in an abort listener, we are in the caller's async context.
    if (attempt.call.signal.aborted || attempt.isAbandoned) {
      void this.#cancel(attempt);
      return failure;
    }
    if (failure instanceof AttemptError && failure.reason === 'session-lost') this.#lose();

    const sign = findLossSign(attempt, failure, this.#rpc.channel.hasSession);
    if (!sign) return failure;
    const confirmation = await this.#confirmLoss(attempt.call, sign);
    if (!confirmation && !sign.isRecognised) return failure;

    this.#lose();
    const isProvenRejection = sign.status === 401 && !attempt.mayHaveRun;
    if (confirmation && provesNotExecuted(sign, confirmation)) attempt.recordRejection();
    else if (!attempt.isIdempotent && !isProvenRejection) return failure;
    return new AttemptError(unwrapError(failure) as Error, 'session-lost');
  }

  /** Calls that fail together share one probe. If it finds the session alive, that may be stale for a later call. */
  async #confirmLoss(call: Call, sign: LossSign): Promise<LossSign | undefined> {
    if (this.#probing) await abortable(this.#probing, call.signal);
    if (this.#confirmedLoss) return this.#confirmedLoss;
    this.#probing = this.#probe(call, sign).then((found) => (this.#confirmedLoss ??= found));
    return this.#probing;
  }

  /** Sends a read-only request as the same caller, and returns the sign of a lost session that it meets, if any. */
  async #probe({ headers, signal }: Call, { status }: LossSign): Promise<LossSign | undefined> {
    // A server that checks the session above the HTTP layer may let a ping through with none.
    const method = status === 200 && this.info.capabilities.tools ? 'tools/list' : this.revision.probeMethod;
    let sign: LossSign | undefined;
    const init = { timeoutMs: PROBE_TIMEOUT_MS, headers, signal, idempotent: true };
    await bestEffort(method, this.#init.settings, init, async (call) => {
      const attempt = new Attempt(call);
      await this.revision.request(attempt, undefined).catch((failure: unknown) => {
        sign = findLossSign(attempt, failure, this.#rpc.channel.hasSession);
      });
    });
    return sign;
  }

  /** https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/cancellation */
  async #cancel({ requestId, mayHaveRun, isAnswered, isAbandoned, call }: Attempt): Promise<void> {
    if (requestId === undefined || !mayHaveRun || isAnswered) return;
    if (this.#closing || this.#rpc.channel.cancelsByClosingStream) return;
    const init = { headers: call.headers, signal: this.#stop.signal };
    await bestEffort('notifications/cancelled', this.#init.settings, init, (cancellation) =>
      retry(
        () => this.revision.notify(new Attempt(cancellation), { requestId }),
        // Whatever kept a question's answer from the server may stop this too, and the tool would wait for good.
        (_, failures) => isAbandoned && backOff(250, failures),
        cancellation.signal,
      ),
    );
  }

  #lose(): void {
    if (this.#isRetired) return;
    this.retire();
    if (this.info) this.#init.onLost();
  }

  #closeIfDrained(): void {
    if (this.#isRetired && this.info && this.#inFlight === 0) runAs(undefined, () => void this.close());
  }
}
