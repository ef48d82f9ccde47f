// Debian's packages are unpacked and not installed, since installing one can start a service, and needs root.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Software } from './software.ts';
import { root, runProgram, temporaryFolder } from './system.ts';

/** The folder that stands for `/` to this package and to those that it needs. */
export function debianRoot(name: string): string {
  return join(root, '../.cache', name);
}

/** @param others Further packages to unpack beside it. */
export function debianPackage(name: string, ...others: string[]): Software {
  let unpacking: Promise<string> | undefined;
  return () => (unpacking ??= unpack(name, others));
}

async function unpack(name: string, others: string[]): Promise<string> {
  // It is written last, so an unpacking that was interrupted is made again.
  const receipt = join(debianRoot(name), 'version.txt');
  if (existsSync(receipt)) return readFileSync(receipt, 'utf8');

  console.error(`Unpacking ${name} from the system's package sources into .cache/${name}`);
  const [lists, archives] = [temporaryFolder(), temporaryFolder()];
  for (const folder of [lists, archives]) mkdirSync(join(folder, 'partial'));
  const settings = [
    `Dir::State::Lists=${lists}`,
    `Dir::Cache=${archives}`,
    'Dir::Cache::Archives=.',
    'Debug::NoLocking=1',
  ];
  const apt = (...args: string[]): Promise<string> =>
    runProgram('apt-get', ['-qq', ...settings.flatMap((setting) => ['-o', setting]), ...args]);
  await apt('update');
  await apt('install', '--download-only', '--reinstall', '--no-install-recommends', name, ...others);

  rmSync(debianRoot(name), { recursive: true, force: true });
  mkdirSync(debianRoot(name), { recursive: true });
  const files = readdirSync(archives).filter((file) => file.endsWith('.deb'));
  for (const file of files) await runProgram('dpkg-deb', ['--extract', join(archives, file), debianRoot(name)]);
  const version = `${name} ${new RegExp(`^${name}_([\\d.]+)`, 'm').exec(files.join('\n'))?.[1]}`;
  writeFileSync(receipt, version);
  return version;
}
