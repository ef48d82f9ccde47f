// The kit that the Hopwise packages share. Not public API: it may change in any release.
export { amendError, BRAND, fieldsOf, throwAsNotRun, unlessThrown, withOutcome } from '../errors.ts';
export * from './abort.ts';
export * from './exact-json.ts';
export * from './in-flight.ts';
export * from './json.ts';
export * from './options.ts';
export * from './retry.ts';
export * from './rpc-peer.ts';
export * from './runtime.ts';
export * from './schema.ts';
export * from './semaphore.ts';
export * from './shell.ts';
export * from './timeout.ts';
