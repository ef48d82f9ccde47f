import { findHopwiseError, isHopwiseError, type Next } from '@hopwise/core';
import {
  ADDED_HEADERS,
  amendError,
  copyHeaders,
  discardBody,
  type HeaderRecord,
  type InteractiveInit,
  isReplayable,
  quoteServerText,
  type RecordingInit,
  secretsInRequest,
  USER_INTERACTION,
} from '@hopwise/core/internal';
import type { ProviderConfig } from '../config/provider-config.ts';
import type { Challenge } from '../protocol/challenge.ts';
import { type Entry, proofKey } from '../store/entry.ts';
import { tokenRejected } from '../tokens/backoff.ts';
import type { TokenManager } from '../tokens/token-manager.ts';
import { addToken } from './add-token.ts';
import { bindToLogin, opensStream } from './login-stream.ts';
import { readRejection } from './rejection.ts';
import { hasSession, type OutgoingRequest, type Sessions, sessionEnded } from './sessions.ts';
import type { RequestAuthState, TokenSource } from './token-source.ts';

const MAX_REJECTIONS = 2;
/** A replay with a token that another process got, or with a new nonce, costs no refresh. This bounds those. */
const MAX_REPLAYS = 8;

/** Puts the token on requests to the MCP server, and replays a request whose token was rejected. */
export class Authorizer {
  readonly #config: ProviderConfig;
  readonly #tokens: TokenManager;
  readonly #source: TokenSource;
  readonly #sessions: Sessions;

  constructor(config: ProviderConfig, tokens: TokenManager, source: TokenSource, sessions: Sessions) {
    this.#config = config;
    this.#tokens = tokens;
    this.#source = source;
    this.#sessions = sessions;
  }

  /** Sends one hop of a request. */
  async send(next: Next, url: string | URL, init: InteractiveInit = {}): Promise<Response> {
    const { href, origin } = this.#config.url;
    if (String(url) !== href && new URL(url).origin !== origin) return next(url, init);

    const request: OutgoingRequest = {
      next,
      url,
      method: init.method?.toUpperCase() ?? 'GET',
      headers: copyHeaders(init),
    };
    const isStream = opensStream(request);
    const isBackground = isStream || init[USER_INTERACTION] === null;
    const state: RequestAuthState = { init, maxRejections: MAX_REJECTIONS, isBackground };
    const sentHeaders: HeaderRecord[] = [];
    let login = this.#source.ready(init) ?? (await this.#source.obtain(state));

    for (let replays = 0; ; replays++) {
      const loginId = login?.login_id ?? this.#tokens.loginId;
      if (!this.#sessions.admit(request, loginId)) return sessionEnded(request);
      const signing = addToken(this.#config, request, login);
      if (signing) await signing;
      this.#source.throwIfAborted(init);
      sentHeaders.push(request.headers);
      const hop: RecordingInit = { ...init, headers: request.headers, [ADDED_HEADERS]: sentHeaders };
      const response = await next(url, hop);

      const { status } = response;
      const hasNewNonce = proofKey(login) && this.#config.prover.noteNonce('resource', response.headers);
      if (status !== 401 && login) this.#tokens.resetRejections();
      const rejection = (status === 401 || status === 403) && (await readRejection(response, request, init.body));
      if (!rejection) {
        if (response.ok) this.#source.confirmStepUp(state);
        this.#sessions.observe(request, response, loginId);
        return isStream && loginId ? bindToLogin(response, loginId, this.#tokens, this.#sessions) : response;
      }

      const { challenge, reason } = rejection;
      state.serverText = reason && quoteServerText(reason, knownSecrets(url, sentHeaders, login));
      try {
        if (replays === MAX_REPLAYS) throw tokenRejected(this.#config);
        if (challenge.error === 'insufficient_scope' && login) {
          login = await this.#source.stepUp(state, login, challenge);
        } else if (!hasNewNonce || challenge.error !== 'use_dpop_nonce') {
          login = await this.#source.recover(state, login, challenge);
        }
      } catch (error) {
        if (await this.#isNotAboutOAuth(error, state, request, challenge)) return response;
        discardBody(response);
        const rejected = findHopwiseError(error, 'TOKEN_REJECTED');
        throw rejected ? amendError(rejected, { serverText: state.serverText }) : error;
      }
      // A streamed body cannot be sent again, so its sender gets the rejection. Its next request has the new token.
      if (!isReplayable(init.body)) return response;
      discardBody(response);
      request.headers = { ...request.headers };
    }
  }

  /** Tells whether a 401 that no new token fixed has another cause, which the caller can name better than `error`. */
  async #isNotAboutOAuth(
    error: unknown,
    state: RequestAuthState,
    request: OutgoingRequest,
    challenge: Challenge,
  ): Promise<boolean> {
    // This login opened the session, so it is the session that the server no longer accepts.
    if (isHopwiseError(error, 'TOKEN_REJECTED')) return hasSession(request) && !challenge.isOAuth;
    // The server wants some other credential, such as an API key.
    return isHopwiseError(error, 'LOGIN_REQUIRED') && this.#source.lacksOAuth(state, challenge);
  }
}

/** Gives the values that the server could echo. If it is its own authorization server, it knows the login's too. */
function knownSecrets(url: string | URL, sentHeaders: HeaderRecord[], login: Entry | undefined): string[] {
  const stored = [login?.refresh_token, login?.client_secret].filter((secret) => secret !== undefined);
  return [...sentHeaders.flatMap((headers) => secretsInRequest(url, headers)), ...stored];
}
