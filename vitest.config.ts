import { configDefaults, defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/test/**/*.test.ts'],
    exclude: [...configDefaults.exclude, '.cache/**'],
    // Tests start real servers and processes, which a busy machine slows down.
    testTimeout: 30_000,
    hookTimeout: 60_000,
    maxWorkers: '100%',
    expect: { poll: { timeout: 15_000, interval: 10 } },
    // Tests import the built packages, which Node loads as it would for a user.
    server: { deps: { external: [/\/dist\//] } },
    // So the watcher cannot tell which tests use a source file. On a change, it builds and reruns all that were chosen.
    forceRerunTriggers: [`${import.meta.dirname}/{packages/*,examples,tools}/src/**`],
    globalSetup: 'tools/test/build-on-rerun.ts',
  },
  server: { watch: { ignored: ['**/.cache/**', '**/dist/**'] } },
});
