// Repeats the connection's and OAuth's tests with undiciFetch as the global fetch.
// Usage, from the root: vitest run --config tools/vitest.undici.config.ts
import { defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';

export default defineConfig({
  test: {
    ...base.test,
    include: ['packages/{connection,oauth}/test/**/*.test.ts'],
    // The stores send no requests, and their tests are slow.
    exclude: ['**/node_modules/**', '**/{file,memory}-*.test.ts'],
    setupFiles: ['tools/dist/use-undici-fetch.js'],
  },
});
