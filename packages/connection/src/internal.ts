// Shared with the Hopwise packages above this one. Not public API: it may change in any release.
export { loadOpenTelemetry } from './session/tracing.ts';
export { COMMON_RULES, CONNECTION_OPTIONS, watchListsOnly } from './settings.ts';
export { bytesOf, findSkill, refused } from './skills.ts';
export { toServerArguments } from './tools/executable-tools.ts';
export { toSchemaObject } from './tools/input-schema.ts';
export { type Keywords, toDraft2020 } from './tools/json-schema.ts';
export { checkToolAllowed, listThatForbids } from './tools/tool-lists.ts';
