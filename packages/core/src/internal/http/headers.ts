import { HopwiseError } from '../../errors.ts';
import { isPromise } from '../abort.ts';
import { ADDED_HEADERS, type HopwiseInit } from './init.ts';

/** Any `HeadersInit`. An `undefined` value means no header. */
export type HeaderValues =
  Headers | Iterable<readonly [string, string | undefined]> | string[][] | Record<string, string | undefined>;

export const HEADER_NAME: RegExp = /^[\w!#$%&'*+.^`|~-]+$/;
const ILLEGAL_IN_VALUE = /[^\t -~\x80-\xff]/;
/** Only fetch knows these. A length that is too short leaves the request waiting for good. */
const FRAMING = /^(content-length|transfer-encoding)$/i;
const WRONG_SHAPE = 'Give headers as a record, a list of pairs or a Headers';

/** Headers by their lower-case names. On a request's path they stay so, since a `Headers` is slow to make and copy. */
export type HeaderRecord = Record<string, string>;

/** Copies the headers of a request. */
export function copyHeaders(init: RequestInit): HeaderRecord {
  const headers = init.headers ?? {};
  const isPlain = !(Symbol.iterator in headers || /[A-Z]/.test(Object.keys(headers).join()));
  return isPlain ? Object.assign({}, headers as HeaderRecord) : Object.fromEntries(new Headers(headers));
}

/**
 * Checks and copies headers that the user has configured. The errors of `Headers` would quote the value.
 * @throws `HEADER_INVALID`, naming the header and never its value.
 */
export function checkHeaders(values?: HeaderValues): HeaderRecord {
  const headers: HeaderRecord = {};
  if (values == null) return headers;
  if (typeof values !== 'object' || isPromise(values)) throw invalidHeader(WRONG_SHAPE);
  for (const pair of Symbol.iterator in values ? values : Object.entries(values)) {
    if (!Array.isArray(pair)) throw invalidHeader(WRONG_SHAPE);
    const [name = '', value] = pair;
    if (value == null) continue;
    // A whole "Name: secret" line given as the name is a common slip, so a bad name is not quoted either.
    if (!HEADER_NAME.test(name)) throw invalidHeader('A header name is illegal. Remove any space or colon from it');
    if (FRAMING.test(name)) throw invalidHeader(`The header "${name}" is set by fetch. Remove it`);
    const text = String(value).trim();
    if (Object(value) === value || ILLEGAL_IN_VALUE.test(text)) {
      throw invalidHeader(`The header "${name}" has an illegal value. Give one line of Latin-1 text`);
    }
    appendHeader(headers, name.toLowerCase(), text);
  }
  return headers;
}

/** Joins the values of a repeated header as `Headers` does. */
export function appendHeader(headers: HeaderRecord, key: string, value: string): void {
  headers[key] = Object.hasOwn(headers, key) ? `${headers[key]}${key === 'cookie' ? ';' : ','} ${value}` : value;
}

function invalidHeader(message: string): HopwiseError {
  return new HopwiseError('HEADER_INVALID', `${message}.`);
}

/** The request, or redirect hop, that headers are wanted for. */
export interface HeaderContext {
  readonly url: URL;
  method: string;
  signal: AbortSignal | undefined;
}

/** Returns what a header function is told. The URL is parsed only if it is read. */
export function describeHop(target: string | URL, { method = 'GET', signal }: RequestInit): HeaderContext {
  let url: URL | undefined;
  return {
    get url() {
      return (url ??= new URL(target));
    },
    method: method.toUpperCase(),
    signal: signal ?? undefined,
  };
}

/** Returns `init` with those of `added` that it lacks, and notes them for whoever redacts its reply. */
export function withHeaders(init: HopwiseInit, added: HeaderRecord): HopwiseInit {
  init[ADDED_HEADERS]?.push(added);
  return { ...init, headers: Object.assign({}, added, copyHeaders(init)) };
}
