import { abortable } from '@hopwise/core/internal';
import { AttemptError } from '../call/attempt.ts';
import type { Call } from '../call/call.ts';
import { type ChannelFactory, channelFactory } from '../channels/channel-factory.ts';
import type { McpConnectionOptions, Protocol } from '../options.ts';
import type { Settings } from '../settings.ts';
import { findProtocol } from './find-protocol.ts';
import { Session } from './session.ts';

/** A connection's sessions: the one that takes new calls, and replaced ones whose calls are still finishing. */
export class Sessions {
  readonly #settings: Settings;
  readonly #newChannel: ChannelFactory;
  readonly #unclosed = new Set<Session>();
  #latest: Session | undefined;
  #handshake: { starter: Call; session: Promise<Session> } | undefined;

  constructor(options: McpConnectionOptions, settings: Settings) {
    this.#settings = settings;
    this.#newChannel = channelFactory(options, settings);
  }

  get current(): Session | undefined {
    return this.#latest?.isRetired ? undefined : this.#latest;
  }

  /** Joins the handshake that is under way, or makes one as `call`. */
  async open(call: Call): Promise<Session> {
    while (this.#handshake) {
      const { starter, session } = this.#handshake;
      try {
        return await call.deadline.follow(starter.deadline, abortable(session, call.signal));
      } catch (error) {
        call.signal.throwIfAborted();
        if (isOutage(error)) throw error;
      }
    }
    if (this.current) return this.current;

    const session = this.#connect(call).finally(() => {
      this.#handshake = undefined;
    });
    this.#handshake = { starter: call, session };
    return session;
  }

  /** Ends every session, here and on the server. A later call would open a new one. */
  async close(): Promise<void> {
    await Promise.all([...this.#unclosed].map((session) => session.close()));
  }

  async #connect(call: Call): Promise<Session> {
    const session = await findProtocol(this.#settings, (protocol) => this.#tryProtocol(protocol, call));
    this.#latest = session;
    const { protocol, protocolVersion } = session.info;
    this.#settings.emit({ type: 'connected', protocol, protocolVersion });
    return session;
  }

  async #tryProtocol(protocol: Protocol, call: Call): Promise<Session> {
    call.signal.throwIfAborted();
    const session = new Session(protocol, this.#newChannel, this.#settings, () => this.#unclosed.delete(session));
    this.#unclosed.add(session);
    await session.open(call);
    return session;
  }
}

/** Only an outage is the same for everyone. Any other failure may be down to the starter's credential or deadline. */
function isOutage(error: unknown): boolean {
  return error instanceof AttemptError && (error.reason === 'unavailable' || error.reason === 'cut');
}
