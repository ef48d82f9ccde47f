import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { abortable } from '@hopwise/core/internal';
import type { CallToolResult, Progress } from '@modelcontextprotocol/sdk/types.js';
import { parseToolArguments } from '../arguments/parse.ts';
import { EXIT } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { contentText } from '../terminal/content.ts';
import { dim, printJson, printText, red, say, showStatus } from '../terminal/output.ts';

const TICK_MS = 1000;

export default async function call(run: Invocation, target: string, tool: string, words: string[]): Promise<void> {
  const { flags, signal } = run;
  const server = await findServer(target, run);
  const args = await parseToolArguments(words, () => abortable(text(addAbortSignal(signal, process.stdin)), signal));

  await withClient(server, run, async (client) => {
    const progress = showProgress(tool);
    const result = await client.callTool(tool, args, { signal, onProgress: progress.update }).finally(progress.stop);
    if (flags.json) printJson(result);
    else printResult(tool, result);
    if (!result.isError) return;
    process.exitCode = EXIT.tool;
    const slip = words.find((word) => /^[\w.-]+=(-?[\d.]+|true|false|[[{].*)$/s.test(word))?.split('=')[0];
    if (slip && !flags.json) say(dim(`"${slip}" was sent as text. To send a number or other JSON, write ${slip}:=...`));
  });
}

function printResult(tool: string, { content, structuredContent, isError }: CallToolResult): void {
  const texts = content.map(contentText);
  if (!texts.length && structuredContent !== undefined) texts.push(JSON.stringify(structuredContent, null, 2));
  if (isError) say(`${tool} failed: ${texts.join('\n') || 'it gave no reason.'}`, red('error: '));
  else for (const text of texts) printText(text);
}

/** Shows the time so far and the server's last report, from the first report or the first second on. */
function showProgress(tool: string): { update: (progress: Progress) => void; stop: () => void } {
  const start = Date.now();
  let report = '';
  const show = (): void => showStatus(`${tool} ${Math.floor((Date.now() - start) / 1000)}s ${report}`);
  const timer = setInterval(show, TICK_MS);
  return {
    update({ progress, total, message = '' }) {
      report = `${total ? `${Math.floor((100 * progress) / total)}%` : `step ${progress}`} ${message}`;
      show();
    },
    stop: () => clearInterval(timer),
  };
}
