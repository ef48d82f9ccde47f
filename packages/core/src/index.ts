export { compose } from './compose.ts';
export {
  type Consent,
  type ErrorCode,
  type ErrorDetails,
  findHopwiseError,
  HopwiseError,
  isHopwiseError,
  type LoginFailureReason,
} from './errors.ts';
export type { Fetch, Middleware, Next } from './types.ts';
