import { isRecord } from '@hopwise/core/internal';
import { usage } from '../failure.ts';

/**
 * Reads a tool's arguments from the words of a command line: `key=text`, `key:=json`, a JSON object, or `-` for a
 * JSON object on stdin. Later words win. Errors quote no value, since arguments can be secrets.
 */
export async function parseToolArguments(
  words: string[],
  readStdin: () => Promise<string>,
): Promise<Record<string, unknown>> {
  const pairs: [string, unknown][][] = [];
  for (const [index, word] of words.entries()) {
    if (word === '-') pairs.push(parseObject(await readStdin(), 'The text on stdin'));
    else if (/^\s*[{[]/.test(word)) pairs.push(parseObject(word, `Argument ${index + 1}`));
    else pairs.push([parsePair(word, index + 1)]);
  }
  return Object.fromEntries(pairs.flat());
}

function parsePair(word: string, position: number): [string, unknown] {
  const [, key, isJson, value = ''] = /^([^=]*[^=:])(:)?=(.*)$/s.exec(word) ?? [];
  if (!key) throw usage(`Argument ${position} is not key=text, key:=json, a JSON object or "-". Write it as one.`);
  if (!isJson) return [key, value];
  return [key, parseJson(value, `The value of "${key}"`, `For text, write ${key}=... with no colon.`)];
}

function parseObject(text: string, subject: string): [string, unknown][] {
  const hint = `Give one such as '{"query": "text"}', or write key=text.`;
  const value = parseJson(text, subject, hint);
  if (!isRecord(value)) throw usage(`${subject} is not a JSON object. ${hint}`);
  return Object.entries(value);
}

function parseJson(text: string, subject: string, hint: string): unknown {
  let isExact = true;
  let value: unknown;
  try {
    value = JSON.parse(text, (_, item: unknown) => {
      if (typeof item === 'number' && Math.abs(item) > Number.MAX_SAFE_INTEGER) isExact = false;
      return item;
    });
  } catch {
    throw usage(`${subject} is not valid JSON. ${hint}`);
  }
  // A rounded id would have the tool act on something else.
  if (!isExact) throw usage(`${subject} holds a number too large to be sent exactly. Put it in double quotes.`);
  return value;
}
