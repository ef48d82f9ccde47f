import { HopwiseError, type Next } from '@hopwise/core';
import {
  abortable,
  copyHeaders,
  discardBody,
  type HeaderRecord,
  type InteractiveInit,
  isReplayable,
  USER_INTERACTION,
} from '@hopwise/core/internal';
import { loginRequired, scopesRequired } from '../config/login-advice.ts';
import type { ProviderConfig } from '../config/provider-config.ts';
import { type LoginRequest, logIn } from '../login/log-in.ts';
import { type Challenge, parseChallenge } from '../protocol/challenge.ts';
import { discover } from '../protocol/discovery.ts';
import { parseScope, union } from '../protocol/scope.ts';
import { type Entry, isSameToken, proofKey } from '../store/entry.ts';
import { tokenRejected } from '../tokens/backoff.ts';
import type { TokenManager } from '../tokens/token-manager.ts';
import { SharedLogin } from './shared-login.ts';

/** What one request has been through. */
export interface RequestAuthState {
  init: InteractiveInit;
  /** How many tokens in a row may be refused before the next has to wait. */
  maxRejections: number;
  /** How the token in hand came to be issued, if that was for this request. */
  issuedBy?: 'refresh' | 'login';
}

const MAX_REJECTIONS = 2;
const MAX_STEP_UPS = 2;
/** A replay with a token that another process got, or with a new nonce, costs no refresh. This bounds those. */
const MAX_REPLAYS = 8;

/** Puts the token on requests, and decides what follows when the server refuses one. */
export class Authorizer {
  readonly #config: ProviderConfig;
  readonly #tokens: TokenManager;
  readonly #sharedLogin = new SharedLogin();
  /** For each set of scopes that the server still finds missing, how many logins have asked for it. */
  readonly #stepUps = new Map<string, number>();

  constructor(config: ProviderConfig, tokens: TokenManager) {
    this.#config = config;
    this.#tokens = tokens;
  }

