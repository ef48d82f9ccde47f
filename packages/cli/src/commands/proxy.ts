import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { serveOverStdio } from '../proxy/stdio.ts';
import { findServer } from '../server/find-server.ts';

export default async function proxy(run: Invocation, target: string): Promise<void> {
  const server = await findServer(target, run);
  // An editor's entry that runs this proxy under its own name would otherwise start copies of itself without end.
  if (server.options.transport) throw usage(`"${target}" is a local program.`, "Give the proxy a remote server's URL.");
  await serveOverStdio(server, run);
}
