import { findHopwiseError, isHopwiseError, type Next } from '@hopwise/core';
import { amendError } from '@hopwise/core/internal';
import {
  ADDED_HEADERS,
  copyHeaders,
  discardBody,
  type HeaderRecord,
  type HopwiseInit,
  isReplayable,
  judgeResponse,
  quoteServerText,
  secretsInRequest,
  signOfLostSession,
  USER_INTERACTION,
} from '@hopwise/core/internal/http';
import { type Challenge, parseChallenge } from '../protocol/challenge.ts';
import { text } from '../protocol/fields.ts';
import { type Entry, proofKey } from '../store/entry.ts';
import { addToken, hasSession, type OutgoingRequest, sessionEnded } from '../tokens/login-sessions.ts';
import { tokenRejected } from '../tokens/rejection-limit.ts';
import { bindToLogin, opensStream } from './login-stream.ts';
import type { RequestAuthState, TokenSource } from './token-source.ts';

const MAX_REJECTIONS = 2;
/** A replay with a token that another process got, or with a new nonce, costs no refresh. This bounds those. */
const MAX_REPLAYS = 8;

/** Sends one hop of a request. To the MCP server it adds the token, and replays the request if that is rejected. */
export async function sendWithToken(
  source: TokenSource,
  next: Next,
  url: string | URL,
  init: HopwiseInit = {},
): Promise<Response> {
  const { tokens } = source;
  const { config } = tokens;
  const { sessions } = tokens.state;
  const { href, origin } = config.url;
  if (String(url) !== href && new URL(url).origin !== origin) return next(url, init);

  const method = init.method?.toUpperCase() ?? 'GET';
  const request: OutgoingRequest = { next, url, method, headers: copyHeaders(init) };
  const isStream = opensStream(request);
  const isBackground = isStream || init[USER_INTERACTION] === null;
  const state: RequestAuthState = { init, maxRejections: MAX_REJECTIONS, isBackground };
  const sentHeaders: HeaderRecord[] = [];
  let login = source.ready(init) ?? (await source.obtain(state));

  for (let replays = 0; ; replays++) {
    const loginId = login?.login_id ?? tokens.state.loginId;
    if (!sessions.admit(request, loginId)) return sessionEnded(request);
    const signing = addToken(config, request, login);
    if (signing) await signing;
    source.throwIfAborted(init);
    sentHeaders.push(request.headers);
    const hop: HopwiseInit = { ...init, headers: request.headers, [ADDED_HEADERS]: sentHeaders };
    const response = await next(url, hop);

    const { status } = response;
    const hasNewNonce = proofKey(login) && config.prover.noteNonce('resource', response.headers);
    if (status !== 401 && login) tokens.rejections.reset();
    const rejection = (status === 401 || status === 403) && (await readRejection(response, request, hop));
    if (!rejection) {
      if (response.ok) source.confirmStepUp(state);
      sessions.observe(request, response, loginId);
      return isStream && loginId ? bindToLogin(response, loginId, tokens) : response;
    }

    const { challenge, reason, isSafeToRepeat } = rejection;
    state.serverText = reason && quoteServerText(reason, knownSecrets(url, sentHeaders, login));
    try {
      if (replays === MAX_REPLAYS) throw tokenRejected(config);
      if (challenge.error === 'insufficient_scope' && login) {
        login = await source.stepUp(state, login, challenge);
      } else if (!hasNewNonce || challenge.error !== 'use_dpop_nonce') {
        login = await source.recover(state, login, challenge);
      }
    } catch (error) {
      init.signal?.throwIfAborted();
      // An error such as `LOGIN_REQUIRED` would invite its caller to run the tool again.
      if (!isSafeToRepeat) return response;
      const rejected = findHopwiseError(error, 'TOKEN_REJECTED');
      // This login opened the session, so it is the session that the server no longer accepts.
      if (rejected && hasSession(request) && !challenge.isOAuth) return response;
      // The server wants some other credential, such as an API key, which the caller can name better.
      if (isHopwiseError(error, 'LOGIN_REQUIRED') && (await source.lacksOAuth(state, challenge))) return response;
      discardBody(response);
      throw rejected ? amendError(rejected, { serverText: state.serverText }) : error;
    }
    // Its sender then gets the rejection, and its next request has the new token.
    if (!isSafeToRepeat || !isReplayable(init.body)) return response;
    discardBody(response);
    request.headers = { ...request.headers };
  }
}

/** Returns the values that the server could echo. If it is its own authorization server, it knows the login's too. */
function knownSecrets(url: string | URL, sentHeaders: HeaderRecord[], login: Entry | undefined): string[] {
  const stored = [login?.refresh_token, login?.client_secret].filter((secret) => secret !== undefined);
  return [...sentHeaders.flatMap((headers) => secretsInRequest(url, headers)), ...stored];
}

/** A 401 or 403 that asks for a token, or for one with more scopes. */
interface Rejection {
  challenge: Challenge;
  /** The server's own words, not yet redacted. */
  reason: string | undefined;
  /** False if the request may have run all the same. */
  isSafeToRepeat: boolean;
}

/** These only repeat the status. */
const SAYS_NOTHING = /^(invalid_token|insufficient_scope|unauthorized|forbidden)$/i;

/**
 * Reads a 401 or a 403 without consuming it. It returns `undefined` if the response is not about the token, and is the
 * caller's to read: servers also send a tool's own answer under a 401.
 */
async function readRejection(
  response: Response,
  request: OutgoingRequest,
  init: RequestInit,
): Promise<Rejection | undefined> {
  const challenge = parseChallenge(response.headers);
  if (response.status === 403 && challenge.error !== 'insufficient_scope') return undefined;

  const exchange = { send: request.next, url: request.url, init };
  const { verdict, isSafeToRepeat, body, message } = await judgeResponse(response, exchange);
  if (verdict === 'answered' || verdict === 'unknown') return undefined;

  const texts = [challenge.description, ...reasonsIn(message), plainText(body)];
  const reason = texts.map(text).find((said) => said && !SAYS_NOTHING.test(said));
  const isAboutSession = hasSession(request) && signOfLostSession(response.status, reason ?? '') === 'stated';
  return isAboutSession && !challenge.isOAuth ? undefined : { challenge, reason, isSafeToRepeat };
}

function reasonsIn({ error_description, error, message, detail }: Record<string, unknown> = {}): unknown[] {
  return [error_description, Object(error).message, message, detail, error];
}

/** A page or a document says nothing useful in one line. */
function plainText(content: string): string | undefined {
  return /^\s*[<{[]/.test(content) ? undefined : text(content.trim());
}
