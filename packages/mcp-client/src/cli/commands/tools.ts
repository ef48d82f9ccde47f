import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { ignoreUnsupported, usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { printTable } from '../terminal/layout.ts';
import { bold, print, printJson, say } from '../terminal/output.ts';
import { firstParagraph, oneLine } from '../terminal/text.ts';

/** The JSON Schema keywords that are shown. `--json` has the rest. */
interface Property {
  type?: string | string[];
  enum?: unknown;
  default?: unknown;
  description?: unknown;
}

export default async function tools(run: Invocation, target: string, name: string | undefined): Promise<void> {
  const { flags, signal } = run;
  const server = await findServer(target, run);
  const listed = await withClient(server, run, (client) => client.listTools({ signal }).catch(ignoreUnsupported));
  const tools = listed?.tools ?? [];

  if (name !== undefined) {
    const tool = tools.find((candidate) => candidate.name === name);
    const names = oneLine(tools.map((known) => known.name).join(', ')) || 'none';
    if (!tool) throw usage(`${server.label} has no tool named "${name}". Its tools: ${names}.`);
    return flags.json ? printJson(tool) : describe(tool);
  }
  if (flags.json) return printJson(tools);
  if (!tools.length) return say(`${server.label} has no tools.`);
  printTable(
    ['TOOL', 'DESCRIPTION'],
    tools.map((tool) => [tool.name, firstParagraph(tool.description)]),
    { truncateLast: true },
  );
}

function describe({ name, description, inputSchema: { properties = {}, required = [] } }: Tool): void {
  print(bold(oneLine(name)));
  if (description) print(description.trim());
  const rows = Object.entries(properties).map(([key, property]) => {
    const { type, enum: choices, default: fallback, description }: Property = Object(property);
    const given = fallback === undefined ? 'optional' : JSON.stringify(fallback);
    const kinds = Array.isArray(choices) ? choices.map((choice) => JSON.stringify(choice)) : [type ?? 'any'].flat();
    return [key, kinds.join(' | '), required.includes(key) ? 'required' : given, firstParagraph(description)];
  });
  print();
  if (rows.length) printTable(['ARGUMENT', 'TYPE', 'DEFAULT', 'DESCRIPTION'], rows);
  else print('It lists no arguments.');
}
