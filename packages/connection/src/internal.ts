// Shared with the Hopwise packages above this one. Not public API: it may change in any release.
export { loadOpenTelemetry } from './open-telemetry.ts';
