// Programs that were written for the last release must still work: its manual's code, and its examples.
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { root, run } from '../shell.ts';
import { PACKAGE_NAMES, tarballsFor } from './packages.ts';
import { createProject, TSC } from './project.ts';

/** The commit of release 0.2.0. A shallow clone does not have it. */
const RELEASE = 'de412ab';

const readReleased = (path: string): Promise<string> => run(root, ['git', 'show', `${RELEASE}:${path}`]);

/** Returns what the released packages in `folders` took from a registry, as arguments for `npm install`. */
async function librariesOf(folders: string[], isUsed: (name: string) => boolean = () => true): Promise<string[]> {
  const ranges: Record<string, string> = {};
  for (const folder of folders) {
    const { dependencies, devDependencies } = JSON.parse(await readReleased(`${folder}/package.json`));
    Object.assign(ranges, devDependencies, dependencies);
  }
  const wanted = Object.entries(ranges).filter(([name]) => !name.startsWith('@hopwise/') && isUsed(name));
  return wanted.map(([name, range]) => `${name}@${range}`);
}

export async function checkReleasedManual(): Promise<string> {
  const files = (await run(root, ['git', 'ls-tree', '-r', '--name-only', RELEASE])).split('\n');
  const blocks = new Map<string, string>();
  for (const page of files.filter((file) => file.endsWith('.md'))) {
    const found = [...(await readReleased(page)).matchAll(/^ *```ts\n(.*?)^ *```/gms)];
    for (const [index, [, code = '']] of found.entries()) {
      const fromTarballs = code.replaceAll("from 'hopwise'", "from '@hopwise/mcp-client'");
      blocks.set(`${page.replace(/\W/g, '-')}-${index + 1}.ts`, `${fromTarballs}export {};\n`);
    }
  }

  // The libraries that the manual imports, at the versions that it was written for.
  const allCode = [...blocks.values()].join('\n');
  const { peerDependencies } = JSON.parse(await readReleased('packages/frameworks/package.json'));
  const isUsed = (name: string): boolean =>
    name in peerDependencies || new RegExp(`from '${name.replace('@types/', '')}['/]`).test(allCode);
  const libraries = await librariesOf(['packages/frameworks', 'examples'], isUsed);

  await using project = await createProject([...tarballsFor(...PACKAGE_NAMES), ...libraries]);
  for (const [file, code] of blocks) await project.write(file, code);
  await project.run([...TSC, '--skipLibCheck', '--noEmit', ...blocks.keys()]);
  return `the ${blocks.size} code blocks of the 0.2.0 manual type-check`;
}

/** Builds the released examples on today's tarballs, and runs their released tests. */
export async function checkReleasedExamples(): Promise<string> {
  const folders = ['packages/testkit', 'examples'];
  const { devDependencies } = JSON.parse(await readReleased('package.json'));
  const tools = ['vitest', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
  await using project = await createProject([
    ...tarballsFor(...PACKAGE_NAMES),
    ...tools,
    ...(await librariesOf(folders)),
  ]);

  const archive = join(project.folder, 'release.tar');
  await run(root, ['git', 'archive', '--output', archive, RELEASE, 'tsconfig.base.json', ...folders]);
  await project.run(['tar', '--extract', '--file', archive]);
  await symlink('../../packages/testkit', join(project.folder, 'node_modules/@hopwise/testkit'));
  for (const folder of folders) await project.run([join(root, 'node_modules/.bin/tsc'), '--project', folder]);

  // The one difference in what they print. The example's server is on loopback, which now never goes through a proxy.
  const test = 'examples/test/examples.test.ts';
  await project.write(test, (await readReleased(test)).replace('tunnelled to: 1', 'tunnelled to: 0'));
  const report = await project.run(['npx', 'vitest', 'run', 'examples', '--testTimeout=30000'], { NO_COLOR: '1' });
  return `the 0.2.0 examples run unchanged, and their tests give: ${/(?<=Tests +)\S.*/.exec(report)?.[0]}`;
}
