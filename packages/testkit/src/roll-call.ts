import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { fileURLToPath } from 'node:url';

/** The script of a stdio server whose processes answer a {@link RollCall}. Its tools are about, hang and crash. */
export const LINGERING_SERVER: string = fileURLToPath(new URL('lingering-server.js', import.meta.url));

/** Tells which processes of a {@link LINGERING_SERVER} live, on any system: each holds a socket until it dies. */
export interface RollCall extends AsyncDisposable {
  /** The server's first argument. */
  port: string;
  /** Resolves when a call of `hang` has arrived. */
  busy: Promise<unknown>;
  /** Waits until no process is left, and returns how many there were. It rejects if one stays. */
  allGone(): Promise<number>;
}

const PATIENCE_MS = 20_000;

/** Starts a roll call. Its end makes the processes that are left exit. */
export async function startRollCall(): Promise<RollCall> {
  const present = new Set<Socket>();
  const events = new EventEmitter();
  let count = 0;
  const server = createServer((socket) => {
    count++;
    present.add(socket);
    socket.on('data', () => events.emit('busy')).on('error', () => {});
    socket.on('close', () => present.delete(socket) && events.emit('left'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: String((server.address() as AddressInfo).port),
    busy: once(events, 'busy'),
    async allGone() {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      while (present.size > 0 && !signal.aborted) await once(events, 'left', { signal }).catch(() => {});
      if (present.size > 0) throw new Error(`${present.size} of the server's ${count} processes are still running.`);
      return count;
    },
    async [Symbol.asyncDispose]() {
      server.close();
      for (const socket of present) socket.destroy();
    },
  };
}
