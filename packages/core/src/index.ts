export { compose, type Fetch, type Middleware, type Next } from './compose.ts';
export type { Consent, ErrorCode, ErrorDetails, LoginFailureReason } from './errors.ts';
export { findHopwiseError, HopwiseError, isHopwiseError } from './errors.ts';
