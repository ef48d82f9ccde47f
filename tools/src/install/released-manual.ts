// A program that follows the manual of the last release must still compile.
import { root, run } from '../shell.ts';
import { PACKAGE_NAMES, tarballsFor } from './packages.ts';
import { createProject, TSC } from './project.ts';

/** The commit of release 0.2.0. A shallow clone does not have it. */
const RELEASE = 'de412ab';

const readReleased = (path: string): Promise<string> => run(root, ['git', 'show', `${RELEASE}:${path}`]);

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
  const examples = JSON.parse(await readReleased('examples/package.json'));
  const frameworks = JSON.parse(await readReleased('packages/frameworks/package.json'));
  const all = { ...frameworks.devDependencies, ...examples.dependencies, ...examples.devDependencies };
  const isUsed = (name: string): boolean =>
    name in frameworks.peerDependencies || new RegExp(`from '${name.replace('@types/', '')}['/]`).test(allCode);
  const libraries = Object.entries<string>(all)
    .filter(([name]) => !name.startsWith('@hopwise/') && isUsed(name))
    .map(([name, range]) => `${name}@${range}`);

  await using project = await createProject([...tarballsFor(...PACKAGE_NAMES), ...libraries]);
  for (const [file, code] of blocks) await project.write(file, code);
  await project.run([...TSC, '--skipLibCheck', '--noEmit', ...blocks.keys()]);
  return `the ${blocks.size} code blocks of the 0.2.0 manual type-check`;
}
