export type { FetchError } from '@hopwise/core/internal/dispatch';
export type { UndiciFetchOptions } from './dispatcher.ts';
export { undiciFetch } from './undici-fetch.ts';
