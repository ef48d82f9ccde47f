import { HopwiseError } from '@hopwise/core';
import { amendError, followingController, unrefTimer, waitAtMost } from '@hopwise/core/internal';
import type { ServerCapabilities } from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { watchStreamSocket } from '../http/undici.ts';
import { watchListsOnly } from '../settings.ts';
import { keepListening, STREAM_WAIT_MS } from './keep-listening.ts';
import type { RevisionContext } from './revision.ts';

/** By now the request has been written, if its `fetch` is one that shows us the socket. */
const SOCKET_WAIT_MS = 15_000;

const NAME_THE_CALLER = {
  advice: 'Check the credential. A shared session opens that stream as no user, so name the caller with "identity".',
  option: 'identity',
};
const POLL = { advice: 'Read the resource from time to time instead.', option: undefined };

/**
 * The GET stream on which a legacy server sends what belongs to no call. A session with an id opens it even with no
 * handler, since servers ping on it and end a session that does not answer.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#listening-for-messages-from-the-server
 */
export class StandaloneStream {
  readonly #context: RevisionContext;
  #opened: Promise<unknown> | undefined;
  #isNeeded = false;

  constructor(context: RevisionContext) {
    this.#context = context;
  }

  /** Opens it, unless it is open or of no use. It never rejects: the stream's failures fail no call. */
  open({ tools, prompts, resources }: ServerCapabilities): Promise<unknown> | undefined {
    const { onElicit, onRequest, onNotification } = this.#context.settings;
    const handler = onElicit ?? onRequest ?? onNotification;
    const offersListChanges = [tools, prompts, resources].some((list) => list?.listChanged);
    this.#isNeeded ||= handler === watchListsOnly ? offersListChanges : handler !== undefined;
    return this.#open()?.catch(() => {});
  }

  /**
   * Opens it for a subscription, whose updates come nowhere else. A slow server's refusal comes after the wait for it,
   * so this returns a check to repeat once the subscription is answered.
   * @throws If the server refuses it. So does the check.
   */
  async require(): Promise<() => void> {
    this.#isNeeded = true;
    let refusal: unknown;
    const opening = this.#open()?.catch((error: unknown) => (refusal = error));
    await waitAtMost(opening, STREAM_WAIT_MS);
    this.#throwIfRefused(refusal);
    return () => this.#throwIfRefused(refusal);
  }

  #throwIfRefused(refusal: unknown): void {
    // If the session has ended, the request itself finds that out.
    if (!refusal || this.#context.signal.aborted) return;
    if (!(refusal instanceof HopwiseError)) throw refusal;
    const problem = `No update could arrive, since the stream for them was refused. ${refusal.problem}`;
    const isAboutCaller = refusal.status === 401 || refusal.status === 403;
    throw amendError(refusal, { problem, ...(isAboutCaller ? NAME_THE_CALLER : POLL) });
  }

  #open(): Promise<unknown> | undefined {
    const { rpc, settings } = this.#context;
    if (!rpc.channel.listen || !settings.listen || !(this.#isNeeded || rpc.channel.sessionId)) return undefined;
    return (this.#opened ??= this.#keepOpen());
  }

  #keepOpen(): Promise<unknown> {
    const { rpc, settings, signal } = this.#context;
    const stop = followingController(signal);
    const giveUp = (): void => {
      if (this.#isNeeded) return;
      this.#opened = undefined;
      stop.abort();
    };
    return keepListening({
      settings,
      signal: stop.signal,
      unref: !settings.hasHandler,
      retryMs: () => rpc.channel.retryMs,
      open: (call, isFirstTry) => this.#openOnce(call, isFirstTry, giveUp),
    }).catch((error: unknown) => {
      // The next subscription tries again, perhaps with a better credential.
      if (!stop.signal.aborted) this.#opened = undefined;
      stop.abort();
      throw error;
    });
  }

  async #openOnce(call: Call, isFirstTry: boolean, giveUp: () => void): Promise<void> {
    const { rpc, settings, explainFailure } = this.#context;
    const { sessionId } = rpc.channel;
    const checkSocket = sessionId && !settings.hasHandler ? unrefSocket(sessionId, call, giveUp) : undefined;
    const attempt = new Attempt(call);
    const onOpen = (): void => {
      checkSocket?.();
      call.onStreamOpen?.();
    };
    try {
      await rpc.run(attempt, () => rpc.channel.listen?.(attempt, onOpen));
    } catch (error) {
      // A server with no stream to offer may say 400 or 404 too, so the first try cannot show a lost session.
      throw isFirstTry ? error : await explainFailure(attempt, error);
    }
  }
}

/**
 * With no handler, the stream must not keep a finished program alive. This lets go of its socket, and calls `giveUp`
 * for a `fetch` that hides the socket or shares it. Call the returned function when the stream opens.
 */
function unrefSocket(sessionId: string, call: Call, giveUp: () => void): () => void {
  let isUnrefed = false;
  const stopWatching = watchStreamSocket(sessionId, (socket) => {
    socket.unref();
    isUnrefed = true;
  });
  const stop = (): void => {
    stopWatching();
    clearTimeout(timer);
  };
  const check = (): void => {
    stop();
    if (!isUnrefed) giveUp();
  };
  const timer = unrefTimer(setTimeout(check, SOCKET_WAIT_MS));
  call.onEnd(stop);
  return check;
}
