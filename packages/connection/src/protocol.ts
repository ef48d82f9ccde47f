// What the protocol defines, where `@modelcontextprotocol/sdk` 1.x does not. The specification calls revisions up to
// 2025-11-25 "legacy", and those from 2026-07-28 on "modern".

export const MODERN_VERSION = '2026-07-28';

/**
 * How a server is spoken to.
 * - `'streamable-http'`: revisions 2025-03-26 to 2025-11-25.
 * - `'2026-07-28'`: the revision with no sessions, over HTTP or a `transport`.
 * - `'sse'`: the HTTP+SSE transport of revision 2024-11-05.
 * - `'transport'`: a revision up to 2025-11-25, over your own `transport`.
 */
export type Protocol = 'streamable-http' | '2026-07-28' | 'sse' | 'transport';

export type Era = 'legacy' | 'modern';

/** JSON-RPC error codes: https://modelcontextprotocol.io/specification/2026-07-28/basic/index#error-codes */
export const HEADER_MISMATCH = -32020;
export const UNSUPPORTED_VERSION = -32022;

/** The field that holds the items of each list. */
export const ITEMS_FIELD = {
  'tools/list': 'tools',
  'prompts/list': 'prompts',
  'resources/list': 'resources',
  'resources/templates/list': 'resourceTemplates',
  'skills/list': 'skills',
} as const;

export type ListMethod = keyof typeof ITEMS_FIELD;

/** Tells whether a server may ask the client something while it works on a request. */
export function canCauseQuestion(method: string): boolean {
  return ['tools/call', 'prompts/get', 'resources/read', 'tasks/result'].includes(method);
}

/** The `params` of a JSON-RPC message. */
export type Params = Record<string, unknown>;

/** Copies `params` with more fields in its `_meta`. Not by spreading: V8 is slow to add a field to a spread copy. */
export function withMeta(params: Params | undefined, fields: Params): Params {
  return Object.assign({}, params, { _meta: Object.assign({}, params?._meta, fields) });
}
