import { abortable, backOff, isTransient, sleep, waitAtMost } from '@hopwise/core/internal';
import { AttemptError } from '../call/attempt.ts';
import { BEST_EFFORT_TIMEOUT_MS, bestEffort, type Call } from '../call/call.ts';
import { runAs } from '../call/caller.ts';
import { MODERN_VERSION, type Protocol } from '../protocol.ts';
import { STREAM_WAIT_MS } from '../revisions/keep-listening.ts';
import type { Settings } from '../settings.ts';
import { findProtocol } from './find-protocol.ts';
import type { Remote } from './remote.ts';
import { Session } from './session.ts';
import { Subscriptions } from './subscriptions.ts';

/** With no handler, the stream only has to be asked for before the first call is sent. */
const UNATTENDED_STREAM_WAIT_MS = 50;
const UPGRADE_TIMEOUT_MS = 5000;
const MAX_UPGRADE_TRIES = 3;
/** After this long with no reconnect, the back-off starts afresh. */
const STABLE_MS = 60_000;

/** A handshake that is under way, for other calls to join. */
interface SharedHandshake {
  session: Promise<Session>;
  /** The call that started it. */
  starter: Call;
}

/** One identity's sessions: the one that takes new calls, and replaced ones whose calls are still finishing. */
export class Sessions {
  readonly subscriptions: Subscriptions;
  readonly remote: Remote;
  readonly settings: Settings;
  readonly #unclosed = new Set<Session>();
  readonly #lastRequests = new Set<Promise<void>>();
  #latest: Session | undefined;
  #handshake: SharedHandshake | undefined;
  #expectsServerMessages: boolean;
  /** How many more times a stateless session may be replaced, to learn whether its server speaks both eras. */
  #upgradeTries: number;
  #reconnecting: AbortController | undefined;
  #reconnects = { count: 0, lastAt: 0 };

  constructor(remote: Remote, settings: Settings) {
    this.subscriptions = new Subscriptions(settings);
    this.settings = settings;
    this.remote = remote;
    this.#expectsServerMessages = settings.hasHandler || settings.capabilities.elicitation !== undefined;
    this.#upgradeTries = settings.protocol === 'auto' ? MAX_UPGRADE_TRIES : 0;
  }

  get current(): Session | undefined {
    return this.#latest?.isRetired ? undefined : this.#latest;
  }

  /** Whether no handshake has ever succeeded for this identity. */
  get isUnopened(): boolean {
    return this.#latest === undefined;
  }

  /** A call has brought its own `onElicit`. A legacy server learns of that at the next handshake. */
  expectQuestions(): void {
    this.settings.capabilities.elicitation ??= {};
    this.expectServerMessages();
  }

  /** A call needs questions or notifications. A stateless session has neither, and nothing is lost by replacing it. */
  expectServerMessages(): void {
    this.#expectsServerMessages = true;
    if (this.#upgradeTries > 0 && this.current?.isStateless) this.current.retire();
  }

  /** Joins the handshake that is under way, or makes one as `call`. */
  async open(call: Call): Promise<Session> {
    while (this.#handshake) {
      const { session, starter } = this.#handshake;
      try {
        return await call.deadline.follow(starter.deadline, abortable(session, call.signal));
      } catch (error) {
        call.signal.throwIfAborted();
        if (this.#wouldFailAlike(error, starter, call)) throw error;
      }
    }
    if (this.current) return this.current;

    const session = this.#connect(call).finally(() => {
      this.#handshake = undefined;
    });
    this.#handshake = { session, starter: call };
    return session;
  }

