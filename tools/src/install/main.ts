// Packs the packages, and uses them as a new user would, with nothing published.
// Usage: npm run check:install [-- <check>...]
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { root, run } from '../shell.ts';
import { checkBundles } from './bundles.ts';
import { checkGuides } from './guides.ts';
import { checkGitInstall, checkLightInstall, checkRedis5, checkTarballInstall } from './installs.ts';
import { checkJest } from './jest.ts';
import { checkReleasedExamples, checkReleasedManual } from './last-release.ts';
import { checkTarballs } from './packages.ts';

/** Each check throws, or says what it found to work. */
const CHECKS: Record<string, () => Promise<string>> = {
  lint: checkTarballs,
  light: checkLightInstall,
  tarballs: checkTarballInstall,
  git: checkGitInstall,
  bundles: checkBundles,
  redis5: checkRedis5,
  jest: checkJest,
  manual: checkReleasedManual,
  examples: checkReleasedExamples,
  guides: checkGuides,
};

const named = process.argv.slice(2);
if (named.some((name) => !Object.hasOwn(CHECKS, name))) {
  console.error(`The checks are ${Object.keys(CHECKS).join(', ')}. With none named, all run.`);
  process.exit(2);
}

await rm(join(root, 'tarballs'), { recursive: true, force: true });
await run(root, ['npm', 'run', 'pack']);

for (const [name, check] of Object.entries(CHECKS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  const start = performance.now();
  try {
    console.log(`${name}: ${await check()} (${Math.round((performance.now() - start) / 1000)} s)`);
  } catch (error) {
    console.error(`${name} FAILED: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
