import { shellQuote, stringifyExactJson } from '@hopwise/core/internal';
import type { McpClient } from '@hopwise/mcp-client';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { applySchema } from '../arguments/apply-schema.ts';
import { parseArguments } from '../arguments/parse.ts';
import { Schema } from '../arguments/schema.ts';
import { EXIT, ignoreUnsupported, toFailure, usage } from '../failure.ts';
import type { Flags, Invocation } from '../flags.ts';
import { checkToolAllowed, commandFor, findServer, type Server } from '../server/find-server.ts';
import { requestLogMessages, withClient } from '../server/with-client.ts';
import { didYouMean } from '../suggest.ts';
import { prepareSaveFolder, renderContent } from '../terminal/content.ts';
import { printJson, printText, red, say, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { oneLine } from '../terminal/text.ts';

export default async function call(run: Invocation, target: string, name: string, words: string[]): Promise<void> {
  const { flags, signal } = run;
  const server = await findServer(target, run);
  const given = await parseArguments(words, signal);
  checkToolAllowed(server, name);
  prepareSaveFolder(flags);

  await withClient(server, run, async (client) => {
    const [tools] = await Promise.all([listToolsIfPossible(client, signal), requestLogMessages(client, run)]);
    const schema = new Schema(findTool(name, tools, server)?.inputSchema);
    const args = applySchema(given, schema, name);
    const result = await withProgress(name, (onProgress) => client.callTool(name, args, { signal, onProgress }));

    const texts = renderResult(result, flags);
    if (flags.json) printJson(result);
    else if (!result.isError) for (const text of texts) printText(text);
    if (!result.isError) return;

    process.exitCode = EXIT.tool;
    server.program?.showLog();
    if (flags.json) return;
    say(`${name} failed: ${texts.join('\n') || 'it gave no reason.'}`, red('error: '));
    const missing = [...schema.fields()].filter(([key, { isRequired }]) => isRequired && !Object.hasOwn(args, key));
    if (!missing.length) return;
    const keys = oneLine(missing.map(([key]) => key).join(', '));
    say(`It needs ${keys}. To see its arguments, run:\n  ${commandFor('tools', server, flags, shellQuote(name))}`);
  });
}

/** A server that answers `tools/list` with a JSON-RPC error may still run its tools. */
async function listToolsIfPossible(client: McpClient, signal: AbortSignal): Promise<Tool[]> {
  try {
    const listed = await client.listTools({ signal }).catch(ignoreUnsupported);
    return listed?.tools ?? [];
  } catch (error) {
    if (typeof toFailure(error).code !== 'number') throw error;
    warn('The server did not list its tools, so each key=value is sent as text.');
    return [];
  }
}

/** Some servers have tools that they do not list, so only a name that looks mistyped is an error. */
function findTool(name: string, tools: Tool[], { label }: Server): Tool | undefined {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = tools.map((known) => known.name);
  const suggestion = didYouMean(name, names, '');
  if (suggestion) throw usage(`${label} has no tool "${name}".`, suggestion);
  return undefined;
}

function renderResult({ content, structuredContent }: CallToolResult, flags: Flags): string[] {
  if (!content.length && structuredContent !== undefined) return [stringifyExactJson(structuredContent, 2)];
  return content.map((block) => renderContent(block, flags));
}
