import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { root } from './workspace.ts';

/** Returns the bundle of a program that uses one export. */
async function bundle(name: string) {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${name} } from '@hopwise/mcp-client'`, resolveDir: `${root}/tools` },
    platform: 'node',
    format: 'esm',
    bundle: true,
    write: false,
  });
  return outputFiles[0].text;
}

/** Tells which of the pool and undici have code in that bundle. */
async function bundled(name: string) {
  const text = await bundle(name);
  return ['McpPool = class', 'node_modules/undici/'].filter((part) => text.includes(part));
}

test('a bundle holds the pool and undici only if it uses the pool', async () => {
  expect(await bundled('McpClient')).toEqual([]);
  expect(await bundled('McpPool')).toEqual(['McpPool = class', 'node_modules/undici/']);
});

test('a client starts with no built-in module that workerd lacks under the date 2025-09-15', async () => {
  const imported = (await bundle('McpClient')).match(/(?<=^import .*"node:)\w+/gm);
  expect(imported).toContain('crypto');
  expect(
    imported?.filter((name) => /^(child_process|worker_threads|readline|tty|v8|vm|perf_hooks)$/.test(name)),
  ).toEqual([]);
});
