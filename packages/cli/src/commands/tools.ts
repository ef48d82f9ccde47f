import { contentOf } from '@hopwise/connection/content';
import { throwAsNotRun } from '@hopwise/core/internal';
import type { McpClient } from '@hopwise/mcp-client';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { applySchema, parseArguments } from '../arguments/arguments.ts';
import { Schema } from '../arguments/schema.ts';
import { EXIT, toFailure, usage } from '../failure.ts';
import { callOptions, type Flags, type Invocation } from '../flags.ts';
import { commandFor, type Target } from '../server/find-server.ts';
import { requestLogMessages, withClient } from '../server/with-client.ts';
import { prepareSaveFolder, renderContent } from '../terminal/content.ts';
import { describeTool } from '../terminal/describe.ts';
import { printTable } from '../terminal/layout.ts';
import { note, printJson, printText, red, say, warn, withProgress } from '../terminal/output.ts';
import { didYouMean, firstParagraph, oneLine } from '../terminal/text.ts';

export async function tools(run: Invocation, server: Target, name: string | undefined): Promise<void> {
  const { flags } = run;
  const { tools } = await withClient(server, run, (client) => client.listTools(callOptions(run)));

  if (name === undefined) {
    if (flags.json) return printJson(tools, run);
    if (!tools.length) return note(`${server.label} has no tools.`);
    const rows = tools.map((tool) => [tool.name, firstParagraph(tool.description)]);
    return printTable(['TOOL', 'DESCRIPTION'], rows, { truncateLast: true });
  }

  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const names = tools.map((known) => known.name);
    const howToList = `To list its tools, run:\n  ${commandFor('tools', server, run)}`;
    throw usage(`${server.label} has no tool "${name}".`, didYouMean(name, names, howToList));
  }
  if (flags.json) return printJson(tool, run);
  describeTool(tool, commandFor('call', server, run, name));
}

export async function call(run: Invocation, server: Target, name: string, words: string[]): Promise<void> {
  const { flags } = run;
  const given = await parseArguments(words, run);
  prepareSaveFolder(flags);

  await withClient(server, run, async (client) => {
    // With --json, a script reads `mayHaveRun` as being about the tool, and not about these requests.
    const preparing = Promise.all([listToolsIfPossible(client, run), requestLogMessages(client, run)]);
    const [tools] = await preparing.catch(throwAsNotRun);
    const schema = new Schema(findTool(name, tools, server)?.inputSchema);
    const args = applySchema(given, schema, name);
    const result = await withProgress(name, (onProgress) =>
      client.callTool(name, args, { ...callOptions(run), onProgress }),
    );

    const texts = renderResult(result, flags);
    if (flags.json) printJson(result, run);
    else if (!result.isError) for (const text of texts) printText(text, texts.length === 1 && !run.shell);
    if (!result.isError) return;

    process.exitCode = EXIT.tool;
    server.program?.showLog();
    if (flags.json) return;
    say(`${name} failed: ${texts.join('\n') || 'it gave no reason.'}`, red('error: '));
    const missing = schema.requiredFields().filter(([key]) => !Object.hasOwn(args, key));
    if (!missing.length) return;
    const keys = oneLine(missing.map(([key]) => key).join(', '));
    say(`It needs ${keys}. To see its arguments, run:\n  ${commandFor('tools', server, run, name)}`);
  });
}

/** A server that answers `tools/list` with a JSON-RPC error may still run its tools. */
async function listToolsIfPossible(client: McpClient, run: Invocation): Promise<Tool[]> {
  try {
    return (await client.listTools(callOptions(run))).tools;
  } catch (error) {
    if (typeof toFailure(error).code !== 'number') throw error;
    warn('The server did not list its tools, so each key=value is sent as text.');
    return [];
  }
}

/** Some servers have tools that they do not list, so only a name that looks mistyped is an error. */
function findTool(name: string, tools: Tool[], { label, options }: Target): Tool | undefined {
  const tool = tools.find((candidate) => candidate.name === name);
  // An excluded name is no typo. The client refuses the call, and says why.
  if (tool || options.excludedTools?.includes(name)) return tool;
  const names = tools.map((known) => known.name);
  const suggestion = didYouMean(name, names, '');
  if (suggestion) throw usage(`${label} has no tool "${name}".`, suggestion);
  return undefined;
}

/** A script that reads a tool's text does not expect JSON after it, and has `--json` for the data. */
function renderResult(result: CallToolResult, flags: Flags): string[] {
  const isTextOnly = result.content.length > 0 && !process.stdout.isTTY;
  return (isTextOnly ? result.content : contentOf(result, 2)).map((block) => renderContent(block, flags));
}

export async function request(run: Invocation, server: Target, method: string, words: string[]): Promise<void> {
  const params = applySchema(await parseArguments(words, run), new Schema({}), method);
  await withClient(server, run, async (client) => {
    const result = await withProgress(method, (onProgress) =>
      client.request(method, params, { ...callOptions(run), onProgress }),
    );
    printJson(result, run);
    if (method === 'tools/call' && result.isError) process.exitCode = EXIT.tool;
  });
}
