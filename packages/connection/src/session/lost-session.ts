import { signOfLostSession, UNREDACTED } from '@hopwise/core/internal/http';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import { type Attempt, AttemptError, type ErrorResponse } from '../call/attempt.ts';
import { UNSUPPORTED_VERSION } from '../protocol.ts';

/** A failure that could mean that the session is gone. */
export interface LossSign extends ErrorResponse {
  /** Whether it reads as the session layer's own. */
  isStated: boolean;
  /** Whether the `isSessionLost` option recognised it. */
  isRecognised: boolean;
}

/** @param hasSession Without one, the only loss is that of a server which has dropped our revision. */
export function findLossSign(attempt: Attempt, failure: unknown, hasSession: boolean): LossSign | undefined {
  const reply = errorResponseOf(attempt, failure);
  if (!reply) return undefined;
  const { status, body, message, code } = reply;
  if (status === 400 && code === UNSUPPORTED_VERSION) return { ...reply, isStated: true, isRecognised: false };
  if (!hasSession) return undefined;

  const isRecognised = Boolean(attempt.call.settings.isSessionLost?.({ status, body }));
  const sign = isRecognised ? 'stated' : signOfLostSession(status, message, code);
  return sign && { ...reply, isStated: sign === 'stated', isRecognised };
}

/**
 * Tells whether the session layer rejected the attempt before it ran. A tool's own error, or a gateway's, can read the
 * same. So the proof is that a request which runs no tool, sent on the same session, was rejected in the same way.
 */
export function provesNotExecuted(sign: LossSign, confirmation: LossSign): boolean {
  if (!sign.isStated || sign.status >= 500 || sign.status !== confirmation.status) return false;
  // The session may have been lost a moment after the work, in the crash that made a gateway answer.
  return withoutIds(sign.message) === withoutIds(confirmation.message);
}

function errorResponseOf({ errorResponse }: Attempt, failure: unknown): ErrorResponse | undefined {
  if (failure instanceof AttemptError && failure.error.status === errorResponse?.status) return errorResponse;
  if (!(failure instanceof McpError)) return undefined;
  if (errorResponse) return errorResponse;
  const { code } = failure;
  const message: string = Reflect.get(failure, UNREDACTED) ?? '';
  return { status: 200, body: JSON.stringify({ jsonrpc: '2.0', error: { code, message } }), message, code };
}

/** A message can hold a request's id, a trace id or a time. */
function withoutIds(text: string): string {
  return text.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '' : word));
}
