// The part of the shared kit that is about requests and responses. Not public API: it may change in any release.
export * from './body.ts';
export * from './global-fetch.ts';
export * from './headers.ts';
export * from './init.ts';
export * from './redact.ts';
export * from './request.ts';
export * from './resend.ts';
export * from './trip.ts';
export * from './url.ts';
export * from './verdict.ts';
