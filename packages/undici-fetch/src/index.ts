export type { FetchError } from './errors.ts';
export type { UndiciFetchOptions } from './options.ts';
export { undiciFetch } from './undici-fetch.ts';
