import { backOff, invalidConfig, invalidOption, MAX_TIMER_MS, retry, throwAsNotRun } from '@hopwise/core/internal';
import type { Notification, ResourceUpdatedNotificationParams, Result } from '@modelcontextprotocol/sdk/types.js';
import { Attempt, AttemptError } from '../call/attempt.ts';
import { bestEffort, type Call } from '../call/call.ts';
import { type Caller, currentCaller, runAs } from '../call/caller.ts';
import type { UpdateHandler } from '../options.ts';
import type { Params } from '../protocol.ts';
import type { Settings } from '../settings.ts';
import type { Session } from './session.ts';

/** A request whose effect lasts for a session. */
interface LastingRequest {
  method: string;
  params: Params | undefined;
  caller: Caller;
}

const LOG_LEVEL = Symbol('logLevel');

export function isLastingMethod(method: string): boolean {
  return method === 'resources/subscribe' || method === 'logging/setLevel';
}

/** @throws `CONFIG_INVALID` */
export function checkSubscription(uri: unknown, onUpdate: unknown, { listen, url }: Settings): void {
  if (!(typeof uri === 'string' || uri instanceof URL) || typeof onUpdate !== 'function') {
    throwAsNotRun(invalidConfig('Give the URI as a string, and then a function: subscribe(uri, onUpdate).'));
  }
  if (url && !listen) throwAsNotRun(invalidOption('listen', 'is false, so no update could arrive'));
}

/** One identity's subscriptions and log level, which outlive any one session. */
export class Subscriptions {
  /** By URI. A new subscription waits for these, which could otherwise overtake it. */
  readonly unsubscribing: Map<string, Promise<unknown>> = new Map();
  readonly #settings: Settings;
  /** By URI. */
  readonly #requests = new Map<unknown, LastingRequest>();
  readonly #handlers = new Map<string, Set<UpdateHandler>>();
  /** A program that waits for updates is not finished, though the stream alone would let it exit. */
  #keepAlive: ReturnType<typeof setInterval> | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Sends a lasting request, and notes it once the server has accepted it. */
  async send(session: Session, attempt: Attempt, params: Params | undefined): Promise<Result> {
    const result = await session.request(attempt, params);
    // If the session was replaced meanwhile, its successor has been restored without this request.
    session.requireLive();
    const { method, headers } = attempt.call;
    const key = method === 'logging/setLevel' ? LOG_LEVEL : String(params?.uri);
    this.#requests.set(key, { method, params, caller: currentCaller(headers) });
    return result;
  }

  forget(uri: string): void {
    this.#requests.delete(uri);
  }

  addHandler(uri: string, handler: UpdateHandler): void {
    if (this.#handlers.size === 0) this.#keepAlive = setInterval(() => {}, MAX_TIMER_MS);
    this.#handlers.set(uri, (this.#handlers.get(uri) ?? new Set()).add(handler));
  }

  /** Tells whether that was the resource's last handler. */
  removeHandler(uri: string, handler: UpdateHandler): boolean {
    const handlers = this.#handlers.get(uri);
    if (!handlers?.delete(handler) || handlers.size > 0) return false;
    this.#handlers.delete(uri);
    if (this.#handlers.size === 0) clearInterval(this.#keepAlive);
    return true;
  }

  /** Passes a notification to `onNotification`, and an update also to the handlers of its resource. */
  deliver(notification: Notification): unknown {
    const { onNotification } = this.#settings;
    const { method, params } = notification;
    if (method !== 'notifications/resources/updated' || typeof params?.uri !== 'string') {
      return onNotification?.(notification);
    }
    const update = params as ResourceUpdatedNotificationParams;
    const subscribed = [...this.#handlers].flatMap(([uri, ofUri]) => (isPartOf(update.uri, uri) ? [...ofUri] : []));
    const handlers = [...subscribed, () => onNotification?.(notification)];
    return Promise.allSettled(handlers.map(async (handler) => handler(update)));
  }

  /** Returns someone who is subscribed to a resource, if anyone is. */
  get subscriber(): Caller | undefined {
    return [...this.#requests.values()].find(({ method }) => method === 'resources/subscribe')?.caller;
  }

  /** Sends each lasting request to a new session. It never rejects. */
  restore(session: Session): Promise<unknown> | undefined {
    if (this.#requests.size === 0) return undefined;
    const restoring = Array.from(this.#requests, ([key, request]) => {
      const { method, params, caller } = request;
      const { owner, timeoutMs } = this.#settings;
      const isCurrent = (): boolean => this.#requests.get(key) === request && !session.isRetired;
      return runAs(owner ?? caller, (headers) =>
        bestEffort(method, this.#settings, { timeoutMs, headers, signal: session.signal, idempotent: true }, (call) =>
          this.#resend(session, call, params, isCurrent),
        ),
      );
    });
    return Promise.all(restoring);
  }

  close(): void {
    this.#requests.clear();
    this.#handlers.clear();
    clearInterval(this.#keepAlive);
  }

  async #resend(session: Session, call: Call, params: Params | undefined, isCurrent: () => boolean): Promise<void> {
    const send = async (): Promise<unknown> => isCurrent() && session.request(new Attempt(call), params);
    const isWorthRetrying = (error: unknown): boolean => error instanceof AttemptError && error.reason !== undefined;
    const delayAfter = (error: unknown, failures: number): number | false =>
      isWorthRetrying(error) && failures < this.#settings.maxReplays && backOff(250, failures);
    await retry(send, delayAfter, call.signal).catch(() => {
      if (isCurrent()) this.#settings.emit({ type: 'restore-failed', method: call.method });
    });
  }
}

/** An update can also be for a part of the resource that was subscribed to. */
function isPartOf(uri: string, whole: string): boolean {
  return uri.startsWith(whole) && (whole.endsWith('/') || /^[/#?]|^$/.test(uri.slice(whole.length)));
}
