// Shared by the Redis and PostgreSQL stores. Not public API: it may change in any release.
export { type Database, LEASE_EXPIRY_MS, type LeaseRequest, LONGEST_LEASE_STEP_MS } from './database.ts';
export { DATABASE_STORE_RULES, type DatabaseStoreOptions, databaseStore } from './database-store.ts';
export type { EncryptionKey } from './format.ts';
export { createSend, type Fault, type Send } from './send.ts';
