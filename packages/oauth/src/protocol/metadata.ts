import { findHopwiseError, type HopwiseError, isHopwiseError } from '@hopwise/core';
import { parseJson } from '@hopwise/core/internal';
import { displayUrl } from '@hopwise/core/internal/http';
import { addressProblem } from './address-guard.ts';
import { isTransientReply, request, type Transport, unavailable } from './http.ts';

/** A metadata document, and where it was found. */
export interface Document {
  url: string;
  fields: Record<string, unknown>;
}

/** Shows a URL that a server supplied, which may be any text at all. */
export function displayUntrusted(url: unknown): string {
  return typeof url === 'string' && /^https?:/i.test(url) && URL.canParse(url) ? displayUrl(url) : 'an invalid URL';
}

/** Returns an issuer that a server named, for an error's `issuer`, if it is safe to show and to paste into a config. */
export function printableIssuer(issuer: string): string | undefined {
  return /^https?:\/\/[\w.:[\]-]+(\/[\w.~%:/{}+-]*)?$/i.test(issuer) ? issuer : undefined;
}

/** Puts a well-known name between a URL's origin and its path: https://www.rfc-editor.org/rfc/rfc8414#section-3.1 */
export function wellKnown(name: string, { origin, pathname }: URL): string {
  return `${origin}/.well-known/${name}${pathname.replace(/\/$/, '')}`;
}

const TOO_LARGE = 'too large';

/** Looks for metadata documents, and remembers why each URL was a miss. */
export class MetadataSearch {
  /** Whether any URL had a document, even one that is of no use. */
  hasSeenDocument = false;
  readonly #transport: Transport;
  readonly #signal: AbortSignal | undefined;
  /** Each URL is asked once. A string says why it has no document. */
  readonly #results = new Map<string, Document | string>();
  readonly #misses = new Map<string, string>();

  constructor(transport: Transport, signal: AbortSignal | undefined) {
    this.#transport = transport;
    this.#signal = signal;
  }

  /** Each URL tried so far, and what was wrong with it. */
  get tried(): string {
    return [...this.#misses].map(([url, problem]) => `${displayUntrusted(url)} (${problem})`).join(', ');
  }

  /** Whether a reply was over the size limit, and so may have been a document. */
  get hasSeenTooLarge(): boolean {
    return [...this.#misses.values()].includes(TOO_LARGE);
  }

  /**
   * Returns the first document that `problemWith` has nothing against. One bad candidate does not end the search.
   * @throws `AUTH_UNAVAILABLE` if there is none and a candidate was down, since it may be the one that has it.
   */
  async find(urls: string[], problemWith: (document: Document) => string | undefined): Promise<Document | undefined> {
    let outage: HopwiseError | undefined;
    for (const url of new Set(urls)) {
      try {
        const result = this.#results.get(url) ?? (await this.#read(url));
        this.#results.set(url, result);
        const problem = typeof result === 'string' ? result : problemWith(result);
        if (!problem) return result as Document;
        this.#misses.set(url, problem);
      } catch (error) {
        const failure = findHopwiseError(error, 'AUTH_UNAVAILABLE');
        if (!failure) throw error;
        if (isHopwiseError(failure, 'REDIRECT_REFUSED')) this.#misses.set(url, 'its redirect is not safe to follow');
        else if (isHopwiseError(failure, 'LIMIT_EXCEEDED')) this.#misses.set(url, TOO_LARGE);
        else outage ??= failure;
      }
    }
    if (outage) throw outage;
    return undefined;
  }

  /** Returns the document, or says why there is none. */
  async #read(url: string): Promise<Document | string> {
    const problem = await addressProblem(this.#transport, url);
    if (problem) return `not visited: ${problem}`;
    const reply = await request(this.#transport, url, { signal: this.#signal });
    if (isTransientReply(reply)) throw unavailable(url, `failed (HTTP ${reply.status})`);
    if (reply.status !== 200) return `HTTP ${reply.status}`;
    // A site may answer every path with its home page.
    if (!reply.text.trimStart().startsWith('{')) return 'not a JSON object';
    this.hasSeenDocument = true;
    return parseJson(reply.text) ? { url, fields: reply.body } : 'not valid JSON';
  }
}

/** Tells whether `parent` is `child`, or lies above it on the same origin by whole path segments. */
export function contains(parent: string, child: string | URL): boolean {
  if (!URL.canParse(parent) || !URL.canParse(child)) return false;
  const asFolder = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/?$/, '/');
  return asFolder(new URL(child)).startsWith(asFolder(new URL(parent)));
}
