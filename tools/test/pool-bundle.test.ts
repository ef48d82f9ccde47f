import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { root } from './workspace.ts';

/** Tells which of the pool and undici have code in the bundle of a program that uses one export. */
async function bundled(name: string) {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${name} } from '@hopwise/mcp-client'`, resolveDir: `${root}/tools` },
    platform: 'node',
    format: 'esm',
    bundle: true,
    write: false,
  });
  return ['McpPool = class', 'node_modules/undici/'].filter((part) => outputFiles[0].text.includes(part));
}

test('a bundle holds the pool and undici only if it uses the pool', async () => {
  expect(await bundled('McpClient')).toEqual([]);
  expect(await bundled('McpPool')).toEqual(['McpPool = class', 'node_modules/undici/']);
});
