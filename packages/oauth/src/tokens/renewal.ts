import { HopwiseError } from '@hopwise/core';
import { displayUrl, formatDuration, onAbort, setIoTimeout, withTimeout } from '@hopwise/core/internal';
import type { Entry } from '../store/entry.ts';
import { type RefreshJob, refreshLogin } from './refresh-login.ts';

/** How long a request with a good token waits for the store. */
export const STORE_WAIT_MS = 1000;
/** How long the request that starts an early refresh waits for the exchange and the save. */
const EARLY_WAIT_MS = 10_000;

/** A refresh in progress, and how long its callers wait for it. A caller that stops waiting never stops the exchange. */
export class Renewal {
  readonly stale: Entry;
  readonly isEarly: boolean;
  /** Tells whether a token was issued, once the result is saved and the lock released. */
  readonly done: Promise<boolean>;
  /** True once the token request is sent. False if the refresh finished, or was put off, without one. */
  readonly started: Promise<boolean>;
  readonly #job: Omit<RefreshJob, 'onExchange'>;
  #reply?: Promise<unknown>;

  constructor(job: Omit<RefreshJob, 'onExchange'>) {
    this.#job = job;
    this.stale = job.stale;
    this.isEarly = job.isEarly;

    let settle!: (wasSent: boolean) => void;
    this.started = new Promise((resolve) => {
      settle = resolve;
    });
    const controller = new AbortController();
    const stopListening = onAbort(job.signal, (reason) => controller.abort(reason));
    // An exchange that began after its caller had gone on could be cut off by the program's exit. So an early refresh
    // that the store or the lock holds up is put off, for a later request to try.
    const putOff = (): void => {
      controller.abort();
      settle(false);
    };
    const cancelTimer = job.isEarly ? setIoTimeout(putOff, STORE_WAIT_MS) : undefined;

    const onExchange = (reply: Promise<unknown>): void => {
      this.#reply = reply;
      cancelTimer?.();
      settle(true);
    };
    this.done = refreshLogin({ ...job, signal: controller.signal, onExchange }).finally(() => {
      cancelTimer?.();
      stopListening();
      settle(false);
    });
  }

  /**
   * Waits as a request that has no good token, and tells whether one was issued.
   * @throws What {@link refreshLogin} throws, and `AUTH_UNAVAILABLE` if the reply takes longer than `timeoutMs`.
   */
  async wait(): Promise<boolean> {
    const { url, timeoutMs: ms } = this.#job.config;
    const onTimeout = (): Error =>
      new HopwiseError(
        'AUTH_UNAVAILABLE',
        `The refresh of the login for ${displayUrl(url)} took more than ${formatDuration(ms)}.`,
        { advice: 'The login is kept. Try again later.' },
      );
    if (await this.started) await withTimeout({ ms, onTimeout }, () => this.#reply?.catch(() => {}));
    return this.done;
  }

  /** Waits as the request that started an early refresh. It never rejects, since that request's token is still good. */
  async waitBriefly(): Promise<void> {
    if (!(await this.started)) return;
    await withTimeout({ ms: EARLY_WAIT_MS, onTimeout: () => 'slow' }, () => this.done).catch(() => {});
  }
}
