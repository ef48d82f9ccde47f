import { randomUUID } from 'node:crypto';
import { HopwiseError } from '@hopwise/core';
import { guessEnvelope, InFlight, isRecord, parseExactJson } from '@hopwise/core/internal';
import type { JSONRPCRequest, Notification, Progress } from '@modelcontextprotocol/sdk/types.js';
import { type Attempt, AttemptError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { runAs } from '../call/caller.ts';
import type { Channel, Inbox } from '../channels/channel.ts';
import { canCauseQuestion, type Params, withMeta } from '../protocol.ts';
import { protocolError, toMcpError } from '../revisions/check-result.ts';
import type { Settings } from '../settings.ts';
import { Backlog } from './backlog.ts';
import { ServerRequests } from './server-requests.ts';

const LIST_CHANGED = /^notifications\/(tools|prompts|resources)\/list_changed$/;

/** An attempt that has yet to settle. */
interface Pending {
  attempt: Attempt;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

interface RpcInit {
  settings: Settings;
  newChannel: (inbox: Inbox) => Channel;
  /** Aborts when the session ends. */
  signal: AbortSignal;
  /** Gets the notifications that are not about a request. */
  onNotification: (notification: Notification) => unknown;
  /** Told when the channel ends by itself. */
  onEnd: () => void;
}

/** JSON-RPC over one channel: it numbers requests, and hands each message that arrives to whoever waits for it. */
export class Rpc implements Inbox {
  readonly channel: Channel;
  readonly #settings: Settings;
  readonly #init: RpcInit;
  readonly #serverRequests: ServerRequests;
  /** A request is here under its id, as text since some servers echo it so. Other work is under its attempt. */
  readonly #pending = new InFlight<string | Attempt, Pending>();
  /** By progress token. A task reports progress after its request is answered, so these last as long as the call. */
  readonly #progressCalls = new InFlight<unknown, Call>();
  /**
   * Starts each of our progress tokens, which are strings since some gateways fail on a number. It is random because
   * the caller, whose tokens we pass on, can be another Hopwise client.
   */
  readonly #progressPrefix = `${randomUUID().slice(0, 8)}-`;
  readonly #backlog = new Backlog(() => this.#pending.size);
  #nextId = 0;

  constructor(init: RpcInit) {
    const { settings, newChannel, signal } = init;
    this.#settings = settings;
    this.#init = init;
    this.channel = newChannel(this);
    this.#serverRequests = new ServerRequests(this.channel, settings, signal);
  }

  /** Returns the server's result, unchecked. @throws `McpError` for the server's error, and what the channel throws. */
  request(attempt: Attempt, params: Params | undefined, headers?: Record<string, string>): Promise<unknown> {
    const { method } = attempt;
    const id = this.#nextId++;
    attempt.requestId = id;
    params = withTraceMeta(this.#askForProgress(attempt, params), attempt);
    return this.#track(String(id), attempt, ({ reject }) => {
      this.channel.send({ jsonrpc: '2.0', id, method, params }, attempt, headers).catch(reject);
    });
  }

  /** Resolves once the server has taken the notification. */
  notify(attempt: Attempt, params: Params | undefined, headers?: Record<string, string>): Promise<void> {
    const message = { jsonrpc: '2.0', method: attempt.method, params: withTraceMeta(params, attempt) } as const;
    return this.run(attempt, () => this.channel.send(message, attempt, headers));
  }

  /** Runs other work on the channel. Like a request, it fails as soon as its call is aborted or the channel ends. */
  async run(attempt: Attempt, work: () => Promise<void> | undefined): Promise<void> {
    await this.#track(attempt, attempt, ({ resolve, reject }) => {
      Promise.resolve(work()).then(resolve, reject);
    });
  }

  receiveText(text: string, via?: Attempt): void {
    let message: unknown;
    try {
      message = parseExactJson(text, this.#settings.largeIntegers);
    } catch (error) {
      return this.#onUnreadable(text, error, via);
    }
    // The answer must have the request's id as it came, whatever `largeIntegers` says.
    if (isRecord(message) && message.method && mayBeLargeInteger(message.id)) {
      message.id = (parseExactJson(text) as Params).id;
    }
    this.receive(message, via, text.length);
  }

  receive(message: unknown, via?: Attempt, length = 0): void {
    if (Array.isArray(message)) for (const each of message) this.receive(each, via, length / message.length);
    if (!isRecord(message)) return;
    // A server that has one struct for all its messages sends its responses with an empty `method`.
    if (typeof message.method !== 'string' || !message.method) return this.#onResponse(message, via);
    // Whatever the reply turns out to be, a request that makes the server talk to us is being worked on.
    via?.recordPossibleRun();
    const handle = (): unknown =>
      message.id == null
        ? this.#onNotification(message as Notification, via)
        : this.#onRequest(message as JSONRPCRequest, via);
    // What belongs to no call is the identity's. Its handler can then tell whose it is, and the answer has its headers.
    const { owner } = this.#settings;
    const isInBacklog = this.#backlog.run(owner && !via ? () => runAs(owner, handle) : handle, length);
    if (via && isInBacklog) via.hasAddedToBacklog = true;
  }

  whenReady(): Promise<void> | undefined {
    return this.#backlog.whenReady();
  }

  end(error: unknown): void {
    for (const { attempt, reject } of this.#pending.values()) {
      // Even a request that is still in the middleware cannot be recalled, and could arrive beside its replay.
      attempt.recordPossibleRun();
      reject(error);
    }
    this.#init.onEnd();
  }

  /** A tool is asked for progress even when nobody watches, because progress is what renews the deadline. */
  #askForProgress({ method, call, requestId }: Attempt, params: Params | undefined): Params | undefined {
    if (method !== call.method) return params;
    const callersToken = call.onProgress ? undefined : (params?._meta as Params | undefined)?.progressToken;
    if (method !== 'tools/call' && !call.onProgress && callersToken === undefined) return params;

    const progressToken = callersToken ?? `${this.#progressPrefix}${requestId}`;
    this.#progressCalls.set(progressToken, call);
    call.onEnd(() => this.#progressCalls.delete(progressToken));
    return withMeta(params, { progressToken });
  }

  #track(key: string | Attempt, attempt: Attempt, start: (pending: Pending) => void): Promise<unknown> {
    const { call } = attempt;
    return new Promise((resolve, reject) => {
      call.signal.throwIfAborted();
      const remove = (): boolean => {
        call.abortListeners.delete(pending.reject);
        return this.#pending.delete(key);
      };
      const pending: Pending = {
        attempt,
        resolve: (result) => {
          if (!remove()) return;
          this.#serverRequests.withdrawFrom(attempt);
          resolve(result);
        },
        reject: (error) => {
          // Once the answer is in, it does not matter what becomes of its stream.
          if (!remove()) return;
          if (!attempt.isAnswered) attempt.recordFailure();
          this.#serverRequests.withdrawFrom(attempt);
          reject(error);
        },
      };
      this.#pending.set(key, pending);
      this.#backlog.resumeIfRoom();
      call.abortListeners.add(pending.reject);
      start(pending);
    });
  }

  #onResponse({ id, result, error }: Params, via: Attempt | undefined): void {
    // A server that could not read a request's id answers with none.
    const pending = this.#find(id ?? (isRecord(error) ? via?.requestId : undefined));
    if (!pending) return;
    pending.attempt.recordAnswer();
    // Beside a result, an `error` with no code and no message is only a struct's zero value.
    const hasFailed = isRecord(error) && (error.code || error.message || !result);
    if (!hasFailed) return pending.resolve(result);
    try {
      pending.reject(toMcpError(error, pending.attempt.call));
    } catch {
      // On a pipe or a shared stream no caller is on the stack, and a throw would end the process.
      pending.reject(protocolError(pending.attempt, 'its error cannot be read'));
    }
  }

  /** Fails the call that the message was for. Other text, such as a line that a server has logged, is skipped. */
  #onUnreadable(text: string, error: unknown, via: Attempt | undefined): void {
    const { id, isResponse } = guessEnvelope(text);
    const isTooDeep = error instanceof HopwiseError;
    if (!isResponse && !isTooDeep) return;

    const pending = this.#find(via?.requestId ?? (isResponse ? id?.replaceAll('"', '') : undefined));
    if (isTooDeep) return pending?.reject(error);
    const problem = `${this.#settings.server} answered with a message that is not JSON.`;
    const advice = 'Check the server: it may have written NaN or Infinity.';
    pending?.reject(new AttemptError(new HopwiseError('PROTOCOL_ERROR', problem, { advice })));
  }

  /**
   * A request on a call's own stream belongs to that call. On a shared stream any call may be waiting on it, and it is
   * taken for a call's own only if no other could have caused it.
   */
  async #onRequest(request: JSONRPCRequest, via: Attempt | undefined): Promise<void> {
    const owner = this.#find(via?.requestId);
    if (via && !owner) return;
    const waiting = owner ? [owner] : this.#pending.values();
    const askers = owner ? [owner] : waiting.filter(({ attempt }) => canCauseQuestion(attempt.method));
    const asker = askers.length === 1 ? askers[0] : undefined;
    try {
      await this.#serverRequests.serve(request, {
        owner: via,
        askers: askers.map(({ attempt }) => attempt),
        onElicit: asker?.attempt.call.onElicit,
        waiting: waiting.map(({ attempt }) => attempt.call),
      });
    } catch (error) {
      // A tool waits for the answer to its question, but not for the one to a ping.
      if (request.method === 'ping' || !asker) return;
      asker.attempt.isAbandoned = true;
      asker.reject(error);
    }
  }

  /** Returns what the handler returns, so that an async one counts towards the backlog. */
  #onNotification({ method, params }: Notification, via: Attempt | undefined): unknown {
    if (method === 'notifications/cancelled') {
      // A modern server ends one of our subscriptions this way, and a legacy one withdraws a request of its own.
      const pending = this.#find(params?.requestId);
      if (pending?.attempt.method === 'subscriptions/listen') return pending.resolve({});
      return this.#serverRequests.withdraw(params?.requestId);
    }
    if (method === 'notifications/subscriptions/acknowledged') {
      const attempt = via ?? this.#find(params?._meta?.['io.modelcontextprotocol/subscriptionId'])?.attempt;
      return attempt?.call.onStreamOpen?.(params);
    }
    if (method === 'notifications/progress') {
      const { progressToken, ...progress } = params ?? {};
      const call = this.#progressCalls.get(progressToken);
      call?.deadline.renew();
      // Reports for a token that the caller chose go to `onNotification`.
      if (String(progressToken).startsWith(this.#progressPrefix)) return call?.onProgress?.(progress as Progress);
    }
    const list = LIST_CHANGED.exec(method)?.[1] as 'tools' | 'prompts' | 'resources' | undefined;
    if (list) this.#settings.emit({ type: 'list-changed', list });
    return this.#init.onNotification(params ? { method, params } : { method });
  }

  #find(id: unknown): Pending | undefined {
    return typeof id === 'number' || typeof id === 'string' ? this.#pending.get(String(id)) : undefined;
  }
}

function mayBeLargeInteger(id: unknown): boolean {
  return (typeof id === 'string' || typeof id === 'number') && Math.abs(Number(id)) > Number.MAX_SAFE_INTEGER;
}

/** A transport has no headers, and some HTTP servers read the context only here (SEP-414). A caller's own one wins. */
function withTraceMeta(params: Params | undefined, { traceContext }: Attempt): Params | undefined {
  return traceContext && !Object(params?._meta).traceparent ? withMeta(params, traceContext) : params;
}
