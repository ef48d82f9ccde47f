import { AsyncResource } from 'node:async_hooks';

const emptyContext = new AsyncResource('hopwise.background');

// If this module is first imported while a request is being served, the resource inherits that request's context. Node
// has no API that leaves every context, so this deletes it from the slots where Node 20 and Node 24 keep it.
for (const slot of Object.getOwnPropertySymbols(emptyContext)) {
  if (slot.description === 'kResourceStore' || slot.description === 'context_frame') {
    Reflect.deleteProperty(emptyContext, slot);
  }
}

/** Runs `work` outside every caller's async context, so that a header function finds no current user. */
export function runOutsideAsyncContext<T>(work: () => T): T {
  return emptyContext.runInAsyncScope(work);
}
