export type { EncryptionKey } from '@hopwise/oauth/internal/database';
export { type PostgresStoreOptions, postgresStore } from './postgres-store.ts';
export type { PostgresPool } from './query.ts';
