import { abortable, onAbort, withTimeout } from '@hopwise/core/internal';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { EditorProxy } from '../proxy/editor-proxy.ts';
import { readInput, write } from '../proxy/stdio.ts';
import type { Target } from '../server/find-server.ts';

/** How long the requests in flight may take once stdin has ended. A script that pipes them in still reads stdout. */
const DRAIN_MS = 5000;

/** Serves a remote server on stdin and stdout, until stdin ends or the command is stopped. */
export async function proxy(run: Invocation, server: Target): Promise<void> {
  // An editor's entry that runs this proxy under its own name would otherwise start copies of itself without end.
  if (server.program) {
    const name = server.entry?.name ?? server.program.commandLine;
    throw usage(`"${name}" is a local program.`, "Give the proxy a remote server's URL.");
  }

  const { signal } = run;
  const proxy = new EditorProxy(server, run, write);
  try {
    await abortable(readInput(proxy.editor), signal);
    await withTimeout({ ms: DRAIN_MS, signals: [signal] }, () => proxy.editor.whenAnswered()).catch(() => {});
  } finally {
    process.stdin.destroy();
    await proxy.close();
    // The login is saved by now. Output that nobody reads would keep the process alive, even after SIGTERM. The last
    // answers are written only at the end of this tick.
    onAbort(signal, () => setImmediate(() => process.stdout.writableLength > 0 && process.exit()));
  }
}
