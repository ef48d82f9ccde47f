// Shared with the other Hopwise packages. Not public API: it may change in any release.
export { loginCommand, shellQuote } from './config/login-command.ts';
export { GuardedStore } from './tokens/guarded-store.ts';
