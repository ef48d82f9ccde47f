// Puts undiciFetch in place of the global fetch, so that the same tests or chaos run can be repeated on it.
// Load it before the program: as a vitest setup file, or with `node --import`.
import { undiciFetch } from '@hopwise/undici-fetch';

globalThis.fetch = undiciFetch();
// Lets a test of something that only the platform's fetch does skip itself.
process.env.HOPWISE_GLOBAL_FETCH = 'undici';

// The processes that the program starts use it too.
const preload = `--import=${import.meta.url}`;
const { NODE_OPTIONS = '' } = process.env;
if (!NODE_OPTIONS.includes(preload)) process.env.NODE_OPTIONS = `${NODE_OPTIONS} ${preload}`;
