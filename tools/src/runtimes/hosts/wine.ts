// Node for Windows, under Wine.
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { installNode } from '../install.ts';
import type { ProcessRuntime, Setup } from '../runtime.ts';
import { processRuntime, startProcess } from './process.ts';

const windowsPath = (own: string): string => `Z:${own.replaceAll('/', '\\')}`;

export async function openWindows(setup: Setup, major: number): Promise<ProcessRuntime> {
  const { folder } = setup.project;
  const drive = join(folder, 'wine/drive_c');
  const variables = {
    PATH: String(process.env.PATH),
    LANG: 'C.UTF-8',
    WINEPREFIX: join(folder, 'wine'),
    WINEDEBUG: '-all',
    // It must offer no downloads, add no menu entries and open no browser. Its taskkill gives way to ours.
    WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=d;winebrowser.exe=d;taskkill.exe=n',
    NODE_OPTIONS: `--require ${JSON.stringify(windowsPath(join(folder, 'wine-preload.cjs')))}`,
    NODE_EXTRA_CA_CERTS: windowsPath(setup.tls.path),
  };
  const run = (...command: string[]): Promise<string> => startProcess(setup, command, variables).output();

  const node = await installNode(major, 'windows');
  // By default Wine shuts down after each process, and one that starts just then fails.
  await mkdir(variables.WINEPREFIX);
  await run('wineserver', '--persistent=120');
  await run('wine', 'wineboot', '--init');
  await run('wine', 'winecfg', '-v', 'win10');
  await copyFile(node, join(drive, 'windows/node.exe'));
  // See guest/wine-taskkill.cts.
  await rm(join(drive, 'windows/system32/taskkill.exe'));
  await copyFile(node, join(drive, 'windows/system32/taskkill.exe'));
  return {
    ...processRuntime('windows', setup, ['wine', 'C:\\windows\\node.exe'], variables),
    path: windowsPath,
    async [Symbol.asyncDispose]() {
      // This ends the processes of our own prefix, and fails if none is left.
      await run('wineserver', '--kill').catch(() => {});
    },
  };
}
