export type { UndiciFetchOptions } from './dispatcher.ts';
export type { FetchError } from './response.ts';
export { undiciFetch } from './undici-fetch.ts';
