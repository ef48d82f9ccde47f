// Shared with the other Hopwise packages. Not public API: it may change in any release.
export { GuardedStore } from './tokens/guarded-store.ts';
