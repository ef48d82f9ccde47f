import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { root } from './workspace.ts';

/** Tells which of the pool and undici have code in the bundle of a program that uses one export. */
async function bundled(name: string) {
  const { metafile } = await build({
    stdin: { contents: `export { ${name} } from '@hopwise/mcp-client'`, resolveDir: `${root}/tools` },
    platform: 'node',
    format: 'esm',
    bundle: true,
    metafile: true,
    write: false,
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const files = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([file]) => file);
  return ['mcp-client/dist/pool/', 'node_modules/undici/'].filter((part) => files.some((file) => file.includes(part)));
}

test('a bundle holds the pool and undici only if it uses the pool', async () => {
  expect(await bundled('McpClient')).toEqual([]);
  expect(await bundled('McpPool')).toEqual(['mcp-client/dist/pool/', 'node_modules/undici/']);
});
