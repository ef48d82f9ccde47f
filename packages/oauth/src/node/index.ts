export { defaultStorePath, fileStore } from './file-store.ts';
export { type LoopbackLoginOptions, loopbackLogin } from './loopback-login.ts';
export { systemLookup } from './system-lookup.ts';
