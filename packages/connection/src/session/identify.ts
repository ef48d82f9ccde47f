// Who is calling? No claim is read from a token: we cannot verify it, and a forged one would join another's session.
import { abortable, invalidOption, isPromise, withTimeout } from '@hopwise/core/internal';
import { checkHeaders, describeHop, type HeaderRecord } from '@hopwise/core/internal/http';
import type { HeaderProvider } from '@hopwise/origin-headers';
import type { Call } from '../call/call.ts';
import { type Caller, currentCaller, runAs } from '../call/caller.ts';
import type { McpConnectionOptions } from '../options.ts';

/** The identity of every call that names nobody. */
export const SHARED = '';

/** Headers that can say who is calling. One too many costs a session, and one too few mixes users. */
const NAMES_CALLER =
  /auth|(?<!idempotency-)key|token|secret|credential|password|cookie|jwt|user(?!-agent)|email|principal|tenant|account|behalf/;

/** Someone else's lookup may hang, and must not hold up this caller. */
const ASK_OTHERS_MS = 1000;

/** The only user that the header function has shown so far. */
interface SoleUser {
  id: string;
  /** The function's latest answer for them. */
  headers: HeaderRecord;
  caller: Caller;
}

/** Finds the id of each call, which is equal for calls that may share a session. */
export class Identifier {
  readonly #identity: McpConnectionOptions['identity'];
  readonly #headers: HeaderProvider | undefined;
  readonly #url: string;
  /** Headers that change on every request even with no caller, such as one-time keys. */
  readonly #nonces = new Set<string>();
  #first: SoleUser | undefined;
  #hasManyUsers = false;

  constructor({ identity, headers, url }: McpConnectionOptions) {
    this.#identity = identity;
    this.#headers = typeof headers === 'function' ? headers : undefined;
    this.#url = String(url);
  }

  /** Run it in the caller's async context. It returns a promise only where it has to wait. */
  idOf(call: Call): string | Promise<string> {
    if (this.#identity) return idOfName(this.#identity());
    const ofCall = call.headers ? keyOf(call.headers) : SHARED;
    if (!this.#headers) return ofCall;
    const ofFunction = andThen(this.#ask(call.signal), (headers) => this.#userWith(headers, call));
    return ofCall ? andThen(ofFunction, (id) => `${id}\0${ofCall}`) : ofFunction;
  }

  #userWith(headers: HeaderRecord, call: Call): string | Promise<string> {
    call.identity.unusedHeaders = headers;
    const key = this.#keyOf(headers);
    if (this.#first && key === this.#keyOf(this.#first.headers)) return this.#first.id;
    if (key === SHARED || this.#hasManyUsers) return key;
    if (this.#first) return this.#compareWithFirst(this.#first, headers, call);
    this.#first = { id: key, headers, caller: currentCaller() };
    return key;
  }

  /** Tells a renewed credential from a second user: one user gets the same answer in either's context. */
  async #compareWithFirst(first: SoleUser, headers: HeaderRecord, call: Call): Promise<string> {
    const askAs = (caller: Caller | undefined): Promise<HeaderRecord | undefined> => {
      const limit = { ms: ASK_OTHERS_MS, signals: [call.signal] };
      return withTimeout(limit, (signal) => runAs(caller, () => this.#ask(signal))).catch(() => undefined);
    };
    // One at a time, since a cache that is asked twice at once can miss twice, and return two tokens for one user.
    const ours = await this.#ask(call.signal);
    const theirs = await askAs(first.caller);

    if (!this.#areAlike(ours, headers) && !this.#areAlike(ours, theirs)) {
      const [one, two, three] = [await askAs(undefined), await askAs(undefined), await askAs(undefined)];
      for (const name in one) {
        const values = [one, two, three].flatMap((answer) => answer?.[name] ?? []);
        if (new Set(values).size === 3) this.#nonces.add(name);
      }
    }
    call.signal.throwIfAborted();

    if (this.#areAlike(ours, theirs)) {
      first.headers = call.identity.unusedHeaders = ours;
      return first.id;
    }
    this.#hasManyUsers = true;
    return this.#keyOf(headers);
  }

  #areAlike(one: HeaderRecord, other: HeaderRecord | undefined): boolean {
    return other !== undefined && this.#keyOf(one) === this.#keyOf(other);
  }

  #ask(signal: AbortSignal): HeaderRecord | Promise<HeaderRecord> {
    const values = this.#headers?.(describeHop(this.#url, { method: 'POST', signal }));
    return isPromise(values) ? abortable(values, signal).then(checkHeaders) : checkHeaders(values);
  }

  #keyOf(headers: HeaderRecord): string {
    return keyOf(headers, this.#nonces);
  }
}

/** Returns those of the headers that can say who is calling, as one text. */
function keyOf(headers: HeaderRecord, nonces?: ReadonlySet<string>): string {
  let key = SHARED;
  for (const name of Object.keys(headers).sort()) {
    if (NAMES_CALLER.test(name) && !nonces?.has(name)) key += `${name}:${headers[name]}\n`;
  }
  return key;
}

/** @throws `CONFIG_INVALID` */
function idOfName(name: unknown): string {
  if (name === undefined) return SHARED;
  if (typeof name === 'string') return `name:${name}`;
  // Nobody else will handle its rejection.
  if (isPromise(name)) Promise.resolve(name).catch(() => {});
  throw invalidOption('identity', 'must return a string or undefined, and cannot be async');
}

function andThen<T, U>(value: T | Promise<T>, next: (value: T) => U | Promise<U>): U | Promise<U> {
  return isPromise(value) ? value.then(next) : next(value);
}
