// Shared with the Hopwise packages above this one. Not public API: it may change in any release.
export { type Line, LineBuffer } from './channels/line-buffer.ts';
export type { TextTransport } from './channels/transport.ts';
export { parseExactJson, stringifyExactJson } from './json.ts';
export { loadOpenTelemetry } from './open-telemetry.ts';
export { guessEnvelope } from './quirks/broken-json.ts';
