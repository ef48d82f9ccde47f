// The ways to install the packages with nothing published.
import assert from 'node:assert/strict';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findRedis, hasRedis } from '@hopwise/testkit/redis';
import { root } from '../shell.ts';
import { PACKAGE_NAMES, PEERS, PUBLIC_ENTRIES, tarballsFor } from './packages.ts';
import { assertRefreshesAndCalls, createProject, type Project, readProgram, TSC } from './project.ts';

/** Gives the specifier by which an install offers one of `PUBLIC_ENTRIES`. */
type Rename = (entry: string) => string;

const ONLY_FOR_THE_COMMAND = ['commander', 'fast-string-width', 'fast-wrap-ansi', 'open'];

export async function checkLightInstall(): Promise<string> {
  await using project = await createProject(tarballsFor('@hopwise/origin-headers'));
  assert.deepEqual(await readdir(join(project.folder, 'node_modules')), ['.package-lock.json', '@hopwise']);
  return 'origin-headers installs with no third-party package';
}

export async function checkTarballInstall(): Promise<string> {
  await using project = await createProject(tarballsFor('@hopwise/mcp-client'));
  const installed = await readdir(join(project.folder, 'node_modules'));
  assert.deepEqual(
    installed.filter((name) => ONLY_FOR_THE_COMMAND.includes(name)),
    [],
  );
  await assertSourceInStack(project);

  await project.install(tarballsFor('@hopwise/cli'));
  return await checkInstall(project, (entry) => entry, tarballsFor(...PACKAGE_NAMES));
}

/** The frame must be at the very line that makes the error, in a file that the tarball does not have. */
async function assertSourceInStack(project: Project): Promise<void> {
  const program = `import { McpClient } from '@hopwise/mcp-client';
    await new McpClient({ url: 'https://mcp.example.com/mcp' }).status().catch(({ stack }) => console.log(stack));`;
  await project.write('fails.js', program);
  const stack = await project.run(['node', '--enable-source-maps', 'fails.js']);
  const line = Number(/@hopwise.mcp-client.src.mcp-client\.ts:(\d+):/.exec(stack)?.[1]);
  const source = await readFile(join(root, 'packages/mcp-client/src/mcp-client.ts'), 'utf8');
  assert.match(source.split('\n')[line - 1] ?? stack, /throw .*This client has no login/);
}

/** This takes the last commit, and not the working tree. */
export async function checkGitInstall(): Promise<string> {
  await using project = await createProject([`git+${pathToFileURL(root).href}`]);
  return await checkInstall(project, (entry) => entry.replace('@', '').replace('/mcp-client', ''), []);
}

/** Uses the client with nothing else installed. Then adds `others` and every peer dependency, and loads each entry. */
async function checkInstall(project: Project, rename: Rename, others: string[]): Promise<string> {
  const program = (await readProgram()).replace('@hopwise/mcp-client', rename);
  await project.write('program.ts', program);
  await project.run([...TSC, 'program.ts']);
  await assertRefreshesAndCalls(project, ['node', 'program.js']);
  await assertRefreshesAndCalls(project, [
    'node_modules/.bin/hopwise',
    'call',
    '<url>',
    'echo',
    'text=from the command',
  ]);

  await project.install([...others, ...PEERS, 'typescript@5']);
  const entries = PUBLIC_ENTRIES.map(rename).map(
    (entry, index) => `import * as entry${index} from '${entry}';
      if (Object.keys(entry${index}).length === 0) throw new Error('${entry} exports nothing');`,
  );
  await project.write('entries.ts', entries.join('\n'));
  // The frameworks' own declarations do not all pass a strict check.
  await project.run([...TSC, '--skipLibCheck', 'entries.ts']);
  await project.run(['node', 'entries.js']);

  await checkCommonJs(project);
  return `the library and the command each refresh a login and call a tool, and ${entries.length} entries load, also from CommonJS`;
}

/** With TypeScript 5, `module: commonjs` resolves packages in the old way, which does not read `exports`. */
async function checkCommonJs(project: Project): Promise<void> {
  const compilerOptions = {
    module: 'commonjs',
    target: 'es2022',
    strict: true,
    esModuleInterop: true,
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [join(root, 'node_modules/@types')],
    outDir: 'commonjs',
  };
  await project.write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['program.ts', 'entries.ts'] }));
  await project.run(['node_modules/.bin/tsc']);
  await project.write('commonjs/package.json', '{ "type": "commonjs" }');
  await project.run(['node', 'commonjs/entries.js']);
  await assertRefreshesAndCalls(project, ['node', 'commonjs/program.js']);
}

export async function checkRedis5(): Promise<string> {
  await using project = await createProject([...tarballsFor('@hopwise/oauth-redis'), 'redis@5']);
  await project.write(
    'program.ts',
    `import { redisStore } from '@hopwise/oauth-redis';
    import { createClient } from 'redis';

    const client = await createClient({ url: process.argv[2] }).connect();
    const store = redisStore(client, { prefix: 'hopwise-install-check:' });
    const lock = await store.lock('key');
    await store.write('key', { access_token: 'saved' }, { lock });
    console.log((await store.read('key'))?.access_token);
    await store.delete('key', { lock });
    await lock.release();
    await client.close();`,
  );
  await project.run([...TSC, '--skipLibCheck', 'program.ts']);
  if (!hasRedis('any', 'The checks of redis@5 at work')) return 'oauth-redis installs and type-checks beside redis@5';
  await using redis = await findRedis();
  assert.equal(await project.run(['node', 'program.js', redis.url]), 'saved\n');
  return 'oauth-redis installs beside redis@5, and saves a login with it';
}
