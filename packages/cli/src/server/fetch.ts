import type { Next } from '@hopwise/core';
import { dispatch, KEEP_ALIVE } from '@hopwise/core/internal/dispatch';
import { type Dispatcher, globalDispatcher, handOn } from '@hopwise/core/internal/http';

/**
 * Returns a fetch that does what `undiciFetch()` does. Loading the undici package would take a third of a command's time,
 * so with no proxy to heed, this makes its agent from the copy that is inside Node.
 */
export async function commandFetch(): Promise<Next> {
  const hasProxy = Object.entries(process.env).some(([name, value]) => value && /^https?_proxy$/i.test(name));
  if (hasProxy) return (await import('@hopwise/undici-fetch')).undiciFetch();

  const Agent = (globalDispatcher(2) ?? globalDispatcher(1))?.constructor;
  if (Agent?.name !== 'Agent') return fetch;
  const agent: Dispatcher = Reflect.construct(Agent, [KEEP_ALIVE]);
  // Every request comes from a follower, so none asks this to follow a redirect.
  return handOn((url, init = {}) => dispatch(agent, url, init), true);
}
