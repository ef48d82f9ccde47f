import { findHopwiseError } from '@hopwise/core';
import { backOff, type Deferred, deferred, isTransient, sleep, waitAtMost } from '@hopwise/core/internal';

const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 10_000;
const MAX_RETRY_AFTER_MS = 300_000;

interface OutageWatchInit {
  /** Sends the server a read-only request, and tells whether its tools differ from those that the editor has. */
  probe: () => Promise<boolean>;
  /** Called when the server is back, or its tools have changed. */
  onChange: () => void;
  signal: AbortSignal;
}

/** Knows whether the server is down, and while it is, probes it with a back-off. */
export class OutageWatch {
  readonly #init: OutageWatchInit;
  #isDown = false;
  #isProbing = false;
  /** Set while a request waits for the server. */
  #awaited: Deferred | undefined;

  constructor(init: OutageWatchInit) {
    this.#init = init;
  }

  get isDown(): boolean {
    return this.#isDown;
  }

  recordOutage(): void {
    this.#isDown = true;
    this.check();
  }

  /** Waits for an outage to end, for at most `ms`. Meanwhile the probes do not back off. */
  async waitUntilUp(ms: number): Promise<void> {
    await waitAtMost((this.#awaited ??= deferred()).promise, ms);
    this.#awaited = undefined;
  }

  /** Finds out soon whether the server is down, or has changed. */
  check(): void {
    if (this.#isProbing) return;
    this.#isProbing = true;
    // It rejects only when the proxy closes, and a request that waits must then be answered too.
    this.#probeUntilAnswered().catch(() => this.#awaited?.resolve());
  }

  async #probeUntilAnswered(): Promise<void> {
    const { probe, onChange, signal } = this.#init;
    let hasChanged = false;
    for (let failures = 0, retryAfterMs = 0; ; failures++) {
      if (this.#awaited) failures = 0;
      await sleep(Math.max(backOff(FIRST_DELAY_MS, failures, MAX_DELAY_MS), retryAfterMs), signal);
      try {
        hasChanged = await probe();
        break;
      } catch (error) {
        const { status, retryAfterMs: requestedMs = 0 } = findHopwiseError(error) ?? {};
        // A gateway may answer 404 until the server behind it has started.
        const isStillDown = isTransient(error) || (this.#isDown && status === 404);
        // Any other error comes from a server that is up. The editor will see it when it asks.
        if (!isStillDown) break;
        this.#isDown = true;
        retryAfterMs = Math.min(requestedMs, MAX_RETRY_AFTER_MS);
      }
    }
    signal.throwIfAborted();
    if (this.#isDown || hasChanged) onChange();
    this.#isDown = false;
    this.#isProbing = false;
    this.#awaited?.resolve();
  }
}
