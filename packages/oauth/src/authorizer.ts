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
import type { Context } from './context.ts';
import { tokenRejected } from './login/backoff.ts';
import { loginRequired, scopesRequired } from './login/command.ts';
import { type Entry, isSameToken, proofKey } from './login/entry.ts';
import type { Keeper } from './login/keeper.ts';
import { type LoginRequest, logIn } from './login/log-in.ts';
import { SharedLogin } from './login/shared-login.ts';
import { type Challenge, parseChallenge } from './protocol/challenge.ts';
import { discover } from './protocol/discovery.ts';
import { parseScope, union } from './protocol/scope.ts';

/** What one request has been through. */
export interface Journey {
  init: InteractiveInit;
  /** How many tokens in a row may be refused before the next has to wait. */
  patience: number;
  /** How the token in hand came to be issued, if that was for this request. */
  issuedBy?: 'refresh' | 'login';
}

const PATIENCE = 2;
const MAX_STEP_UPS = 2;
/** A replay with a token that another process got, or with a new nonce, costs no refresh. This bounds those. */
const MAX_REPLAYS = 8;

/** Puts the token on requests, and decides what follows when the server refuses one. */
export class Authorizer {
  readonly #context: Context;
  readonly #keeper: Keeper;
  readonly #sharedLogin = new SharedLogin();
  /** For each set of scopes that the server still finds missing, how many logins have asked for it. */
  readonly #stepUps = new Map<string, number>();

  constructor(context: Context, keeper: Keeper) {
    this.#context = context;
    this.#keeper = keeper;
  }

