import { HopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal/http';
import type { ProviderConfig } from '../config/provider-config.ts';
import { ID_TOKEN_ADVICE } from '../quirks/providers.ts';
import { Countdown } from './countdown.ts';

const FIRST_PAUSE_MS = 1000;
const MAX_PAUSE_MS = 60_000;
/** Rejections that are further apart than this are unrelated. */
const FORGET_AFTER_MS = 2 * MAX_PAUSE_MS;

/** Limits how often tokens are requested for an MCP server that rejects every one of them. */
export class RejectionLimit {
  readonly #config: ProviderConfig;
  /** How many rejected tokens were replaced since the server last accepted one. */
  #replacements = 0;
  #forget = new Countdown(0);

  constructor(config: ProviderConfig) {
    this.#config = config;
  }

  /** @throws `TOKEN_REJECTED` if `maxRejections` replacements have not helped, and the pause after the last is not over. */
  check(maxRejections: number): void {
    if (this.#forget.isOver) this.reset();
    if (this.#replacements < maxRejections) return;
    const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (this.#replacements - maxRejections), MAX_PAUSE_MS);
    const elapsedMs = FORGET_AFTER_MS - this.#forget.remainingMs;
    if (elapsedMs < pauseMs) throw tokenRejected(this.#config, Math.round(pauseMs - elapsedMs));
  }

  noteReplacement(): void {
    this.#replacements++;
    this.#forget = new Countdown(FORGET_AFTER_MS);
  }

  /** Counts a login that is to replace a rejected token. @throws As {@link check} does. */
  countLogin(maxRejections: number): void {
    this.check(maxRejections);
    this.noteReplacement();
  }

  /** The server has accepted a token, or the user has asked for a login. */
  reset(): void {
    this.#replacements = 0;
  }
}

/** The error for a server that answers 401 to a new token. */
export function tokenRejected({ url, grant, bearer }: ProviderConfig, retryAfterMs?: number): HopwiseError {
  const canUseIdToken = grant.needsUser && bearer !== 'id_token';
  const advice = [
    'Check that "resource" and "scope" are what it expects, and that this account may use it.',
    canUseIdToken && ID_TOKEN_ADVICE,
    grant.needsUser && 'Then log in again.',
  ];
  return new HopwiseError('TOKEN_REJECTED', `${displayUrl(url)} rejected a token that was just issued.`, {
    advice: advice.filter(Boolean).join(' '),
    option: 'resource',
    retryAfterMs,
  });
}
