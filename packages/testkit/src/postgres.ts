import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './http.ts';
import { reportMissingServer, type ServerProcess, startServerProcess } from './server-process.ts';

/** A PostgreSQL to use. It may be someone else's: keep to tables of your own, and drop them. */
export interface SharedPostgres extends AsyncDisposable {
  url: string;
  close(): Promise<void>;
}

/** A PostgreSQL that we started. Its user `postgres` needs no password. */
export interface OwnPostgres extends SharedPostgres {
  /** Ends it with no checkpoint, as a crash would. */
  stop(): Promise<void>;
  /** Starts it again, on the same port and data. */
  start(): Promise<void>;
}

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

/** Neither PostgreSQL nor PgBouncer runs as root, so root runs them as `nobody`. */
const SERVER_USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/**
 * Tells whether tests that need {@link findPostgres} (`'any'`), {@link startPostgres} (`'own'`) or that and
 * {@link startPgBouncer} (`'pgbouncer'`) can run, and says so if not.
 * @throws if they cannot and `HOPWISE_REQUIRE_POSTGRES` is set.
 */
export function hasPostgres(kind: 'any' | 'own' | 'pgbouncer', tests: string): boolean {
  if (kind === 'any' && process.env.DATABASE_URL) return true;
  const programs = kind === 'pgbouncer' ? ['initdb', 'postgres', 'pgbouncer'] : ['initdb', 'postgres'];
  const missing = programs.filter((name) => !findProgram(name));
  const need = `${tests} need ${missing.join(' and ')} on PATH${kind === 'any' ? ', or DATABASE_URL' : ''}.`;
  return missing.length === 0 || reportMissingServer(need, 'HOPWISE_REQUIRE_POSTGRES');
}

/** Gives the PostgreSQL at `DATABASE_URL`, or else starts one. */
export async function findPostgres(): Promise<SharedPostgres> {
  const url = process.env.DATABASE_URL;
  const close = async (): Promise<void> => {};
  return url ? { url, close, [Symbol.asyncDispose]: close } : startPostgres();
}

/** Starts an empty PostgreSQL on a free loopback port. */
export async function startPostgres(): Promise<OwnPostgres> {
  const folder = await createServerFolder('postgres');
  const options = { ...SERVER_USER, cwd: folder };
  const initArgs = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--locale=C', '--no-sync', folder];
  await promisify(execFile)(findProgram('initdb') ?? 'initdb', initArgs, options);

  const port = await freePort();
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', ''];
  let server: ServerProcess;

  async function start(): Promise<void> {
    // SIGKILL would leave the server's child processes running.
    const lifecycle = { readyText: 'ready to accept connections', stopSignal: 'SIGQUIT' } as const;
    server = await startServerProcess(findProgram('postgres') ?? 'postgres', args, { ...options, ...lifecycle });
  }

  async function close(): Promise<void> {
    await server.stop();
    await rm(folder, { recursive: true, force: true });
  }

  await start();
  return { url: urlOf(port), start, stop: () => server.stop(), close, [Symbol.asyncDispose]: close };
}

/** Starts PgBouncer in front of `postgres`. It runs in transaction mode, on two server connections. */
export async function startPgBouncer(postgres: OwnPostgres): Promise<SharedPostgres> {
  const folder = await createServerFolder('pgbouncer');
  const port = await freePort();
  const config = [
    '[databases]',
    `postgres = host=127.0.0.1 port=${new URL(postgres.url).port} user=postgres`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    'default_pool_size = 2',
    // By default it waits 15 seconds before it tries a restarted server again.
    'server_login_retry = 1',
  ];
  await writeFile(join(folder, 'pgbouncer.ini'), `${config.join('\n')}\n`);
  const options = { ...SERVER_USER, cwd: folder, readyText: 'process up' };
  const server = await startServerProcess(findProgram('pgbouncer') ?? 'pgbouncer', ['pgbouncer.ini'], options);

  async function close(): Promise<void> {
    await server.stop();
    await rm(folder, { recursive: true, force: true });
  }

  return { url: urlOf(port), close, [Symbol.asyncDispose]: close };
}

function urlOf(port: number): string {
  return `postgres://postgres@127.0.0.1:${port}/postgres`;
}

async function createServerFolder(name: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), `hopwise-${name}-`));
  if (SERVER_USER) await chown(folder, SERVER_USER.uid, SERVER_USER.gid);
  return folder;
}

/** Looks on `PATH`, and then where Debian and Ubuntu install these programs. */
function findProgram(name: string): string | undefined {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const debian = [...versions.map((version) => join(DEBIAN_VERSIONS, version, 'bin')), '/usr/sbin'];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...debian];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}
