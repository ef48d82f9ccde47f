import { findHopwiseError, HopwiseError } from '@hopwise/core';
import { amendError } from '@hopwise/core/internal';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { AttemptError, SseServerError, unwrapError } from '../call/attempt.ts';
import { HEADER_MISMATCH, type Protocol, UNSUPPORTED_VERSION } from '../protocol.ts';
import type { Settings } from '../settings.ts';
import type { Session } from './session.ts';

/** How a server that speaks only 2026-07-28 answers `initialize`. */
const NEWER_SERVER_CODES = [UNSUPPORTED_VERSION, HEADER_MISMATCH, ErrorCode.MethodNotFound];
/** How any server may answer a request whose shape it does not expect. */
const BAD_REQUEST_CODES = [-32000, ErrorCode.InvalidRequest, ErrorCode.InvalidParams];

/**
 * Opens a session in the pinned protocol, or else in the first that the server takes. The commonest goes first, and
 * only a refusal of the handshake's form leads on to another: a 401, a 5xx or a network failure is the answer.
 */
export async function findProtocol(
  { protocol: pinned, url, emit }: Settings,
  open: (protocol: Protocol) => Promise<Session>,
): Promise<Session> {
  if (pinned !== 'auto') return open(pinned);

  const fallBack = (protocol: Protocol): Promise<Session> => {
    emit({ type: 'fallback', protocol });
    return open(protocol);
  };
  let failure: unknown;
  try {
    return await open(url ? 'streamable-http' : 'transport');
  } catch (error) {
    failure = error;
  }
  if (hasCode(failure, NEWER_SERVER_CODES)) return fallBack('2026-07-28');

  for (const protocol of url ? guessesAfter(failure) : []) {
    try {
      return await fallBack(protocol);
    } catch (error) {
      if (!isWrongGuess(error)) throw error;
      if (protocol === 'sse') failure = withNote(failure, error);
    }
  }
  throw failure;
}

function guessesAfter(failure: unknown): Protocol[] {
  const status = failure instanceof AttemptError ? failure.error.status : undefined;
  if (failure instanceof SseServerError || status === 404 || status === 405) return ['sse'];
  return status === 400 || hasCode(failure, BAD_REQUEST_CODES) ? ['2026-07-28', 'sse'] : [];
}

/** Tells a wrong guess from a right one that then failed for a reason of its own, such as a missing login. */
function isWrongGuess(failure: unknown): boolean {
  if (failure instanceof SseServerError) return false;
  if (failure instanceof AttemptError) return ![401, 403, 429].includes(failure.error.status ?? 0);
  return hasCode(failure, [...NEWER_SERVER_CODES, ...BAD_REQUEST_CODES]);
}

function hasCode(failure: unknown, codes: readonly number[]): boolean {
  return failure instanceof McpError && codes.includes(failure.code);
}

/** The first failure is the one that counts. A server's own JSON-RPC error stays as it was worded. */
function withNote(failure: unknown, sseFailure: unknown): unknown {
  if (!(failure instanceof AttemptError && failure.error instanceof HopwiseError)) return failure;
  const sseError = findHopwiseError(unwrapError(sseFailure));
  const outcome = sseError?.status ? `got HTTP ${sseError.status}.` : `failed. ${sseError?.problem ?? ''}`.trimEnd();
  const problem = `${failure.error.problem} The older HTTP+SSE transport was tried too, and ${outcome}`;
  return new AttemptError(amendError(failure.error, { problem }));
}
