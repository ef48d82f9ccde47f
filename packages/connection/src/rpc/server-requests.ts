import { abortable } from '@hopwise/core/internal';
import {
  ElicitRequestParamsSchema,
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  McpError,
  type Request,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';
import { Attempt } from '../call/attempt.ts';
import { Call } from '../call/call.ts';
import type { Channel } from '../channels/channel.ts';
import type { Settings } from '../settings.ts';

/** The requests that the server has sent on one session, until each is answered or withdrawn. */
export class ServerRequests {
  readonly #channel: Channel;
  readonly #settings: Settings;
  readonly #stop: AbortSignal;
  readonly #open = new Map<unknown, { call: Call; via: Attempt | undefined }>();

  constructor(channel: Channel, settings: Settings, stop: AbortSignal) {
    this.#channel = channel;
    this.#settings = settings;
    this.#stop = stop;
  }

  /**
   * Answers `request` as the caller on whose stream it came, if any, with the deadlines of `waiting` paused.
   * Rejects if the answer cannot be delivered.
   */
  async serve(request: JSONRPCRequest, via: Attempt | undefined, waiting: readonly Call[]): Promise<void> {
    const { id, method } = request;
    const { timeoutMs } = this.#settings;
    const call = new Call(method, this.#settings, { signal: this.#stop, timeoutMs, headers: via?.call.headers });
    this.#open.set(id, { call, via });
    try {
      const reply = answerRequest(request, this.#settings, call.signal).then(
        (result): JSONRPCMessage => ({ jsonrpc: '2.0', id, result }),
        (error: unknown): JSONRPCMessage => ({ jsonrpc: '2.0', id, error: toWireError(error) }),
      );
      for (const { deadline } of [call, ...waiting]) void deadline.pauseFor(reply);
      const message = await reply;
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
    for (const [id, { via }] of this.#open) if (via === attempt) this.withdraw(id);
  }
}

/** Gives the result for a server's request. @throws `McpError` for one that we do not serve, and what `onElicit` throws. */
export async function answerRequest(request: Request, { onElicit }: Settings, signal: AbortSignal): Promise<Result> {
  const method = request?.method;
  if (method === 'ping') return {};
  if (method !== 'elicitation/create' || !onElicit) {
    const missing =
      method === 'elicitation/create' ? 'an elicitation, but has no "onElicit"' : 'a request it does not serve';
    throw new McpError(ErrorCode.MethodNotFound, `The client was sent ${missing}`);
  }
  const { data: params } = ElicitRequestParamsSchema.safeParse(request.params);
  if (!params) throw new McpError(ErrorCode.InvalidParams, 'The client was sent a malformed elicitation');

  // The original, since parsing drops schema keywords that a form can use.
  const answer = await abortable(onElicit(request.params as typeof params, { signal }), signal);
  if (answer.action !== 'accept' || params.mode === 'url') return answer;
  const defaults = Object.entries(params.requestedSchema.properties)
    .filter(([name, field]) => field.default !== undefined && answer.content?.[name] === undefined)
    .map(([name, field]) => [name, field.default]);
  return { ...answer, content: { ...answer.content, ...Object.fromEntries(defaults) } };
}

/** What a handler threw by accident is the host's business, and may hold a secret. */
function toWireError(error: unknown): { code: number; message: string } {
  return error instanceof McpError
    ? { code: error.code, message: error.message }
    : { code: ErrorCode.InternalError, message: 'The client failed to get an answer' };
}
