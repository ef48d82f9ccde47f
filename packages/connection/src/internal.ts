// Shared with the Hopwise packages above this one. Not public API: it may change in any release.
export { COMMON_RULES, CONNECTION_OPTIONS } from './check-options.ts';
export { loadOpenTelemetry } from './session/tracing.ts';

export { checkToolAllowed, listThatForbids } from './tools/tool-lists.ts';
