// Bundles the built command with its libraries, in place. Node then loads a few files in place of some hundreds, and
// each subcommand only those that it needs. Usage: node bundle-command.mjs <the command's dist folder>
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const [dist] = process.argv.slice(2);
const { outputFiles, metafile } = await build({
  entryPoints: [join(dist, 'main.js')],
  outdir: dist,
  write: false,
  allowOverwrite: true,
  metafile: true,
  bundle: true,
  splitting: true,
  sourcemap: true,
  sourcesContent: false,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // The ES build of jsonc-parser is the one that can be bundled.
  conditions: ['module'],
  // `open` has files beside its code, undici is loaded only behind a proxy, and the API must match a preloaded tracer's.
  external: ['open', 'undici', '@opentelemetry/api'],
  // The CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  logOverride: { 'ignored-bare-import': 'silent' },
});

for (const file of readdirSync(dist)) rmSync(join(dist, file), { recursive: true });
for (const { path, contents } of outputFiles) writeFileSync(path, contents);

const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const notices = [...libraries].map((folder) => {
  const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `# ${name}\n\n${file ? readFileSync(join(folder, file), 'utf8') : license}`;
});
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.md'), notices.join('\n\n'));
