import { McpError } from '@hopwise/connection';
import { findHopwiseError } from '@hopwise/core';
import { amendError } from '@hopwise/core/internal';
import { ErrorCode, type JSONRPCErrorResponse } from '@modelcontextprotocol/sdk/types.js';

/** Gives the server's own error as it came. Any other is an internal error, with our `code` and fields in its `data`. */
export function toJsonRpcError(error: unknown): JSONRPCErrorResponse['error'] {
  if (error instanceof McpError) {
    const { code, message, data } = error;
    return { code, message: message.replace(`MCP error ${code}: `, ''), ...(data !== undefined && { data }) };
  }
  let ours = findHopwiseError(error);
  if (!ours) {
    const message = error instanceof Error ? error.message : String(error);
    return { code: ErrorCode.InternalError, message, data: { code: 'UNEXPECTED' } };
  }
  // The usual advice is to pass `idempotent` or to call `resume`, and a host can do neither.
  if (ours.code === 'OUTCOME_UNKNOWN') {
    ours = amendError(ours, { advice: 'Check its effect before you repeat it.', option: undefined });
  }
  // The fields that can hold a secret are not enumerable, so they are not copied.
  const { name: _, message, ...data } = ours;
  return { code: ErrorCode.InternalError, message, data };
}
