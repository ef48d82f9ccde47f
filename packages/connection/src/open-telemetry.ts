import type * as Api from '@opentelemetry/api';

export type OpenTelemetry = typeof Api;

/** Every copy of version 1 of the API keeps what is registered under this key. */
const REGISTRY = Symbol.for('opentelemetry.js.api.1');

let loading: Promise<OpenTelemetry> | undefined;

/**
 * Gives the OpenTelemetry API, or `undefined` while the program has registered nothing with it. No span would be
 * recorded then, and the API's fifty modules would only slow the program's start.
 */
export function loadOpenTelemetry(): Promise<OpenTelemetry> | undefined {
  return REGISTRY in globalThis ? (loading ??= import('@opentelemetry/api')) : undefined;
}
