// What the checks know about the packages comes from their manifests, so a new package or entry is checked too.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root, run } from '../shell.ts';

interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  exports?: Record<string, unknown>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

const manifests = readdirSync(join(root, 'packages'))
  .map((folder): Manifest => JSON.parse(readFileSync(join(root, 'packages', folder, 'package.json'), 'utf8')))
  .filter((manifest) => !manifest.private);

export const PACKAGE_NAMES: string[] = manifests.map(({ name }) => name);

/** Every specifier that a user may import, such as `@hopwise/oauth/node`. */
export const PUBLIC_ENTRIES: string[] = manifests
  .flatMap(({ name, exports = {} }) => Object.keys(exports).map((subpath) => posix.join(name, subpath)))
  .filter((entry) => !entry.includes('/internal'));

/** The peer dependencies of all the packages, each at the version that its package is tested with. */
export const PEERS: string[] = manifests.flatMap(({ peerDependencies = {}, devDependencies = {} }) =>
  Object.entries(peerDependencies).map(([name, range]) => `${name}@${devDependencies[name] ?? range}`),
);

/** The tarballs of these packages, and of those of ours that they depend on. */
export function tarballsFor(...names: string[]): string[] {
  const all = manifests
    .filter(({ name }) => names.includes(name))
    .flatMap(({ name, version, dependencies = {} }) => [
      join(root, 'tarballs', `${name.slice(1).replace('/', '-')}-${version}.tgz`),
      ...tarballsFor(...Object.keys(dependencies)),
    ]);
  return [...new Set(all)];
}

export async function checkTarballs(): Promise<string> {
  const bin = (name: string): string => join(root, 'tools/node_modules/.bin', name);
  for (const tarball of tarballsFor(...PACKAGE_NAMES)) {
    await run(root, [bin('publint'), 'run', tarball, '--strict']);
    // The packages are ESM, which every Node that we support can `require`. The command has nothing to import.
    const attw = [bin('attw'), tarball, '--no-definitely-typed', '--ignore-rules', 'cjs-resolves-to-esm'];
    if (!tarball.includes('hopwise-cli-')) await run(root, attw);
    const files = (await run(root, ['tar', '-tzf', tarball])).trim().split('\n');
    const others = files.filter((file) => !/^package\/(bin|dist)\//.test(file) || file.includes('.test.'));
    assert.deepEqual(others.sort(), [
      'package/CHANGELOG.md',
      'package/LICENSE',
      'package/README.md',
      'package/package.json',
    ]);
  }
  return `publint passes on ${PACKAGE_NAMES.length} tarballs, and attw on those with types`;
}
