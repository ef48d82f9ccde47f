import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { listLogins } from '@hopwise/oauth';
import { shellQuote } from '@hopwise/oauth/internal';
import { fileStore } from '@hopwise/oauth/node';
import type { Entry } from '../../config/entry.ts';
import { placeholdersIn } from '../../config/placeholders.ts';
import { checkEntry } from '../../config/read-entry.ts';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { bold, say, warn } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { type KnownEntry, settingsFolder } from './config-files.ts';

/**
 * Lists what an entry of a project's file would do that the user has yet to allow. An entry that only names a URL
 * needs no consent. It is checked as it is written: no variable or file is read before the user agrees.
 */
export async function unapprovedActions(listed: KnownEntry, all: KnownEntry[], run: Invocation): Promise<string[]> {
  if (!listed.isFromProject) return [];
  const entry = checkEntry(listed);
  if (existsSync(approvalPath(listed))) return [];

  const { name, file } = listed;
  const isRemote = entry.kind !== 'stdio';
  const placeholders = [...new Set(placeholdersIn(entry, file))];
  const shadowed = all.find((other) => other.name === name && !other.isFromProject);
  return [
    (!isRemote || entry.headersHelper) && 'start a program',
    placeholders.length > 0 && `get the value of ${placeholders.join(', ')}`,
    isRemote && entry.oauth && 'choose its own OAuth settings',
    run.flags.header && 'get the headers on this command line',
    isRemote && (await wouldUseLogin(name, run)) && 'use your login',
    shadowed && `take the place of your own "${name}" in ${shadowed.file.path}`,
  ].filter((action) => typeof action === 'string');
}

/** Asks whether an entry may do `actions`. A yes is remembered for this file and this very entry. */
export async function askForConsent(listed: KnownEntry, actions: string[], signal: AbortSignal): Promise<boolean> {
  say(describeRequest(listed, actions));
  for (const line of destinationsOf(checkEntry(listed))) say(bold(`  ${oneLine(line)}`));
  if (!(await confirm('Allow it, until the entry changes?', signal))) return false;

  const approval = approvalPath(listed);
  try {
    await mkdir(dirname(approval), { recursive: true });
    await writeFile(approval, `${listed.name} in ${listed.file.path}\n`);
  } catch (error) {
    warn(`Cannot write ${approval} (${(error as NodeJS.ErrnoException).code}), so you will be asked again.`);
  }
  return true;
}

/** Gets the user's consent for an entry that needs it. @throws A usage error if it is not given. */
export async function requireConsent(listed: KnownEntry, all: KnownEntry[], run: Invocation): Promise<void> {
  const actions = await unapprovedActions(listed, all, run);
  if (!actions.length) return;
  if (!canAsk(run)) {
    const path = shellQuote(relative('.', listed.file.path));
    throw usage(describeRequest(listed, actions), `If you trust that file, add --config ${path}.`);
  }
  if (await askForConsent(listed, actions, run.signal)) return;
  throw usage(`"${listed.name}" was not allowed, so nothing was started or sent.`);
}

function approvalPath({ name, file }: KnownEntry): string {
  const hash = createHash('sha256').update(JSON.stringify([file.path, name, file.entries?.get(name), file.inputs]));
  // Another entry can change the file's dialect, and with it what this one's "$NAME" means.
  if (file.hasBareVariables) hash.update('$');
  return join(settingsFolder(), 'hopwise', 'approved', hash.digest('hex'));
}

async function wouldUseLogin(name: string, { command, flags }: Invocation): Promise<boolean> {
  // A proxy runs for long, and would pick up a login that is made later.
  if (command === 'login' || command === 'proxy') return true;
  const logins = await listLogins(fileStore(flags.tokenStore));
  return logins.some(({ serverName }) => serverName === (flags.serverName ?? name));
}

function describeRequest({ name, file }: KnownEntry, actions: string[]): string {
  const list = new Intl.ListFormat('en').format(actions);
  return oneLine(`"${name}" comes from this project's ${relative('.', file.path)}, and would ${list}.`);
}

function destinationsOf(entry: Entry): string[] {
  if (entry.kind !== 'stdio') return [entry.url, entry.headersHelper].filter((line) => typeof line === 'string');
  const variables = Object.keys(entry.env).map((name) => `${name}=…`);
  return [[...variables, entry.command, ...entry.args].join(' ')];
}
