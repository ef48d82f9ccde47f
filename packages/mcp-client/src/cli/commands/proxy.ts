import { abortable } from '@hopwise/core/internal';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { Relay } from '../relay.ts';
import { findServer } from '../server/find-server.ts';

/** As large as a message from the remote server may be. */
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

export default async function proxy(run: Invocation, target: string): Promise<void> {
  const server = await findServer(target, run);
  // An editor's entry that runs this proxy under its own name would otherwise start copies of itself without end.
  if (server.options.transport) throw usage(`"${target}" is a local program. Give the proxy a remote server's URL.`);

  const relay = new Relay(server, run);
  const ended = new Promise<void>((resolve) => {
    relay.onclose = resolve;
    process.stdin.once('end', resolve);
  });
  await relay.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }));
  await abortable(ended, run.signal).finally(() => relay.close());
}