  /** Sends one hop of a request. */
  async send(next: Next, url: string | URL, init: InteractiveInit = {}): Promise<Response> {
    const { href, origin } = this.#context.url;
    if (String(url) !== href && new URL(url).origin !== origin) return next(url, init);

    const journey: Journey = { init, patience: PATIENCE };
    let login = this.ready(init) ?? (await this.obtain(journey));
    let steppedUpFor: string | undefined;
    for (let replays = 0; ; replays++) {
      const headers = await this.#headers(url, init, login);
      this.#checkWanted(init);
      const response = await next(url, { ...init, headers });
      const hasNonce = proofKey(login) && this.#context.prover.noteNonce('resource', response.headers);
      if (response.status !== 401 && login) this.#keeper.backoff.reset();
      const challenge = challengeToMeet(response);
      if (!challenge) {
        if (steppedUpFor !== undefined && response.ok) this.#stepUps.delete(steppedUpFor);
        return response;
      }

      // A stream cannot be sent again, so its sender gets the refusal, once the next attempt is sure to do better.
      const canReplay = isReplayable(init.body);
      if (canReplay) discardBody(response);
      try {
        if (replays === MAX_REPLAYS) throw tokenRejected(this.#context.url);
        if (challenge.error === 'insufficient_scope' && login) {
          steppedUpFor = challenge.scopes.join(' ');
          login = await this.#stepUp(journey, login, challenge);
        } else if (!hasNonce || challenge.error !== 'use_dpop_nonce') {
          login = await this.recover(journey, login, challenge);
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
    return this.#keeper.ready;
  }

  /** Gives the login to send a request with. A machine logs in for it; a person is asked only once a server insists. */
  async obtain(journey: Journey): Promise<Entry | undefined> {
    const login = await abortable(this.#keeper.current(), journey.init.signal);
    if (!login && this.#context.machineGrant) return this.#logIn(journey, {});
    return login;
  }

  /** Gives the login to replay with after a 401 to `sent`. @throws `LOGIN_REQUIRED`, `TOKEN_REJECTED` and the like. */
  async recover(journey: Journey, sent: Entry | undefined, challenge?: Challenge): Promise<Entry | undefined> {
    const keeper = this.#keeper;
    const { signal } = journey.init;
    this.#checkWanted(journey.init);
    if (journey.issuedBy) {
      const stored = await abortable(keeper.load(), signal);
      if (!isSameToken(stored, sent)) return stored;
      const hasMoved = journey.issuedBy === 'refresh' && (await this.#hasMoved(journey, sent, challenge));
      if (!hasMoved) throw tokenRejected(this.#context.url);
    } else {
      if (sent && (await abortable(keeper.renew(sent, journey.patience), signal))) {
        journey.issuedBy = 'refresh';
        return keeper.login;
      }
      const current = await abortable(keeper.current(), signal);
      if (current?.access_token && !isSameToken(current, sent)) return current;
    }
    return this.#logInAgain(journey, sent, challenge);
  }

  /** What is left when no refresh can help. */
  async #logInAgain(journey: Journey, sent: Entry | undefined, challenge?: Challenge): Promise<Entry | undefined> {
    const keeper = this.#keeper;
    if (!this.#mayLogIn(journey)) {
      if (keeper.ended) throw new HopwiseError('LOGIN_REQUIRED', keeper.ended.message);
      const { scopes } = this.#context;
      const reason = sent ? 'no longer takes the stored login' : 'needs a login';
      throw await loginRequired(this.#context, reason, scopes.length ? scopes : scopesIn(challenge, sent));
    }
    return this.#logIn(journey, { challenge }, () => {
      if (!sent) return;
      keeper.backoff.check(journey.patience);
      keeper.backoff.noteReplacement();
    });
  }

  async #headers(url: string | URL, init: RequestInit, login: Entry | undefined): Promise<HeaderRecord> {
    const headers = copyHeaders(init);
    const token = login?.access_token;
    const key = proofKey(login);
    if (token) headers.authorization = `${key ? 'DPoP' : 'Bearer'} ${token}`;
    else delete headers.authorization;
    if (key) headers.dpop = await this.#context.prover.prove(key, init.method ?? 'GET', url, token);
    return headers;
  }

  /** A refresh cannot widen a token's scope, so only a new login helps (RFC 6749 6). */
  async #stepUp(journey: Journey, sent: Entry, challenge: Challenge): Promise<Entry | undefined> {
    const stored = await abortable(this.#keeper.load(), journey.init.signal);
    if (!isSameToken(stored, sent)) return stored;

    const scopes = union(
      this.#context.scopes,
      parseScope(sent.requested_scope ?? sent.scope),
      scopesIn(challenge, sent),
    );
    const lacking = await scopesRequired(this.#context, scopes);
    if (!this.#mayLogIn(journey)) throw lacking;
    // The login may have been replaced while the error was made.
    if (!isSameToken(this.#keeper.login, sent)) return this.#keeper.login;
    return this.#logIn(journey, { challenge, scopes }, () => {
      const wanted = challenge.scopes.join(' ');
      const count = this.#stepUps.get(wanted) ?? 0;
      if (count === MAX_STEP_UPS) throw lacking;
      this.#stepUps.set(wanted, count + 1);
    });
  }

  #mayLogIn({ init }: Journey): boolean {
    return Boolean(this.#context.machineGrant || (this.#context.login && init[USER_INTERACTION] !== null));
  }

  /** Joins the login in progress, or starts one if `admit` does not throw. */
  async #logIn(journey: Journey, request: LoginRequest, admit?: () => void): Promise<Entry | undefined> {
    const { login: handler, machineGrant } = this.#context;
    const done = this.#sharedLogin.join((signal) => {
      admit?.();
      return logIn(this.#context, this.#keeper, { ...request, handler, signal });
    }, journey.init.signal);
    const attend = machineGrant ? undefined : journey.init[USER_INTERACTION];
    await (attend ? attend(done) : done);
    journey.issuedBy = 'login';
    return this.#keeper.login;
  }

  /** The old authorization server may go on refreshing tokens that the MCP server no longer takes. */
  async #hasMoved(journey: Journey, sent: Entry | undefined, challenge: Challenge | undefined): Promise<boolean> {
    const { signal } = journey.init;
    const found = await discover(this.#context, challenge, signal ?? undefined).catch(() => undefined);
    signal?.throwIfAborted();
    return found !== undefined && !found.guessedAfter && found.server.token_endpoint !== sent?.token_endpoint;
  }

  #checkWanted({ signal }: RequestInit): void {
    signal?.throwIfAborted();
    this.#keeper.closing.throwIfAborted();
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
