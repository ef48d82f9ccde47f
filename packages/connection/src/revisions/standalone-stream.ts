import { followingController } from '@hopwise/core/internal';
import { Attempt } from '../call/attempt.ts';
import { type Call, runOutsideAsyncContext } from '../call/call.ts';
import { watchStreamSocket } from '../http/undici.ts';
import { keepListening } from './keep-listening.ts';
import type { RevisionContext } from './revision.ts';

/** By now the request has been written, if its `fetch` is one that shows us the socket. */
const SOCKET_WAIT_MS = 15_000;

/**
 * The GET stream on which a legacy server sends what belongs to no call. A session with an id opens it even with no
 * handler, since servers ping on it and end a session that does not answer.
 * https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#listening-for-messages-from-the-server
 */
export class StandaloneStream {
  readonly #context: RevisionContext;
  #opened: Promise<unknown> | undefined;
  #isNeeded: boolean;

  constructor(context: RevisionContext) {
    this.#context = context;
    this.#isNeeded = context.settings.hasHandler;
  }

  /** Opens it, unless it is open or of no use. It never rejects: the stream's failures fail no call. */
  open(isNeeded = false): Promise<unknown> | undefined {
    const { rpc, settings } = this.#context;
    this.#isNeeded ||= isNeeded;
    if (!rpc.channel.listen || !settings.listen || !(this.#isNeeded || rpc.channel.sessionId)) return undefined;
    this.#opened ??= runOutsideAsyncContext(() => this.#keepOpen()).catch(() => {});
    return this.#opened;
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
      open: (call, hasOpened) => this.#openOnce(call, hasOpened, giveUp),
    });
  }

  async #openOnce(call: Call, hasOpened: boolean, giveUp: () => void): Promise<void> {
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
      // A server with no stream to offer may say 400 or 404 too, so only one that once opened can show a lost session.
      throw hasOpened ? await explainFailure(attempt, error) : error;
    }
  }
}

/**
 * With no handler, the stream must not keep a finished program alive. This lets go of its socket, and calls `giveUp`
 * for a `fetch` that hides the socket. Call the returned function when the stream opens.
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
  const timer = setTimeout(check, SOCKET_WAIT_MS).unref();
  call.onEnd(stop);
  return check;
}
