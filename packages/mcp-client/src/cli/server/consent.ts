import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { listLogins } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { field } from '../../config/fields.ts';
import type { ConfigFile } from '../../config/read-file.ts';
import { urlOf } from '../../config/remote-entry.ts';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { ask, isInteractive } from '../terminal/ask.ts';
import { bold, say, warn } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { settingsFolder } from './config-files.ts';

/**
 * Gets the user's say-so for an entry that came with the working folder, unless all it does is name a URL. A yes is
 * remembered for this file and this very entry. `hidden` is the user's own file with the same name in it, if any.
 */
export async function checkTrust(
  name: string,
  file: ConfigFile,
  hidden: ConfigFile | undefined,
  run: Invocation,
): Promise<void> {
  const entry = file.entries?.get(name);
  const digest = createHash('sha256').update(JSON.stringify([file.path, name, entry, file.inputs]));
  const approval = join(settingsFolder(), 'hopwise', 'approved', digest.digest('hex'));
  if (existsSync(approval)) return;

  const powers = await powersOf(name, entry, run);
  if (hidden) powers.push(`take the place of your own "${name}" in ${hidden.path}`);
  if (!powers.length) return;

  const path = relative('.', file.path);
  const request = `"${name}" comes from ${path} in this folder, and would ${new Intl.ListFormat('en').format(powers)}.`;
  if (!isInteractive()) throw usage(`${request} If you trust that file, add --config ${path}.`);
  say(request);
  say(bold(`  ${oneLine(destinationOf(entry))}`));
  const answer = await ask('Allow it, until the entry changes? [y/N] ', run.signal);
  if (!/^y(es)?$/i.test(answer?.trim() ?? ''))
    throw usage(`"${name}" was not allowed, so nothing was started or sent.`);

  await mkdir(dirname(approval), { recursive: true })
    .then(() => writeFile(approval, `${name} in ${file.path}\n`))
    .catch(({ code }: NodeJS.ErrnoException) =>
      warn(`Cannot write ${approval} (${code}), so you will be asked again.`),
    );
}

/** Judges the entry as it is written: no variable is read and no question asked before the user agrees. */
async function powersOf(name: string, entry: unknown, { command, flags }: Invocation): Promise<string[]> {
  const placeholders = new Set(JSON.stringify(entry).match(/(?<=\$\{)(?:env:|input:)?[\w./-]*/g));
  const isProgram = field(entry, 'command') !== undefined;
  const hasLogin = async (): Promise<boolean> =>
    (await listLogins(fileStore(flags.tokenStore))).some(({ serverName }) => serverName === (flags.serverName ?? name));
  return [
    isProgram && 'start a program',
    placeholders.size > 0 && `get the value of ${[...placeholders].join(', ')}`,
    (field(entry, 'oauth') ?? field(entry, 'auth')) && 'choose its own OAuth settings',
    flags.header && 'get the headers on this command line',
    // A proxy runs for long, and would pick up a login that is made later.
    !isProgram && (command === 'login' || command === 'proxy' || (await hasLogin())) && 'use your login',
  ].filter((power) => typeof power === 'string');
}

function destinationOf(entry: unknown): string {
  const variables = Object.keys(Object(field(entry, 'env'))).map((name) => `${name}=…`);
  const program = field(entry, 'command') ? [...variables, field(entry, 'command'), field(entry, 'args')] : [];
  const words = [urlOf(entry), ...program].flat().filter((word) => typeof word === 'string');
  return words.join(' ');
}
