export type { HeaderContext, HeaderValues } from '@hopwise/core/internal/http';
export * from './origin-headers.ts';
