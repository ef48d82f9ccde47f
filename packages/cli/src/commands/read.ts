import { fstatSync } from 'node:fs';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { printJson, printText } from '../terminal/output.ts';

export default async function read(run: Invocation, target: string, uri: string): Promise<void> {
  const { flags, signal } = run;
  const { stdout } = process;
  const result = await withClient(await findServer(target, run), run, (client) => client.readResource(uri, { signal }));
  if (flags.json) return printJson(result);

  // A pipe often ends in a terminal, so only a file gets a text's control characters.
  const isSaved = result.contents.length === 1 && fstatSync(stdout.fd).isFile();
  for (const content of result.contents) {
    if ('text' in content) {
      if (isSaved) stdout.write(content.text);
      else printText(content.text);
    } else {
      if (stdout.isTTY) throw usage('This resource is binary. Send it to a file with "> name", or add --json.');
      stdout.write(Buffer.from(content.blob, 'base64'));
    }
  }
}