  /** Sends one hop of a request. */
  async send(next: Next, url: string | URL, init: InteractiveInit = {}): Promise<Response> {
    const { href, origin } = this.#config.url;
    if (String(url) !== href && new URL(url).origin !== origin) return next(url, init);

    const state: RequestAuthState = { init, maxRejections: MAX_REJECTIONS };
    let login = this.ready(init) ?? (await this.obtain(state));
    let steppedUpFor: string | undefined;
    for (let replays = 0; ; replays++) {
      const headers = await this.#headers(url, init, login);
      this.#checkWanted(init);
      const response = await next(url, { ...init, headers });
      const hasNonce = proofKey(login) && this.#config.prover.noteNonce('resource', response.headers);
      if (response.status !== 401 && login) this.#tokens.resetRejections();
      const challenge = challengeToMeet(response);
      if (!challenge) {
        if (steppedUpFor !== undefined && response.ok) this.#stepUps.delete(steppedUpFor);
        return response;
      }

      // A stream cannot be sent again, so its sender gets the refusal, once the next attempt is sure to do better.
      const canReplay = isReplayable(init.body);
      if (canReplay) discardBody(response);
      try {
        if (replays === MAX_REPLAYS) throw tokenRejected(this.#config.url);
        if (challenge.error === 'insufficient_scope' && login) {
          steppedUpFor = challenge.scopes.join(' ');
          login = await this.#stepUp(state, login, challenge);
        } else if (!hasNonce || challenge.error !== 'use_dpop_nonce') {
          login = await this.recover(state, login, challenge);
        }
      } catch (error) {
        discardBody(response);
        throw error;
      }
      if (!canReplay) return response;
    }
  }

  /** Gives the login in memory if it needs no refresh. */
  ready(init: RequestInit): Entry | undefined {
    this.#checkWanted(init);
    return this.#tokens.ready;
  }

  /** Gives the login to send a request with. A machine logs in for it; a person is asked only once a server insists. */
  async obtain(state: RequestAuthState): Promise<Entry | undefined> {
    const login = await abortable(this.#tokens.current(), state.init.signal);
    if (!login && !this.#config.grant.needsUser) return this.#logIn(state, {});
    return login;
  }

  /** Gives the login to replay with after a 401 to `sent`. @throws `LOGIN_REQUIRED`, `TOKEN_REJECTED` and the like. */
  async recover(state: RequestAuthState, sent: Entry | undefined, challenge?: Challenge): Promise<Entry | undefined> {
    const tokens = this.#tokens;
    const { signal } = state.init;
    this.#checkWanted(state.init);
    if (state.issuedBy) {
      const stored = await abortable(tokens.load(), signal);
      if (!isSameToken(stored, sent)) return stored;
      const hasMoved = state.issuedBy === 'refresh' && (await this.#hasMoved(state, sent, challenge));
      if (!hasMoved) throw tokenRejected(this.#config.url);
    } else {
      const renewal = sent && (await abortable(tokens.renew(sent, state.maxRejections), signal));
      if (renewal?.wasIssued) {
        state.issuedBy = 'refresh';
        return renewal.login;
      }
      const current = await abortable(tokens.current(), signal);
      if (current?.access_token && !isSameToken(current, sent)) return current;
    }
    return this.#logInAgain(state, sent, challenge);
  }

  /** What is left when no refresh can help. */
  async #logInAgain(
    state: RequestAuthState,
    sent: Entry | undefined,
    challenge?: Challenge,
  ): Promise<Entry | undefined> {
    const tokens = this.#tokens;
    if (!this.#mayLogIn(state)) {
      if (tokens.endReason) throw new HopwiseError('LOGIN_REQUIRED', tokens.endReason.message);
      const { scopes } = this.#config;
      const reason = sent ? 'no longer takes the stored login' : 'needs a login';
      throw await loginRequired(this.#config, reason, scopes.length ? scopes : scopesIn(challenge, sent));
    }
    return this.#logIn(state, { challenge }, () => {
      if (sent) tokens.countRejection(state.maxRejections);
    });
  }

  async #headers(url: string | URL, init: RequestInit, login: Entry | undefined): Promise<HeaderRecord> {
    const headers = copyHeaders(init);
    const token = login?.access_token;
    const key = proofKey(login);
    if (token) headers.authorization = `${key ? 'DPoP' : 'Bearer'} ${token}`;
    else delete headers.authorization;
    if (key) headers.dpop = await this.#config.prover.prove(key, init.method ?? 'GET', url, token);
    return headers;
  }

  /** A refresh cannot widen a token's scope, so only a new login helps (RFC 6749 6). */
  async #stepUp(state: RequestAuthState, sent: Entry, challenge: Challenge): Promise<Entry | undefined> {
    const stored = await abortable(this.#tokens.load(), state.init.signal);
    if (!isSameToken(stored, sent)) return stored;

    const scopes = union(
      this.#config.scopes,
      parseScope(sent.requested_scope ?? sent.scope),
      scopesIn(challenge, sent),
    );
    const lacking = await scopesRequired(this.#config, scopes);
    if (!this.#mayLogIn(state)) throw lacking;
    // The login may have been replaced while the error was made.
    if (!isSameToken(this.#tokens.latest, sent)) return this.#tokens.latest;
    return this.#logIn(state, { challenge, scopes }, () => {
      const wanted = challenge.scopes.join(' ');
      const count = this.#stepUps.get(wanted) ?? 0;
      if (count === MAX_STEP_UPS) throw lacking;
      this.#stepUps.set(wanted, count + 1);
    });
  }

  #mayLogIn({ init }: RequestAuthState): boolean {
    return Boolean(!this.#config.grant.needsUser || (this.#config.login && init[USER_INTERACTION] !== null));
  }

  /** Joins the login in progress, or starts one if `admit` does not throw. */
  async #logIn(state: RequestAuthState, request: LoginRequest, admit?: () => void): Promise<Entry | undefined> {
    const { login: handler, grant } = this.#config;
    const done = this.#sharedLogin.join((signal) => {
      admit?.();
      return logIn(this.#config, this.#tokens, { ...request, handler, signal });
    }, state.init.signal);
    const attend = grant.needsUser ? state.init[USER_INTERACTION] : undefined;
    await (attend ? attend(done) : done);
    state.issuedBy = 'login';
    return this.#tokens.latest;
  }

  /** The old authorization server may go on refreshing tokens that the MCP server no longer takes. */
  async #hasMoved(
    state: RequestAuthState,
    sent: Entry | undefined,
    challenge: Challenge | undefined,
  ): Promise<boolean> {
    const { signal } = state.init;
    const found = await discover(this.#config, challenge, signal ?? undefined).catch(() => undefined);
    signal?.throwIfAborted();
    return found !== undefined && !found.guessedAfter && found.server.token_endpoint !== sent?.token_endpoint;
  }

  #checkWanted({ signal }: RequestInit): void {
    signal?.throwIfAborted();
    this.#tokens.closing.throwIfAborted();
  }
}

/** Gives the challenge of a 401, or of a 403 for lack of scope. Any other response is the caller's to read. */
function challengeToMeet({ status, headers }: Response): Challenge | undefined {
  if (status !== 401 && status !== 403) return undefined;
  const challenge = parseChallenge(headers);
  return status === 401 || challenge.error === 'insufficient_scope' ? challenge : undefined;
}

/** These are shown in errors, so a server must not be able to echo the token through them. */
function scopesIn(challenge: Challenge | undefined, sent: Entry | undefined): string[] {
  const token = sent?.access_token;
  return challenge?.scopes.filter((scope) => !token || !scope.includes(token)) ?? [];
}
