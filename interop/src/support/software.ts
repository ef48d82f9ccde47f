// The third-party software: where it is, and which version is installed.
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runProgram } from './system.ts';

/** Makes sure that something is installed, and gives its name and version. */
export type Software = () => Promise<string>;

const CONDA_PACKAGES = [
  'python=3.12',
  'mcp=1.28.1',
  'fastmcp=3.1.0',
  'starlette=1.6.0',
  'uvicorn=0.54.0',
  'django=6.0.3',
  'django-oauth-toolkit=3.0.1',
];
const CONDA_PREFIX = join(root, '../.cache/python');

export const PYTHON: string = join(CONDA_PREFIX, 'bin/python');

/** The path of a file in an npm package, whether or not the package exports it. */
export function npmFile(path: string): string {
  return realpathSync(join(root, 'node_modules', path));
}

export function npmPackage(name: string): Software {
  return async () => `${name} ${JSON.parse(readFileSync(npmFile(`${name}/package.json`), 'utf8')).version}`;
}

let installingPython: Promise<void> | undefined;

async function installPython(): Promise<void> {
  // It is written last, so an install that was interrupted, or that had other versions, is made again.
  const receipt = join(CONDA_PREFIX, 'installed.txt');
  const wanted = CONDA_PACKAGES.join('\n');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted) return;

  console.error('Installing the Python servers from conda-forge into .cache/python');
  rmSync(CONDA_PREFIX, { recursive: true, force: true });
  const options = ['--yes', '--quiet', '--prefix', CONDA_PREFIX, '--override-channels', '--channel', 'conda-forge'];
  await runProgram('micromamba', ['create', ...options, ...CONDA_PACKAGES]);
  writeFileSync(receipt, wanted);
}

export function condaPackage(name: string): Software {
  return async () => {
    installingPython ??= installPython();
    await installingPython;
    // conda records each package as <name>-<version>-<build>.json.
    const records = readdirSync(join(CONDA_PREFIX, 'conda-meta')).join('\n');
    return `${name} ${new RegExp(`^${name}-([\\d.]+)-`, 'm').exec(records)?.[1]}`;
  };
}

export function systemProgram(name: string, versionFlag: string): Software {
  return async () => `${name} ${/\d[\w.]*/.exec(await runProgram(name, [versionFlag]))?.[0]}`;
}
