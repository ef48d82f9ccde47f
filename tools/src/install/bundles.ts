// A program as one esbuild file, run in a folder that has no node_modules.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { tarballsFor } from './packages.ts';
import { assertRefreshesAndCalls, createProject, type Project, readProgram } from './project.ts';

/** undici is CommonJS, and esbuild's ESM output has no `require` for it to load Node's modules with. */
const REQUIRE_BANNER =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);";

export async function checkBundles(): Promise<string> {
  await using project = await createProject(tarballsFor('@hopwise/mcp-client', '@hopwise/undici-fetch'));
  const program = await readProgram();
  const withEveryExport = `${program}\nexport * from '@hopwise/mcp-client';`;
  const onUndici = `import { undiciFetch } from '@hopwise/undici-fetch';\n${program}`.replace(
    'oauth: true',
    'oauth: true, fetch: undiciFetch()',
  );

  for (const format of ['esm', 'cjs'] as const) {
    const files = await bundleAndRun(project, program, { format });
    assert.ok(files.some((file) => file.endsWith('mcp-client/dist/index.js')));
    const unwanted = /@hopwise\/config\/|node_modules\/(undici|commander|smol-toml|cross-spawn)\//;
    assert.deepEqual(
      files.filter((file) => unwanted.test(file)),
      [],
    );
    await bundleAndRun(project, withEveryExport, { format });
    await bundleAndRun(project, onUndici, { format, banner: { js: format === 'esm' ? REQUIRE_BANNER : '' } });
  }
  return 'one file, as ESM and as CommonJS, refreshes a login and calls a tool, with none of the config reader in it';
}

/** Gives the source files that have code in the bundle. */
async function bundleAndRun(project: Project, contents: string, options: BuildOptions): Promise<string[]> {
  await using empty = await createProject();
  const outfile = join(empty.folder, options.format === 'esm' ? 'bundle.mjs' : 'bundle.cjs');
  const { metafile, warnings } = await build({
    ...options,
    stdin: { contents, loader: 'ts', resolveDir: project.folder },
    bundle: true,
    platform: 'node',
    outfile,
    metafile: true,
  });
  assert.deepEqual(warnings, []);
  await assertRefreshesAndCalls(empty, ['node', outfile]);
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  return inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([file]) => file);
}
