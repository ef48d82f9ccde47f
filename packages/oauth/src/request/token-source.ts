import { HopwiseError, isHopwiseError } from '@hopwise/core';
import { abortable, amendError, isTransient } from '@hopwise/core/internal';
import { displayUrl, type HopwiseInit, USER_INTERACTION } from '@hopwise/core/internal/http';
import { howToLogIn } from '../config/login-advice.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { type LoginRequest, logIn } from '../login/log-in.ts';
import type { Challenge } from '../protocol/challenge.ts';
import { type Discovery, discover } from '../protocol/discovery.ts';
import { parseScope, union } from '../protocol/fields.ts';
import { type Entry, isSameToken } from '../store/entry.ts';
import { Countdown } from '../tokens/countdown.ts';
import { tokenRejected } from '../tokens/rejection-limit.ts';
import type { TokenManager } from '../tokens/token-manager.ts';

/** One request's progress in getting a token that the server accepts. */
export interface RequestAuthState {
  init: HopwiseInit;
  /** How many tokens in a row may be rejected before the next has to wait. */
  maxRejections: number;
  /** Whether the program may exit without waiting for this request. */
  isBackground?: boolean;
  /** How the token in hand was issued, if that was for this request. */
  issuedBy?: 'refresh' | 'login';
  /** The scopes that the server last found missing, if it did. */
  missingScope?: string;
  /** The reason for the last rejection, redacted. */
  serverText?: string;
}

const MAX_STEP_UPS = 2;
/** After this long a scope is asked for again, since an administrator may have granted it. */
const STEP_UP_PAUSE_MS = 3_600_000;

/** Gets a request its token, and a new one when the server rejects that: by a refresh, or else by a login. */
export class TokenSource {
  readonly tokens: TokenManager;
  readonly #config: ProviderConfig;
  readonly #sharedLogin = new SharedLogin();
  /** For each set of scopes that the server still finds missing, how many logins have asked for it. */
  readonly #stepUps = new Map<string, { count: number; pause: Countdown }>();

  constructor(tokens: TokenManager) {
    this.tokens = tokens;
    this.#config = tokens.config;
  }

  /** Returns the login in memory if it can be used at once. */
  ready(init: RequestInit): Entry | undefined {
    this.throwIfAborted(init);
    return this.tokens.ready;
  }

