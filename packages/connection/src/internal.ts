// Shared with the Hopwise packages above this one. Not public API: it may change in any release.
export { LineBuffer } from './channels/line-buffer.ts';
export type { TextTransport } from './channels/transport.ts';
export { MAX_JSON_DEPTH, parseExactJson, stringifyExactJson } from './json.ts';
export { guessEnvelope } from './quirks/broken-json.ts';
