// The runtimes weigh about a gigabyte, so they are no dependencies of the repository. They go under .cache.
import { existsSync } from 'node:fs';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { selfSignedCertificate } from '@hopwise/testkit/proxies';
import { tarballsFor } from '../install/packages.ts';
import { createProject } from '../install/project.ts';
import { root, run } from '../shell.ts';
import type { Setup } from './runtime.ts';

export const NPM_VERSIONS = { bun: '1.5.0', deno: '2.9.6', miniflare: '4.20260426.0' } as const;

/** Installs one of those packages, and returns the folder that has its node_modules. */
export async function fromNpm(name: keyof typeof NPM_VERSIONS): Promise<string> {
  const folder = join(root, '.cache/runtimes', name);
  await mkdir(folder, { recursive: true });
  const manifest = { private: true, dependencies: { [name]: NPM_VERSIONS[name] } };
  await writeFile(join(folder, 'package.json'), JSON.stringify(manifest));
  await run(folder, ['npm', 'install', '--no-audit', '--prefer-offline']);
  return folder;
}

/** Installs a major version of Node from conda-forge, and returns the path of its program. */
export async function installNode(major: number, system: 'linux' | 'windows'): Promise<string> {
  const prefix = join(root, '.cache', system === 'linux' ? `node${major}` : `node${major}-windows`);
  const program = join(prefix, system === 'linux' ? 'bin/node' : 'node.exe');
  if (existsSync(program)) return program;
  const platform = system === 'linux' ? [] : ['--platform', 'win-64'];
  const options = ['--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  await run(root, ['micromamba', 'create', ...options, ...platform, `nodejs=${major}`]);
  return program;
}

/** Installs the packages as a user would, so that each runtime resolves their imports by its own rules. */
export async function createSetup(): Promise<Setup> {
  await rm(join(root, 'tarballs'), { recursive: true, force: true });
  await run(root, ['npm', 'run', 'pack']);
  const project = await createProject(tarballsFor('@hopwise/mcp-client', '@hopwise/undici-fetch', '@hopwise/cli'));
  await cp(join(import.meta.dirname, 'guest'), project.folder, { recursive: true });
  const { cert, key } = await selfSignedCertificate();
  await project.write('cert.pem', cert);
  await project.write('key.pem', key);
  return { project, tls: { cert, key, path: join(project.folder, 'cert.pem') } };
}
