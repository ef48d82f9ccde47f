// Builds the package in this folder. `tsc` checks the types and writes the declarations. esbuild then writes one file
// for each entry, and a few that the entries share, since Node spends about half a millisecond on each module.
// Usage: node build-package.mjs [<output folder> [<options of tsc>...]]
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

const [outdir = 'dist', ...tscOptions] = process.argv.slice(2);
const { exports = {}, bin } = JSON.parse(readFileSync('package.json', 'utf8'));

// A shared file has a hash in its name, so an old one would never be overwritten.
rmSync(outdir, { recursive: true, force: true });

const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');
const tscArgs = [tsc, '--emitDeclarationOnly', '--outDir', outdir, ...tscOptions];
if (spawnSync(process.execPath, tscArgs, { stdio: 'inherit' }).status !== 0) process.exit(1);

const entries = Object.values(exports).map((entry) => entry.default.replace(/^\.\/dist(.*)\.js$/, 'src$1.ts'));
await build({
  entryPoints: bin ? [...entries, 'src/main.ts'] : entries,
  outbase: 'src',
  outdir,
  bundle: true,
  splitting: true,
  sourcemap: true,
  packages: 'external',
  external: ['#*'],
  format: 'esm',
  platform: 'neutral',
  target: 'node20.19',
});
