import { ErrorCode, type JSONRPCMessage, type JSONRPCRequest, McpError } from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import { Call } from '../call/call.ts';
import type { Channel } from '../channels/channel.ts';
import type { Settings } from '../settings.ts';
import { answerRequest } from './answer-request.ts';

/** Which of our calls a server's request concerns. */
interface RequestOrigin {
  /** The attempt on whose stream it came. The answer goes out with that call's headers. */
  owner: Attempt | undefined;
  onElicit: Call['onElicit'];
  /** The calls whose deadlines are paused until it is answered. */
  waiting: readonly Call[];
}

/** The requests that the server has sent on one session, until each is answered or withdrawn. */
export class ServerRequests {
  readonly #channel: Channel;
  readonly #settings: Settings;
  readonly #stop: AbortSignal;
  readonly #open = new Map<unknown, { call: Call; owner: Attempt | undefined }>();

  constructor(channel: Channel, settings: Settings, stop: AbortSignal) {
    this.#channel = channel;
    this.#settings = settings;
    this.#stop = stop;
  }

  /** Answers `request`. Rejects if the answer cannot be delivered. */
  async serve(request: JSONRPCRequest, { owner, onElicit, waiting }: RequestOrigin): Promise<void> {
    const { id, method } = request;
    const call = new Call(method, this.#settings, {
      signal: this.#stop,
      timeoutMs: this.#settings.timeoutMs,
      headers: owner?.call.headers,
      onElicit,
    });
    this.#open.set(id, { call, owner });
    try {
      const response = answerRequest(request, call).then(
        (result): JSONRPCMessage => ({ jsonrpc: '2.0', id, result }),
        (error: unknown): JSONRPCMessage => ({ jsonrpc: '2.0', id, error: toWireError(error) }),
      );
      for (const { deadline } of [call, ...waiting]) void deadline.pauseFor(response);
      const message = await response;
      // From here on it is not withdrawn: the call may well end before this POST does, and would cut its socket.
      this.#open.delete(id);
      if (!call.signal.aborted) await this.#channel.send(message, new Attempt(call));
    } finally {
      call.end();
    }
  }

  withdraw(id: unknown): void {
    this.#open.get(id)?.call.abort(new DOMException('The answer is no longer wanted.', 'AbortError'));
  }

  /** A late "yes" must not let a tool go on for a caller who has left. */
  withdrawFrom(attempt: Attempt): void {
    for (const [id, { owner }] of this.#open) if (owner === attempt) this.withdraw(id);
  }
}

/** Only an `McpError` is meant for the server. Anything else that a handler throws may hold a secret. */
function toWireError(error: unknown): { code: number; message: string; data?: unknown } {
  if (!(error instanceof McpError)) {
    return { code: ErrorCode.InternalError, message: 'The client failed to get an answer' };
  }
  const { code, message, data } = error;
  return { code, message: message.replace(`MCP error ${code}: `, ''), data };
}
