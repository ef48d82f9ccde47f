import { copyHeaders, type HeaderRecord, type Trip } from '@hopwise/core/internal/http';
import { redirectError, USE_FINAL_URL } from './next-request.ts';
import type { FollowRedirectsOptions } from './options.ts';

/** Headers that describe a message, and say nothing of who sends it. The session id has a rule of its own. */
const DESCRIBES_MESSAGE =
  /^(accept(-.+)?|content-.+|range|user-agent|last-event-id|mcp-(protocol-version|method|name|param-.+))$/;

const DEFAULT_MAX_HOPS = 20;

/** One request across its hops: where it may go, and what may go with it. */
export class RedirectTrip implements Trip {
  isAway = false;
  readonly #start: string | URL;
  /** The options of each follower that the request has passed, the outermost first. */
  readonly #followers: FollowRedirectsOptions[];
  /** Whether the last hop stayed in our sight until it was sent. */
  #wasSeenToEnd = false;
  #sent: { url: string; headers: HeaderRecord } | undefined;

  constructor(start: string | URL, options: FollowRedirectsOptions) {
    this.#start = start;
    this.#followers = [options];
  }

  obey(options: FollowRedirectsOptions): void {
    if (!this.#followers.includes(options)) this.#followers.push(options);
  }

  /** Returns the values that the followers have for an option. */
  all<Name extends keyof FollowRedirectsOptions>(name: Name): NonNullable<FollowRedirectsOptions[Name]>[] {
    return this.#followers.map((options) => options[name]).filter((value) => value != null);
  }

  /** Takes the request's next hop. @throws `REDIRECT_REFUSED` */
  moveTo(from: URL, to: URL, hopsSoFar: number): void {
    const [maxHops = DEFAULT_MAX_HOPS] = this.all('maxHops').sort((one, other) => one - other);
    if (hopsSoFar >= maxHops)
      throw redirectError(from, to, `more than ${maxHops} hops`, 'Check the server for a loop.');

    const start = new URL(this.#start);
    this.isAway = to.origin !== start.origin;
    if (!this.isAway) return;
    const choices = this.all('crossOrigin');
    if (choices.includes(false)) throw redirectError(start, to, '"crossOrigin" is false', USE_FINAL_URL);
    const isUpgrade = to.protocol === 'https:' && to.host === start.host;
    if (this.#wasSeenToEnd || isUpgrade || choices.includes(true)) return;
    const advice =
      'Write your wrapper as middleware that spreads init, in compose(wrapper)(fetch). ' +
      'If it adds no credential, list followRedirects({ crossOrigin: true }) before it.';
    throw redirectError(start, to, 'your fetch or middleware could add a credential unseen', advice);
  }

  mayLeave(name: string): boolean {
    const has = (list: readonly string[]): boolean => list.some((listed) => listed.toLowerCase() === name);
    if (this.all('sensitiveHeaders').some(has)) return false;
    return DESCRIBES_MESSAGE.test(name) || this.all('keepHeaders').some(has);
  }

  /** Returns `init` with only the headers that may leave. Any other keeps its value in `ours`, if it has one there. */
  withoutCredentials(init: RequestInit, ours: HeaderRecord = {}): RequestInit {
    const headers = new Headers();
    for (const [name, value] of new Headers(init.headers)) {
      if (this.mayLeave(name)) headers.set(name, value);
      else if (Object.hasOwn(ours, name)) headers.set(name, ours[name] as string);
    }
    return { ...init, headers };
  }

  noteSent(url: string | URL, init: RequestInit, isFinal: boolean): void {
    this.#wasSeenToEnd = isFinal;
    if (this.isAway) this.#sent = { url: String(url), headers: copyHeaders(init) };
  }

  undoAdditions(url: string | URL, init: RequestInit): RequestInit {
    const { url: target = url, headers } = this.#sent ?? {};
    if (String(url) === target) return this.withoutCredentials(init, headers);
    // A key can go in the query or the path, and we cannot tell which part of a changed URL is one.
    const advice = 'Have it change only URLs on its own origin.';
    throw redirectError(this.#start, target, 'middleware changed the URL', advice);
  }
}
