// Compiles the package in this folder into one file for each entry, and a few that the entries share. Node spends about
// half a millisecond on each module that it loads, so a package of many small files would be slow to import.
// `tsc` checks the types and writes the declarations.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const [outdir = 'dist'] = process.argv.slice(2);
const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

// A shared file has a hash in its name, so an old one would never be overwritten.
for (const file of readdirSync(outdir, { recursive: true })) {
  if (file.endsWith('.js')) rmSync(join(outdir, file));
}

await build({
  entryPoints: Object.values(exports).map((entry) => entry.default.replace(/^\.\/dist(.*)\.js$/, 'src$1.ts')),
  outbase: 'src',
  outdir,
  bundle: true,
  splitting: true,
  packages: 'external',
  external: ['#*'],
  format: 'esm',
  platform: 'neutral',
  target: 'node20.19',
});