  /** Returns the login to send a request with. A machine logs in for it. A user is asked only after a 401. */
  async obtain(state: RequestAuthState): Promise<Entry | undefined> {
    try {
      const login = await abortable(this.tokens.current(state), state.init.signal);
      if (login || this.#config.grant.needsUser) return login;
    } catch (error) {
      this.#throwUnlessLoginHelps(state, error);
    }
    return this.#logIn(state, {});
  }

  /** Returns the login to replay with after a 401 to `sent`. @throws `LOGIN_REQUIRED`, `TOKEN_REJECTED` and the like. */
  async recover(state: RequestAuthState, sent: Entry | undefined, challenge?: Challenge): Promise<Entry | undefined> {
    const { tokens } = this;
    const { signal } = state.init;
    this.throwIfAborted(state.init);
    if (challenge?.needsDpop) this.#config.prover.isRequired = true;
    if (state.issuedBy) {
      const stored = await abortable(tokens.load(), signal);
      if (!isSameToken(stored, sent)) return stored;
      const hasMoved = state.issuedBy === 'refresh' && (await this.#hasIssuerMoved(state, sent, challenge));
      if (!hasMoved) throw tokenRejected(this.#config);
    } else {
      try {
        if (sent && (await abortable(tokens.renew(sent, state.maxRejections), signal))) {
          state.issuedBy = 'refresh';
          return tokens.state.login;
        }
        const current = await abortable(tokens.current(state), signal);
        if (current?.access_token && !isSameToken(current, sent)) return current;
      } catch (error) {
        this.#throwUnlessLoginHelps(state, error);
      }
    }
    return this.#logInAgain(state, sent, challenge);
  }

  /**
   * Returns the login to replay with after a 403 for lack of scope. A refresh cannot widen a token's scope, so only a new
   * login helps: https://modelcontextprotocol.io/specification/2025-11-25/basic/authorization#scope-challenge-handling
   */
  async stepUp(state: RequestAuthState, sent: Entry, challenge: Challenge): Promise<Entry | undefined> {
    const wanted = challenge.scopes.join(' ');
    state.missingScope = wanted;
    const stored = await abortable(this.tokens.load(), state.init.signal);
    if (!isSameToken(stored, sent)) return stored;

    const granted = parseScope(sent.requested_scope ?? sent.scope);
    const scopes = union(this.#config.scopes, granted, scopesIn(challenge, sent));
    const reason = `needs the scopes "${scopes.join(' ')}"`;
    const lacking = amendError(await this.#loginRequired(state, reason, scopes), { scopes });
    if (!this.#mayLogIn(state)) throw lacking;
    // The login may have been replaced while the error was made.
    if (!isSameToken(this.tokens.state.login, sent)) return this.tokens.state.login;
    let uncount: (() => void) | undefined;
    const admit = (): void => {
      const earlier = this.#stepUps.get(wanted);
      const count = earlier && !earlier.pause.isOver ? earlier.count : 0;
      if (count === MAX_STEP_UPS) throw lacking;
      const tries = { count: count + 1, pause: new Countdown(STEP_UP_PAUSE_MS) };
      this.#stepUps.set(wanted, tries);
      uncount = () => tries.count--;
    };
    return this.#logIn(state, { challenge, scopes }, admit).catch((error: unknown) => {
      // An outage says nothing of whether the scopes can be had.
      if (isTransient(error)) uncount?.();
      throw error;
    });
  }

  /** Notes that the server accepted a request, so that any step-up for it has worked. */
  confirmStepUp({ missingScope }: RequestAuthState): void {
    if (missingScope !== undefined) this.#stepUps.delete(missingScope);
  }

  /**
   * Tells whether nothing shows that the server uses OAuth: there has been no login, and it has no metadata. A Bearer
   * challenge alone does not show it, since servers that want an API key send one too.
   */
  async lacksOAuth(state: RequestAuthState, challenge: Challenge): Promise<boolean> {
    if (challenge.resourceMetadata || this.tokens.state.loginId) return false;
    return Boolean((await this.#discover(state, challenge))?.guessedAfter);
  }

  /** @throws The reason of the request's signal, or `CLOSED`. */
  throwIfAborted({ signal }: RequestInit): void {
    signal?.throwIfAborted();
    this.tokens.closing.throwIfAborted();
  }

  /** Starts a login when no refresh can help. @throws `LOGIN_REQUIRED` if this request may not start one. */
  async #logInAgain(
    state: RequestAuthState,
    sent: Entry | undefined,
    challenge?: Challenge,
  ): Promise<Entry | undefined> {
    const { tokens } = this;
    if (this.#mayLogIn(state)) {
      return this.#logIn(state, { challenge }, () => sent && tokens.rejections.countLogin(state.maxRejections));
    }
    if (tokens.state.endReason) throw tokens.state.endReason;
    const { scopes } = this.#config;
    const reason = sent ? 'no longer accepts the stored login' : 'needs a login';
    throw await this.#loginRequired(state, reason, scopes.length ? scopes : scopesIn(challenge, sent));
  }

  /** Says that the user has to log in, why, and how. `scopes` are those to ask for, if they are known. */
  async #loginRequired({ serverText }: RequestAuthState, reason: string, scopes: string[]): Promise<HopwiseError> {
    const advice = await howToLogIn(this.#config, scopes);
    return new HopwiseError('LOGIN_REQUIRED', `${displayUrl(this.#config.url)} ${reason}.`, { serverText, advice });
  }

  /** A refresh fails with `LOGIN_REQUIRED` if it is not safe to send, or if its client may be what was rejected. */
  #throwUnlessLoginHelps(state: RequestAuthState, error: unknown): void {
    if (!isHopwiseError(error, 'LOGIN_REQUIRED') || !this.#mayLogIn(state)) throw error;
  }

  #mayLogIn({ init }: RequestAuthState): boolean {
    return Boolean(!this.#config.grant.needsUser || (this.#config.login && init[USER_INTERACTION] !== null));
  }

  /** Joins the login in progress, or starts one if `admit` does not throw. */
  async #logIn(state: RequestAuthState, request: LoginRequest, admit?: () => void): Promise<Entry | undefined> {
    const { login: handler, grant } = this.#config;
    const { tokens } = this;
    // The user logs in so that this request can go on, so its session stays.
    const { loginId } = tokens.state;
    const save: LoginRequest['save'] = (obtain) => tokens.establish(obtain, loginId);
    const done = this.#sharedLogin.join((signal) => {
      admit?.();
      return logIn(tokens, { ...request, handler, signal, save });
    }, state.init.signal);
    const waitForUser = grant.needsUser ? state.init[USER_INTERACTION] : undefined;
    await (waitForUser ? waitForUser(done) : done);
    state.issuedBy = 'login';
    return tokens.state.login;
  }

  /** The old authorization server may go on refreshing tokens that the MCP server no longer accepts. */
  async #hasIssuerMoved(state: RequestAuthState, sent: Entry | undefined, challenge?: Challenge): Promise<boolean> {
    const found = await this.#discover(state, challenge);
    return found !== undefined && !found.guessedAfter && found.server.token_endpoint !== sent?.token_endpoint;
  }

  /** This discovery only helps to pick an error, so a failure of its own is not reported. */
  async #discover({ init }: RequestAuthState, challenge: Challenge | undefined): Promise<Discovery | undefined> {
    const found = await discover(this.#config, challenge, init.signal ?? undefined).catch(() => undefined);
    init.signal?.throwIfAborted();
    return found;
  }
}

/** These are shown in errors, so a server must not be able to echo the token through them. */
function scopesIn(challenge: Challenge | undefined, sent: Entry | undefined): string[] {
  const token = sent?.access_token;
  return challenge?.scopes.filter((scope) => !token || !scope.includes(token)) ?? [];
}

/** One login for all the requests that need one at the same time. It is given up when the last of them gives up. */
class SharedLogin {
  #run?: { done: Promise<void>; controller: AbortController; waiters: number };

  /** Waits for the login in progress, or for the one that `start` begins. */
  async join(start: (signal: AbortSignal) => Promise<void>, signal: AbortSignal | null | undefined): Promise<void> {
    signal?.throwIfAborted();
    if (!this.#run) {
      const controller = new AbortController();
      this.#run = { done: start(controller.signal), controller, waiters: 0 };
    }
    const run = this.#run;
    run.waiters++;
    try {
      await abortable(run.done, signal);
    } finally {
      if (--run.waiters === 0) {
        this.#run = undefined;
        run.controller.abort();
      }
    }
  }
}
