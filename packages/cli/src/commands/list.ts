import type { ConfigEntry, Entry } from '@hopwise/config/editors';
import { describeFailure, exitCodeOf, type Failure, toFailure, usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { askForConsent, unapprovedActions } from '../server/consent.ts';
import { knownEntries, serverOfEntry, type Target } from '../server/find-server.ts';
import { shownTarget } from '../server/shown-target.ts';
import { withClient } from '../server/with-client.ts';
import { canAsk } from '../terminal/ask.ts';
import { printTable } from '../terminal/layout.ts';
import { note, printJson, showStatus, yellow } from '../terminal/output.ts';
import { oneLine, shortPath } from '../terminal/text.ts';

/** One configured server, as `--json` prints it. */
interface Row {
  name: string;
  file: string;
  kind?: Entry['kind'];
  /** Its URL or its program, without what may be a secret. */
  target?: string;
  /** The files whose entries of the same name are not used. */
  shadows: string[];
  /** Such as "logged in" or "switched off". */
  state: string;
  /** With `--check`, how many tools it has. */
  tools?: number;
  error?: Failure;
}

type Prepared = { row: Row; server?: Target };

/** One slow server holds up the whole table, so the default limit is lower than a call's. */
const CHECK_TIMEOUT_SECONDS = 20;
/** These belong to one server, and would give its credential or its login to all. */
const FLAGS_OF_ONE_SERVER = { header: '-H', clientId: '--client-id', serverName: '--server-name', stdio: '--stdio' };

export async function list({ flags, ...invocation }: Invocation): Promise<void> {
  const misplaced = Object.entries(FLAGS_OF_ONE_SERVER).find(([name]) => name in flags);
  if (misplaced) throw usage(`${misplaced[1]} is for one server, and "list" covers all.`, 'Leave it out.');
  const run = { ...invocation, flags: { timeout: CHECK_TIMEOUT_SECONDS, ...flags }, neverAsks: !flags.check };
  const entries = await knownEntries(run);

  // One at a time, since reading an entry can ask the user. The connections that follow run side by side.
  const prepared: Prepared[] = [];
  const used = entries.filter((entry) => entries.find(({ name }) => name === entry.name) === entry);
  for (const entry of used) prepared.push(await prepare(entry, entries, run));
  const rows = await Promise.all(prepared.map(async ({ row, server }) => (server ? examine(row, server, run) : row)));

  const failure = rows.find(({ error }) => error)?.error;
  if (flags.check && failure) process.exitCode = exitCodeOf(failure);
  if (flags.json) printJson(rows, run);
  else if (rows.length) printRows(rows);
  else note('No editor has a server configured. Name a file with --config, or give other commands a URL.');
}

/** Returns an entry's row, with its server if it can be used. Nothing is started or sent. */
async function prepare(entry: ConfigEntry, all: ConfigEntry[], run: Invocation): Promise<Prepared> {
  const { name, path } = entry;
  const shadows = all.filter((other) => other.name === name && other !== entry).map((other) => other.path);
  const row: Row = { name, file: path, state: 'unusable', shadows };
  const endWith = (state: string): Prepared => ({ row: { ...row, state } });
  try {
    if (entry.whyDisabled()) return endWith('switched off');
    const fields = entry.fields();
    row.kind = fields.kind;
    row.target = shownTarget(fields);

    const actions = await unapprovedActions(entry, all, run);
    const isApproved = !actions.length || (canAsk(run) && (await askForConsent(entry, actions, run.signal)));
    if (!isApproved) return endWith('not approved');
    return { row, server: await serverOfEntry(entry, run, process.env) };
  } catch (error) {
    run.signal.throwIfAborted();
    const failure = toFailure(error);
    return failure.option === 'input' ? endWith('needs an input') : { row: { ...row, error: failure } };
  }
}

async function examine(row: Row, server: Target, run: Invocation): Promise<Row> {
  const { flags, signal } = run;
  try {
    if (!flags.check) return { ...row, state: await loginState(server, run) };
    showStatus('Connecting…');
    const listed = await withClient(server, run, (client) => client.listTools({ signal }));
    return { ...row, state: 'ok', tools: listed.tools.length };
  } catch (error) {
    signal.throwIfAborted();
    const failure = toFailure(error);
    return { ...row, state: failure.code === 'LOGIN_REQUIRED' ? 'needs a login' : 'failed', error: failure };
  }
}

async function loginState(server: Target, run: Invocation): Promise<string> {
  if (server.program) return 'local';
  if (!server.options.oauth) return 'no OAuth';
  const { loggedIn } = await withClient(server, run, (client) => client.status());
  return loggedIn ? 'logged in' : 'no login';
}

function printRows(rows: Row[]): void {
  const cells = rows.map(({ name, kind = '-', state, tools, file, shadows, target = '-' }) => {
    const count = tools === undefined ? '' : `, ${tools} ${tools === 1 ? 'tool' : 'tools'}`;
    const otherFiles = shadows.length ? ` +${shadows.length}` : '';
    return [name, kind, state + count, shortPath(file) + otherFiles, target];
  });
  printTable(['NAME', 'KIND', 'STATE', 'FILE', 'TARGET'], cells, { truncateLast: true });
  for (const { name, error } of rows) {
    if (!error) continue;
    note('');
    note(describeFailure(error), yellow(`${oneLine(name)}: `));
  }
}