  /** Has `close` wait for `work`, which must be brief and never reject. */
  finishBeforeClosing(work: Promise<void>): void {
    this.#lastRequests.add(work);
    void work.then(() => this.#lastRequests.delete(work));
  }

  /** Ends every session, here and on the server. */
  async close(): Promise<void> {
    this.subscriptions.close();
    this.#reconnecting?.abort();
    if (this.#lastRequests.size > 0) await Promise.all(this.#lastRequests);
    await Promise.all([...this.#unclosed].map((session) => session.close()));
  }

  /** Tells whether a handshake's failure holds for a call that waits for it, and is not down to its starter. */
  #wouldFailAlike(failure: unknown, starter: Call, waiter: Call): boolean {
    if (!(failure instanceof AttemptError && isTransient(failure.error))) return false;
    const isDown = failure.error.status === undefined || failure.reason === 'unavailable';
    // A 429 or a 500 can be about one account, and say whose.
    const { owner, hasHeaderFunction } = this.settings;
    if (isDown || owner) return true;
    const headersOf = ({ headers = {} }: Call): string => JSON.stringify(headers, Object.keys(headers).sort());
    return !hasHeaderFunction && headersOf(starter) === headersOf(waiter);
  }

  async #connect(call: Call): Promise<Session> {
    const session = await this.#openBestSession(call);
    try {
      const streamWaitMs = this.settings.hasHandler ? STREAM_WAIT_MS : UNATTENDED_STREAM_WAIT_MS;
      await abortable(waitAtMost(session.revision.listen(session.info.capabilities), streamWaitMs), call.signal);
      await abortable(waitAtMost(this.subscriptions.restore(session), BEST_EFFORT_TIMEOUT_MS), call.signal);
    } catch (error) {
      void session.close();
      throw error;
    }
    this.#latest = session;
    this.remote.lastInfo = session.info;
    const { protocol, protocolVersion } = session.info;
    this.settings.emit({ type: 'connected', protocol, protocolVersion });
    return session;
  }

  /**
   * A server that speaks both eras often serves the legacy one statelessly. If we need its questions or notifications,
   * the modern revision is tried too. That overlaps the end of the first handshake, so it adds no round trip.
   */
  async #openBestSession(call: Call): Promise<Session> {
    let modern: Session | undefined;
    let upgrading: Promise<void> | undefined;
    const tryUpgrade = ({ isStateless }: Session): void => {
      if (upgrading || !isStateless || !this.#expectsServerMessages || this.settings.protocol !== 'auto') return;
      const triesLeft = this.#upgradeTries - 1;
      this.#upgradeTries = 0;
      const init = { timeoutMs: UPGRADE_TIMEOUT_MS, headers: call.headers, signal: call.signal };
      upgrading = bestEffort('connect', this.settings, init, async (upgrade) => {
        try {
          modern = await this.#openSession(MODERN_VERSION, upgrade);
        } catch (error) {
          // An outage is no answer.
          if (error instanceof AttemptError && error.reason) this.#upgradeTries = triesLeft;
        }
      });
    };

    let first: Session | undefined;
    try {
      first = await findProtocol(this.settings, (protocol) => this.#openSession(protocol, call, tryUpgrade));
      // The need may have come up during the handshake's last step.
      tryUpgrade(first);
    } finally {
      await upgrading;
      if (modern) void (first ?? modern).close();
    }
    return modern ?? first;
  }

  async #openSession(protocol: Protocol, call: Call, onAnswered?: (session: Session) => void): Promise<Session> {
    call.signal.throwIfAborted();
    const session: Session = new Session({
      protocol,
      settings: this.settings,
      newChannel: this.remote.newChannel,
      onNotification: (notification) => this.subscriptions.deliver(notification),
      onLost: () => this.#onLost(),
      onClosed: () => this.#unclosed.delete(session),
    });
    this.#unclosed.add(session);
    await session.open(call, onAnswered);
    return session;
  }

  #onLost(): void {
    this.settings.emit({ type: 'session-lost' });
    if (!this.#reconnecting && this.subscriptions.subscriber) this.#reconnect().catch(() => {});
  }

  /** A client that only waits for updates makes no call, so nothing else would open the next session. */
  async #reconnect(): Promise<void> {
    this.#reconnecting = new AbortController();
    const { signal } = this.#reconnecting;
    const reconnects = this.#reconnects;
    try {
      while (!this.current && this.subscriptions.subscriber) {
        if (performance.now() - reconnects.lastAt > STABLE_MS) reconnects.count = 0;
        reconnects.lastAt = performance.now();
        await sleep(backOff(250, reconnects.count++), signal);
        const { owner, timeoutMs } = this.settings;
        await runAs(owner ?? this.subscriptions.subscriber, (headers) =>
          bestEffort('connect', this.settings, { timeoutMs, headers, signal }, (call) => this.open(call)),
        );
      }
    } finally {
      this.#reconnecting = undefined;
    }
  }
}
