import { stringifyExactJson } from '@hopwise/core/internal';
import type { Prompt } from '@modelcontextprotocol/sdk/types.js';
import { type Argument, applySchema, parseArguments } from '../arguments/arguments.ts';
import { Schema } from '../arguments/schema.ts';
import { usage } from '../failure.ts';
import { callOptions, type Invocation } from '../flags.ts';
import { commandFor, type Target } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { prepareSaveFolder, renderContent } from '../terminal/content.ts';
import { argumentWord } from '../terminal/describe.ts';
import { printTable } from '../terminal/layout.ts';
import { bold, note, print, printJson, printText } from '../terminal/output.ts';
import { didYouMean, firstParagraph, oneLine } from '../terminal/text.ts';

export async function prompts(run: Invocation, server: Target): Promise<void> {
  const { flags } = run;
  const { prompts } = await withClient(server, run, (client) => client.listPrompts(callOptions(run)));
  if (flags.json) return printJson(prompts, run);
  if (!prompts.length) return note(`${server.label} has no prompts.`);

  const rows = prompts.map(({ name, arguments: args = [], description }) => [
    name,
    args.map((argument) => (argument.required ? argument.name : `[${argument.name}]`)).join(' ') || '-',
    firstParagraph(description),
  ]);
  printTable(['PROMPT', 'ARGUMENTS', 'DESCRIPTION'], rows, { truncateLast: true });
}

export async function prompt(run: Invocation, server: Target, name: string, words: string[]): Promise<void> {
  const { flags } = run;
  const given = await parseArguments(words, run);
  prepareSaveFolder(flags);

  const result = await withClient(server, run, async (client) => {
    const { prompts } = await client.listPrompts(callOptions(run));
    const found = prompts.find((candidate) => candidate.name === name);
    if (found) return client.getPrompt(name, promptArguments(given, found), callOptions(run));
    const names = prompts.map((known) => known.name);
    const howToList = `To list its prompts, run:\n  ${commandFor('prompts', server, run)}`;
    throw usage(`${server.label} has no prompt "${name}".`, didYouMean(name, names, howToList));
  });

  const messages = result.messages.map(({ role, content }) => ({ role, text: renderContent(content, flags) }));
  if (flags.json) return printJson(result, run);
  for (const [index, { role, text }] of messages.entries()) {
    // A lone message is printed bare, so that it can be piped to a model.
    if (messages.length > 1) print(index ? '\n' : '', bold(`${oneLine(role)}:`));
    printText(text, messages.length === 1 && !run.shell);
  }
}

/** The protocol has only text for a prompt's arguments. */
function promptArguments(given: Argument[], { name, arguments: listed = [] }: Prompt): Record<string, string> {
  const properties = Object.fromEntries(listed.map((argument) => [argument.name, { type: 'string' }]));
  const args = applySchema(given, new Schema({ properties }), name);
  const missing = listed.find((argument) => argument.required && !Object.hasOwn(args, argument.name));
  if (missing) {
    const purpose = missing.description ? ` (${missing.description})` : '';
    const problem = oneLine(`${name} needs the argument "${missing.name}"${purpose}.`);
    throw usage(problem, `Add ${argumentWord(missing.name, '...')}`);
  }
  const asString = (value: unknown): string => (typeof value === 'string' ? value : stringifyExactJson(value));
  return Object.fromEntries(Object.entries(args).map(([key, value]) => [key, asString(value)]));
}
