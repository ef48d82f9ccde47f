export type * from './config/options.ts';
export { type EnterpriseAssertionOptions, enterpriseAssertion } from './grants/enterprise.ts';
export type { BeginLoginOptions } from './login/web-login.ts';
export { oauth } from './middleware.ts';
export type { Lookup } from './protocol/address-guard.ts';
export type { PrivateKey } from './protocol/client-auth.ts';
export { OAuthTokenProvider } from './provider.ts';
export { type SdkAuthProvider, sdkAuthProvider } from './sdk/sdk-auth-provider.ts';
export { type LoginStatus, listLogins } from './status.ts';
export { memoryStore } from './store/memory-store.ts';
export { type ReencryptResult, reencrypt } from './store/reencrypt.ts';
export type {
  ChangeOptions,
  LockOptions,
  ReadOptions,
  StoreEntry,
  StoreLock,
  TokenStore,
} from './store/token-store.ts';
export type { LogoutResult } from './tokens/token-manager.ts';
