import { applySchema } from '../arguments/apply-schema.ts';
import { parseArguments } from '../arguments/parse.ts';
import { Schema } from '../arguments/schema.ts';
import { EXIT } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { printJson } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

export default async function request(run: Invocation, target: string, method: string, words: string[]): Promise<void> {
  const { signal } = run;
  const server = await findServer(target, run);
  const params = applySchema(await parseArguments(words, signal), new Schema({}), method);
  await withClient(server, run, async (client) => {
    const result = await withProgress(method, (onProgress) => client.request(method, params, { signal, onProgress }));
    printJson(result);
    if (method === 'tools/call' && result.isError) process.exitCode = EXIT.tool;
  });
}
