import { sleep } from '@hopwise/core/internal';
import { assertConfig } from '../config/check-options.ts';
import type { Challenge } from '../protocol/challenge.ts';
import type { RequestAuthState, TokenSource } from '../request/token-source.ts';
import { type Entry, proofKey } from '../store/entry.ts';
import type { TokenManager } from '../tokens/token-manager.ts';

/** An SDK never says that a token worked, so several real expiries in a row look like rejections. */
const MAX_REJECTIONS = 10;
const QUIET_MS = 250;
const MAX_QUIET_WAITS = 8;

const newAuthState = (): RequestAuthState => ({ init: {}, maxRejections: MAX_REJECTIONS });

/**
 * Serves an SDK that sends the requests itself, and reports a 401 without saying which token it had sent.
 *
 * Calls that meet one expiry report it one by one, and a late report would pass for a rejection of the new token. So all
 * reports share one recovery, which ends only once they have stopped coming. SDK 1.x needs that wait too: it fails
 * any call whose 401 arrives just after a recovery.
 */
export class SdkTokens {
  readonly #tokens: TokenManager;
  readonly #source: TokenSource;
  #lastGiven: Entry | undefined;
  #reports = 0;
  #recovery?: Promise<unknown>;

  constructor(tokens: TokenManager, source: TokenSource) {
    this.#tokens = tokens;
    this.#source = source;
  }

  async token(): Promise<string | undefined> {
    const login = this.#source.ready({}) ?? (await this.#source.obtain(newAuthState()));
    assertConfig(!proofKey(login), 'A DPoP token needs a proof on each request. Use the oauth() middleware.');
    this.#lastGiven = login;
    return login?.access_token;
  }

  async report(challenge: Challenge | undefined): Promise<void> {
    this.#reports++;
    this.#recovery ??= this.#recover(challenge).finally(() => {
      this.#recovery = undefined;
    });
    await this.#recovery;
  }

  async #recover(challenge: Challenge | undefined): Promise<void> {
    await this.#source.recover(newAuthState(), this.#lastGiven, challenge);
    for (let waits = 0, seen = 0; seen !== this.#reports && waits < MAX_QUIET_WAITS; waits++) {
      seen = this.#reports;
      await sleep(QUIET_MS, this.#tokens.closing);
    }
  }
}
