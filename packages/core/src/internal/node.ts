// The part of the shared kit that needs Node. Not public API: it may change in any release.
export * from './files.ts';
export * from './line-buffer.ts';
