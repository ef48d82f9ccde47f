import { shellQuote } from '@hopwise/core/internal';
import { exampleArguments } from '../arguments/example.ts';
import { Schema } from '../arguments/schema.ts';
import { ignoreUnsupported, usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { checkToolAllowed, commandFor, findServer, isToolAllowed } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { didYouMean } from '../suggest.ts';
import { describeTool } from '../terminal/describe-tool.ts';
import { printTable } from '../terminal/layout.ts';
import { note, printJson } from '../terminal/output.ts';
import { firstParagraph } from '../terminal/text.ts';

export default async function tools(run: Invocation, target: string, name: string | undefined): Promise<void> {
  const { flags, signal } = run;
  const server = await findServer(target, run);
  if (name !== undefined) checkToolAllowed(server, name);
  const listed = await withClient(server, run, (client) => client.listTools({ signal }).catch(ignoreUnsupported));
  const tools = (listed?.tools ?? []).filter((tool) => isToolAllowed(server, tool.name));

  if (name === undefined) {
    if (flags.json) return printJson(tools);
    if (!tools.length) return note(`${server.label} has no tools.`);
    const rows = tools.map((tool) => [tool.name, firstParagraph(tool.description)]);
    return printTable(['TOOL', 'DESCRIPTION'], rows, { truncateLast: true });
  }

  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const names = tools.map((known) => known.name);
    const howToList = `To list its tools, run:\n  ${commandFor('tools', server, flags)}`;
    throw usage(`${server.label} has no tool "${name}".`, didYouMean(name, names, howToList));
  }
  if (flags.json) return printJson(tool);
  const args = exampleArguments(new Schema(tool.inputSchema));
  describeTool(tool, commandFor('call', server, flags, shellQuote(name), ...args));
}
