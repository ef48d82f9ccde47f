import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
/** From the bottom up. Every other file, such as provider.ts and the entries, is above them all. */
const LAYERS = ['quirks', 'protocol', 'store', 'config', 'grants', 'tokens', 'login', 'request', 'sdk'];

const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
const importsOf = (file: string) =>
  [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/from '(\.[^']+)'/g)].map(([, to]) => join(dirname(file), to!));

function layerOf(file: string) {
  const index = LAYERS.indexOf(file.split(sep)[0]!);
  return index === -1 ? LAYERS.length : index;
}

test.each(LAYERS)('%s imports nothing from the layers above it', (layer) => {
  const own = files.filter((file) => file.startsWith(layer + sep));
  const upward = own.flatMap((file) =>
    importsOf(file).flatMap((target) => (layerOf(target) > layerOf(file) ? `${file} imports ${target}` : [])),
  );
  expect([own.length > 0, upward]).toEqual([true, []]);
});
