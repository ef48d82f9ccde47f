// Wraps the global fetch, as a mock or a framework does. A connection then calls it, and not the dispatcher under it.
// Load it before the program: as a vitest setup file, or with `node --import`.
const platformFetch = globalThis.fetch;
globalThis.fetch = (input, init) => platformFetch(input, init);

// The processes that the program starts use it too.
const preload = `--import=${import.meta.url}`;
const { NODE_OPTIONS = '' } = process.env;
if (!NODE_OPTIONS.includes(preload)) process.env.NODE_OPTIONS = `${NODE_OPTIONS} ${preload}`;
