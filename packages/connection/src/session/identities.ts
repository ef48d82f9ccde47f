import { unrefTimer } from '@hopwise/core/internal';
import type { Call } from '../call/call.ts';
import { currentCaller, runAs } from '../call/call.ts';
import type { McpConnectionOptions } from '../options.ts';
import type { Settings } from '../settings.ts';
import { Identifier, SHARED } from './identify.ts';
import type { Remote } from './remote.ts';
import { Sessions } from './sessions.ts';

const IDLE_MS = 600_000;
const SWEEP_MS = 60_000;
const MAX_IDENTITIES = 1000;

export type Work<T> = (call: Call, sessions: Sessions) => Promise<T>;

interface Identity {
  id: string;
  sessions: Sessions;
  /** How many of its calls are in flight. */
  calls: number;
  usedAt: number;
}

/** The callers of one connection. Servers tie a session to whoever opened it, so each identity has its own. */
export class Identities {
  readonly #remote: Remote;
  readonly #settings: Settings;
  readonly #identifier: Identifier;
  readonly #byId = new Map<string, Identity>();
  readonly #closing = new Set<Promise<unknown>>();
  #sweeper: ReturnType<typeof setInterval> | undefined;

  constructor(options: McpConnectionOptions, settings: Settings, remote: Remote) {
    this.#remote = remote;
    this.#settings = settings;
    this.#identifier = new Identifier(options);
  }

  /** Runs `work` with the sessions of whoever makes `call`. */
  async run<T>(call: Call, work: Work<T>): Promise<T> {
    let id = call.identity.id ?? this.#identifier.idOf(call);
    if (typeof id !== 'string') id = await id;
    // The connection may have closed meanwhile, and nothing would end a new session.
    call.signal.throwIfAborted();
    call.identity.id = id;

    const identity = this.#byId.get(id) ?? this.#add(id);
    if (id !== SHARED) identity.sessions.settings.owner = currentCaller(call.headers);
    identity.calls++;
    if (call.onElicit) identity.sessions.expectQuestions();
    try {
      return await work(call, identity.sessions);
    } finally {
      identity.calls--;
      identity.usedAt = performance.now();
      // Otherwise a flood of bad credentials would push out the sessions of good ones.
      if (identity.sessions.isUnopened) this.#dropIfUnused(identity);
    }
  }

  /** Ends every session, here and on the server. */
  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    const closing = Array.from(this.#byId.values(), ({ sessions }) => sessions.close());
    await Promise.all([...closing, ...this.#closing]);
  }

  #add(id: string): Identity {
    const sessions = new Sessions(this.#remote, { ...this.#settings, owner: undefined });
    const identity = { id, sessions, calls: 0, usedAt: performance.now() };
    if (this.#byId.size >= MAX_IDENTITIES) this.#sweep(MAX_IDENTITIES - 1);
    this.#byId.set(id, identity);
    const sweep = (): void => this.#sweep(MAX_IDENTITIES);
    if (this.#byId.size > 1) this.#sweeper ??= runAs(undefined, () => unrefTimer(setInterval(sweep, SWEEP_MS)));
    return identity;
  }

  /** Drops the identities that are idle, or beyond `most`. Subscribers do not count, or they could leave no room. */
  #sweep(most: number): void {
    const counted = [...this.#byId.values()].filter(({ sessions }) => !sessions.subscriptions.subscriber);
    counted.sort((one, other) => other.usedAt - one.usedAt);
    for (const [rank, identity] of counted.entries()) {
      if (rank >= most || performance.now() - identity.usedAt >= IDLE_MS) this.#dropIfUnused(identity);
    }
  }

  /** The last identity stays, so that a program with one user keeps its session for as long as it runs. */
  #dropIfUnused({ id, calls, sessions }: Identity): void {
    if (calls > 0 || sessions.subscriptions.subscriber || this.#byId.size === 1) return;
    this.#byId.delete(id);
    // Another identity's call may have caused this, and its credential must not go on the DELETE.
    const closing = runAs(undefined, () => sessions.close());
    this.#closing.add(closing);
    void closing.then(() => this.#closing.delete(closing));
    if (this.#byId.size > 1) return;
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
  }
}
