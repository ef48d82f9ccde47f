import { acceptRequest } from './internal/http/request.ts';
import { handOn, takeOver } from './internal/http/trip.ts';
import { assertConfig } from './internal/options.ts';

/** The fetch that a middleware calls. It has the shape of the MCP SDKs' `FetchLike`. */
export type Next = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** The fetch that a middleware returns. It also takes a `Request`, from any fetch implementation. */
export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** Wraps a fetch. It fits the MCP SDKs' `applyMiddlewares`, and never changes the arguments it is called with. */
export type Middleware = (next: Next) => Fetch;

/**
 * Joins middleware, ours or the MCP SDKs', into one. The first listed sees the request first. When a follower
 * among them, or above them, leaves the origin, headers that other people's middleware adds are taken off again.
 *
 * @throws `CONFIG_INVALID` for an argument that is not a function.
 * @example
 * const send = compose(oauth(provider), originHeaders({ url, headers }))(fetch);
 */
export function compose(...middleware: readonly ((next: Next) => Next)[]): Middleware {
  const areFunctions = middleware.every((wrap) => typeof wrap === 'function');
  assertConfig(areFunctions, 'compose takes middleware functions, each as an argument of its own.');
  return (next) => {
    const send = handOn(next);
    const last: Next = acceptRequest((url, init) => send(url, takeOver(url, init)));
    return acceptRequest(middleware.reduceRight((inner, wrap) => wrap(inner), last));
  };
}
