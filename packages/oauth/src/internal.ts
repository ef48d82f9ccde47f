// Shared with the other Hopwise packages. Not public API: it may change in any release.
export { checkServerName, OAUTH_RULES } from './config/check-options.ts';
export { callbackParams } from './grants/code.ts';
export { shownUrl } from './store/keys.ts';
export { GuardedStore } from './tokens/guarded-store.ts';
