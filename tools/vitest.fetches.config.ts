// Repeats tests on other global fetches than Node's own. Usage, from the root: npm run test:fetches
import { defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';

const project = (name: string, setupFile: string) => ({
  test: {
    ...base.test,
    name,
    include: ['packages/{connection,oauth}/test/**/*.test.ts'],
    // The stores send no requests, and their tests are slow.
    exclude: ['**/node_modules/**', '**/{file,memory}-*.test.ts'],
    setupFiles: [setupFile],
  },
});

export default defineConfig({
  test: {
    projects: [
      project('wrapped', 'tools/dist/wrap-fetch.js'),
      project('undiciFetch', 'tools/dist/use-undici-fetch.js'),
    ],
  },
});
