import { isRecord, quoteServerText, redactor, secretsInRequest, UNREDACTED } from '@hopwise/core/internal';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from './call.ts';

/** A server's JSON-RPC error as the SDK's error, less any header or query value of the call that it echoes. */
export function toMcpError({ code, message, data }: Record<string, unknown>, call: Call): McpError {
  const redact = redactor(secretsOf(call));
  const redactAll = (value: unknown): unknown => {
    if (typeof value === 'string') return redact(value);
    if (Array.isArray(value)) return value.map(redactAll);
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [redact(key), redactAll(inner)]));
  };
  // A server that is built on the SDK has put the same prefix on it already.
  const text = typeof message === 'string' ? message.replace(`MCP error ${Number(code)}: `, '') : 'No message';
  // These links are for the user to open, and often hold the session id. So they stay whole, and out of print.
  const hasLinks = code === ErrorCode.UrlElicitationRequired;
  const error = McpError.fromError(Number(code), redact(text), hasLinks ? data : redactAll(data));
  if (hasLinks) Object.defineProperty(error, 'data', { get: () => data, enumerable: false });
  return Object.defineProperty(error, UNREDACTED, { get: () => text });
}

/** Gives outside text as one short line, without the values that the call sent. */
export function quote(text: string, call: Call): string {
  return quoteServerText(text, secretsOf(call));
}

function secretsOf({ sent }: Call): string[] {
  return sent.flatMap(({ url, headers }) => secretsInRequest(url, headers));
}
