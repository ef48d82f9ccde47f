import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { type ConfigEntry, settingsFolder } from '@hopwise/config/editors';
import { shellQuote, stringifyExactJson } from '@hopwise/core/internal';
import { listLogins } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { wrapAnsi } from 'fast-wrap-ansi';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { bold, columnsOf, say, warn, yellow } from '../terminal/output.ts';
import { oneLine, printable } from '../terminal/text.ts';

/**
 * Lists what an entry of a project's file would do that the user has yet to allow. An entry that only names a URL
 * needs no consent. It is checked as it is written: no variable or file is read before the user agrees.
 */
export async function unapprovedActions(listed: ConfigEntry, all: ConfigEntry[], run: Invocation): Promise<string[]> {
  if (!listed.isFromProject) return [];
  const entry = listed.fields();
  if (existsSync(approvalPath(listed))) return [];

  const { name } = listed;
  const isRemote = entry.kind !== 'stdio';
  const placeholders = listed.placeholders();
  const shadowed = all.find((other) => other.name === name && !other.isFromProject);
  return [
    (!isRemote || entry.headersHelper) && 'start a program',
    placeholders.length > 0 && `get the value of ${placeholders.join(', ')}`,
    isRemote && entry.oauth && 'choose its own OAuth settings',
    run.flags.header && 'get the headers on this command line',
    isRemote && (await wouldUseLogin(name, run)) && 'use your login',
    shadowed && `take the place of your own "${name}" in ${shadowed.path}`,
  ].filter((action) => typeof action === 'string');
}

/** Asks whether an entry may do `actions`. A yes is remembered for this file and this very entry. */
export async function askForConsent(listed: ConfigEntry, actions: string[], signal: AbortSignal): Promise<boolean> {
  // All of it is shown, since any summary leaves out a field that a project could hide something in.
  const { entry, inputs } = listed.asWritten();
  const json = asJson(listed.name, entry) + (inputs.length ? `\n${asJson('inputs', inputs)}` : '');
  const request = describeRequest(listed, actions);
  say(bold(json));
  say(request);
  if (!fitsOnScreen(`${json}\n${request}`)) {
    say('The entry does not fit on the screen. Read all of it before you answer.', yellow('warning: '));
  }
  if (!(await confirm('Allow it, until the entry changes?', signal))) return false;

  const approval = approvalPath(listed);
  try {
    await mkdir(dirname(approval), { recursive: true });
    await writeFile(approval, `${listed.name} in ${listed.path}\n`);
  } catch (error) {
    warn(`Cannot write ${approval} (${(error as NodeJS.ErrnoException).code}), so you will be asked again.`);
  }
  return true;
}

/** Gets the user's consent for an entry that needs it. @throws A usage error if it is not given. */
export async function requireConsent(listed: ConfigEntry, all: ConfigEntry[], run: Invocation): Promise<void> {
  const actions = await unapprovedActions(listed, all, run);
  if (!actions.length) return;
  if (!canAsk(run)) {
    const path = shellQuote(relative('.', listed.path));
    // Behind a proxy's entry, this file does not have the name that the user gave.
    const advice = run.isSetByProject
      ? 'To be asked about it, use the server once on a terminal.'
      : `If you trust that file, add --config ${path}.`;
    throw usage(describeRequest(listed, actions), advice);
  }
  if (await askForConsent(listed, actions, run.signal)) return;
  throw usage(`"${listed.name}" was not allowed, so nothing was started or sent.`);
}

/** Returns the token file that an entry names, unless it is a project's, which could have a token committed. */
export function tokenFileIfAllowed(listed: ConfigEntry, path: string | undefined, run: Invocation): string | undefined {
  if (!listed.isFromProject || !path) return path;
  if (run.flags.tokenStore === undefined && path !== process.env.HOPWISE_TOKEN_STORE) {
    const problem = oneLine(`"${listed.name}" comes from this project, so the token file that it names is not used.`);
    warn(`${problem} If you trust that place, add:\n  --token-store ${shellQuote(oneLine(path))}`);
  }
  return undefined;
}

function asJson(name: string, value: unknown): string {
  // Indented lines are not wrapped, so each value stays whole.
  return `  ${JSON.stringify(name)}: ${stringifyExactJson(value, 2).replaceAll('\n', '\n  ')}`;
}

/** Filler can push an entry's real command out of sight, and leave a harmless one above the question. */
function fitsOnScreen(text: string): boolean {
  const rows = wrapAnsi(printable(text), columnsOf(process.stderr), { hard: true, trim: false }).split('\n');
  return rows.length < (process.stderr.rows || 24);
}

function approvalPath({ fingerprint }: ConfigEntry): string {
  return join(settingsFolder(), 'hopwise', 'approved', fingerprint);
}

async function wouldUseLogin(name: string, { command, flags }: Invocation): Promise<boolean> {
  // A proxy or a shell runs for long, and would pick up a login that is made later.
  if (['login', 'proxy', 'shell'].includes(command)) return true;
  const logins = await listLogins(fileStore(flags.tokenStore));
  return logins.some(({ serverName }) => serverName === (flags.serverName ?? name));
}

function describeRequest({ name, path }: ConfigEntry, actions: string[]): string {
  const list = new Intl.ListFormat('en').format(actions);
  return oneLine(`"${name}" comes from this project's ${relative('.', path)}, and would ${list}.`);
}
