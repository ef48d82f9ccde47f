import { isRecord } from '@hopwise/core/internal';
import { quoteServerText, redactor, secretsInRequest, UNREDACTED } from '@hopwise/core/internal/http';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from './call.ts';

/** Turns a server's JSON-RPC error into the SDK's, with the call's header and query values redacted. */
export function toMcpError({ code: sent, message, data }: Record<string, unknown>, call: Call): McpError {
  const code = toCode(sent);
  const redact = redactor(secretsOf(call));
  // A server that is built on the SDK has already added the prefix that `McpError` adds.
  const text = typeof message === 'string' ? message.replace(`MCP error ${code}: `, '') : 'No message';

  // The user must open these links, which often hold the session id. So they are not redacted, but hidden from logs.
  const hasLinks = code === ErrorCode.UrlElicitationRequired;
  const error = McpError.fromError(code, redact(text), hasLinks ? data : redactDeep(data, redact));
  if (hasLinks) Object.defineProperty(error, 'data', { get: () => data, enumerable: false });
  return Object.defineProperty(error, UNREDACTED, { get: () => text });
}

/** Returns outside text as one short line, without the values that the call sent. */
export function quote(text: string, call: Call): string {
  return quoteServerText(text, secretsOf(call));
}

/** Some servers write the code as text. Any other value would make `Number` give nonsense, or throw. */
function toCode(sent: unknown): number {
  const code = typeof sent === 'string' ? Number.parseInt(sent, 10) : sent;
  return Number.isFinite(code) ? (code as number) : ErrorCode.InternalError;
}

function redactDeep(value: unknown, redact: (text: string) => string): unknown {
  if (typeof value === 'string') return redact(value);
  if (Array.isArray(value)) return value.map((item) => redactDeep(item, redact));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [redact(key), redactDeep(inner, redact)]));
}

function secretsOf({ sent }: Call): string[] {
  return sent.flatMap(({ url, headers }) => secretsInRequest(url, headers));
}
