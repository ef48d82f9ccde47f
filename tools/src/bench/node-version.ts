import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../shell.ts';

/** The published figures are from this version. The platform's fetch differs too much between versions to mix them. */
const MAJOR = 24;

/** Gives the path of Node 24: this one, or else conda-forge's, which it installs under `.cache` as CI does. */
export async function findNode(): Promise<string> {
  if (process.versions.node.startsWith(`${MAJOR}.`)) return process.execPath;
  const prefix = join(root, `.cache/node${MAJOR}`);
  const node = join(prefix, 'bin/node');
  if (existsSync(node)) return node;

  console.error(`The benchmark runs on Node ${MAJOR}. Installing it in ${prefix} with micromamba.`);
  try {
    await run(root, [
      'micromamba',
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--channel',
      'conda-forge',
      `nodejs=${MAJOR}`,
    ]);
  } catch (error) {
    throw new Error(
      `Could not install Node ${MAJOR}: ${(error as Error).message.trim()}\n` +
        `Switch to it first, as with "nvm use ${MAJOR}", or name a Node to use: npm run bench -- --node <path>`,
    );
  }
  return node;
}
