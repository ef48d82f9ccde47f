// What the protocol defines and `@modelcontextprotocol/sdk` 1.x does not export. The specification calls revisions up to
// 2025-11-25 "legacy", and those from 2026-07-28 on "modern".

export const MODERN_VERSION = '2026-07-28';

export type Era = 'legacy' | 'modern';

/** JSON-RPC error codes: https://modelcontextprotocol.io/specification/2026-07-28/basic/index#error-codes */
export const HEADER_MISMATCH = -32020;
export const UNSUPPORTED_VERSION = -32022;

const IDEMPOTENT_METHODS = new Set([
  'connect',
  'ping',
  'server/discover',
  'tools/list',
  'prompts/list',
  'prompts/get',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'resources/subscribe',
  'resources/unsubscribe',
  'completion/complete',
  'logging/setLevel',
  'tasks/get',
  'tasks/list',
  'tasks/result',
]);

/** Tells whether a method has the same effect whether it runs once or twice. An unknown method may not. */
export function isIdempotentMethod(method: string): boolean {
  return IDEMPOTENT_METHODS.has(method);
}

/** Tells whether a server may ask the client something while it works on a request. */
export function canCauseQuestion(method: string): boolean {
  return ['tools/call', 'prompts/get', 'resources/read', 'tasks/result'].includes(method);
}
