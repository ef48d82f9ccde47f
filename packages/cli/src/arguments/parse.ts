import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { abortable, isRecord } from '@hopwise/core/internal';
import { expandHome, readTextFile } from '@hopwise/core/internal/node';
import { usage } from '../failure.ts';
import { tryParseJson } from './json.ts';

/** One `key` with its value, as the command line gave it. */
export type Argument =
  /** `key=text` or `key@=path`. The schema decides its type. */
  | { form: 'text'; key: string; value: string }
  /** `key:=json`, or a field of a JSON object. */
  | { form: 'json' | 'object'; key: string; value: unknown };

const OBJECT_ADVICE = `Give one such as '{"query": "text"}', or write key=value.`;

/**
 * Reads the words of a command line: `key=value`, `key:=json`, `key@=path`, a JSON object, or `-` for a JSON object on
 * stdin. Errors quote no value, since arguments can be secrets.
 */
export async function parseArguments(words: string[], signal: AbortSignal): Promise<Argument[]> {
  const readStdin = (): Promise<string> => abortable(text(addAbortSignal(signal, process.stdin)), signal);
  const parsed: Argument[][] = [];
  for (const [index, word] of words.entries()) {
    if (word === '-') parsed.push(parseObject(await readStdin(), 'The text on stdin'));
    else if (/^\s*[{[]/.test(word)) parsed.push(parseObject(word, `Argument ${index + 1}`));
    else parsed.push([await parsePair(word, index + 1, readStdin)]);
  }
  return parsed.flat();
}

async function parsePair(word: string, position: number, readStdin: () => Promise<string>): Promise<Argument> {
  const [, key, operator, written = ''] = /^([^=]*[^=:@])([:@]?=)(.*)$/s.exec(word) ?? [];
  if (!key) throw usage(`Argument ${position} is not key=value, key:=json, key@=path, a JSON object or "-".`);
  if (operator === '=') return { form: 'text', key, value: written };
  if (operator === '@=') {
    return { form: 'text', key, value: await (written === '-' ? readStdin() : readTextFile(expandHome(written))) };
  }
  const value = tryParseJson(written);
  if (value !== undefined) return { form: 'json', key, value };
  throw usage(`The value of "${key}" is not valid JSON.`, `For text, write ${key}=... with no colon.`);
}

function parseObject(json: string, subject: string): Argument[] {
  const object = tryParseJson(json);
  if (object === undefined) throw usage(`${subject} is not valid JSON.`, OBJECT_ADVICE);
  if (!isRecord(object)) throw usage(`${subject} is not a JSON object.`, OBJECT_ADVICE);
  return Object.entries(object).map(([key, value]) => ({ form: 'object', key, value }));
}
