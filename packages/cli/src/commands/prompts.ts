import { ignoreUnsupported } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { printTable } from '../terminal/layout.ts';
import { note, printJson } from '../terminal/output.ts';
import { firstParagraph } from '../terminal/text.ts';

export default async function prompts(run: Invocation, target: string): Promise<void> {
  const { flags, signal } = run;
  const server = await findServer(target, run);
  const listed = await withClient(server, run, (client) => client.listPrompts({ signal }).catch(ignoreUnsupported));
  const prompts = listed?.prompts ?? [];
  if (flags.json) return printJson(prompts);
  if (!prompts.length) return note(`${server.label} has no prompts.`);

  const rows = prompts.map(({ name, arguments: args = [], description }) => [
    name,
    args.map((argument) => (argument.required ? argument.name : `[${argument.name}]`)).join(' ') || '-',
    firstParagraph(description),
  ]);
  printTable(['PROMPT', 'ARGUMENTS', 'DESCRIPTION'], rows, { truncateLast: true });
}
