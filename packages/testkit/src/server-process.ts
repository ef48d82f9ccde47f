import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';

/** A server program that is stopped, at the latest, when this process exits. */
export interface ServerProcess {
  signal(name: NodeJS.Signals): void;
  /** Sends `stopSignal`, and waits for the exit. */
  stop(): Promise<void>;
}

/** Options of {@link startServerProcess}. */
export interface ServerProcessOptions extends Pick<SpawnOptions, 'uid' | 'gid' | 'cwd'> {
  /** What the server logs once it accepts connections. */
  readyText: string;
  /** Default: `SIGKILL`. */
  stopSignal?: NodeJS.Signals;
}

/** Starts a server program, and waits until it is ready. If it exits first, the error holds its log. */
export async function startServerProcess(
  command: string,
  args: string[],
  { readyText, stopSignal = 'SIGKILL', ...options }: ServerProcessOptions,
): Promise<ServerProcess> {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const kill = (): boolean => child.kill(stopSignal);
  process.once('exit', kill);
  await untilLogged(child, readyText);
  return {
    signal: (name) => void child.kill(name),
    async stop() {
      process.off('exit', kill);
      if (kill()) await once(child, 'exit');
    },
  };
}

function untilLogged(child: ChildProcess, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (chunk) => {
        if (!log.includes(text)) log += chunk;
        if (log.includes(text)) resolve();
      });
    }
    child.once('error', reject).once('close', () => reject(new Error(`${child.spawnfile} did not start:\n${log}`)));
  });
}

/**
 * Says that tests are skipped for lack of a server, and gives `false`.
 * @throws if the environment variable `requiredBy` is set.
 */
export function reportMissingServer(need: string, requiredBy: string): false {
  if (process.env[requiredBy]) throw new Error(`${requiredBy} is set, and ${need}`);
  // Test runners hide the console of a file whose tests are all skipped.
  process.stderr.write(`Skipped: ${need}\n`);
  return false;
}
