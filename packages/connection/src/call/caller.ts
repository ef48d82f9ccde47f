import { AsyncResource } from 'node:async_hooks';
import type { HeaderRecord } from '@hopwise/core/internal/http';

/**
 * What it takes to send a request as someone who has called. A header function finds its user in the async context, so
 * a request that belongs to no call has to be given one.
 */
export interface Caller {
  context: AsyncResource;
  /** The `headers` option of their call. */
  headers?: HeaderRecord;
}

/** Returns the caller in whose async context this runs. */
export function currentCaller(headers?: HeaderRecord): Caller {
  return { context: new AsyncResource('hopwise.caller'), headers };
}

/** Binds a call's handler to the present async context. `AsyncResource.bind` would add half to a small call's cost. */
export function bindToCaller<Args extends unknown[], T>(handler: (...args: Args) => T): (...args: Args) => T {
  const { context } = currentCaller();
  return (...args) => context.runInAsyncScope(handler, undefined, ...args);
}

const NOBODY = currentCaller();

// If this module is first imported while a request is being served, the resource inherits that request's context. Node
// has no API that leaves every context, so this deletes it from the slots where Node 20 and Node 24 keep it.
for (const slot of Object.getOwnPropertySymbols(NOBODY.context)) {
  if (slot.description === 'kResourceStore' || slot.description === 'context_frame') {
    Reflect.deleteProperty(NOBODY.context, slot);
  }
}

/** Runs `work` as `caller`. With none, it runs outside every async context, where a header function finds no user. */
export function runAs<T>(caller: Caller | undefined, work: (headers?: HeaderRecord) => T): T {
  const { context, headers } = caller ?? NOBODY;
  return context.runInAsyncScope(work, undefined, headers);
}
