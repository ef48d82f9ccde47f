import { type ServerConfig, serverReader } from '../../config/load-config.ts';
import type { ConfigInput } from '../../config/placeholders.ts';
import { entriesOf, readConfigFile } from '../../config/read-file.ts';
import { usage } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { ask, isInteractive } from '../terminal/ask.ts';
import { dim, note } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';
import { type KnownFile, readUsualFiles } from './config-files.ts';
import { checkTrust } from './consent.ts';

/** Finds the entry `name` in `--config` or the editors' files, and reads that entry alone. */
export async function findEntry(name: string, run: Invocation): Promise<{ config: ServerConfig; path: string }> {
  const files = await filesToSearch(run);
  const [file, ...others] = files.filter(({ entries }) => entries?.has(name));
  if (!file) throw unknownName(name, files);
  const hidden = others.find(({ isFound }) => !isFound);
  if (file.isFound) await checkTrust(name, file, hidden, run);

  const read = serverReader(file, {
    input: (_, input) => answer(input, run),
    onStderr: (line) => note(dim(`[${name}] ${line}`)),
  });
  return { config: await read(name), path: file.path };
}

async function filesToSearch({ flags }: Invocation): Promise<KnownFile[]> {
  if (flags.config === undefined) return readUsualFiles();
  const file = await readConfigFile(flags.config);
  return [{ ...file, entries: entriesOf(file) }];
}

/** Answers `${input:id}` from `--input`, or by asking. `undefined` leaves it to the input's default. */
export async function answer(input: ConfigInput, { flags, signal }: Invocation): Promise<string | undefined> {
  const given = new Map(flags.input).get(input.id);
  if (given !== undefined) return given;
  if (isInteractive()) {
    const question = `${oneLine(String(input.description ?? input.id))}: `;
    const typed = await ask(question, signal, input.password);
    if (typed) return typed;
  }
  if (input.default === undefined) throw usage(`It needs the input "${input.id}". Add --input ${input.id}=VALUE.`);
  return undefined;
}

function unknownName(name: string, files: KnownFile[]): Error {
  const known = files.flatMap(({ path, entries }) =>
    entries?.size ? [`\n  ${oneLine([...entries.keys()].join(', '))} (in ${path})`] : [],
  );
  const next = known.length ? `or one of these names:${known.join('')}` : 'or name a config file with --config.';
  // It may be a URL that lacks its scheme, with a key in its query or userinfo.
  const shown = name.replace(/\?.*|^.*@/gs, '');
  return usage(`No server is named "${shown}". Give a URL that begins with https://, ${next}`);
}
