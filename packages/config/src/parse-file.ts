import { extname } from 'node:path';
import { invalidConfig } from '@hopwise/core/internal';
import { readTextFile } from '@hopwise/core/internal/node';
import { parse, TomlError } from 'smol-toml';
// The package's main file crashes in a bundle and its ESM build does not run in Node, so package.json picks one.
import { createScanner, getNodeValue, type ParseError, parseTree, printParseErrorCode } from '#jsonc-parser';

/** Parses a TOML file, or a JSON file with comments and trailing commas. @throws `CONFIG_INVALID` */
export async function parseFile(path: string): Promise<unknown> {
  const text = await readTextFile(path);
  const extension = extname(path).toLowerCase();
  if (extension === '.toml') return parseToml(text, path);
  if (/^\.jsonc?$/.test(extension) || startsWithBrace(text)) return parseJsonc(text, path);

  const format = /^\.ya?ml$/.test(extension) ? 'YAML, a format' : 'in a format';
  const advice = 'Copy its servers into a .json or .toml file.';
  throw invalidConfig(`${path} is ${format} that Hopwise does not read.`, advice);
}

function startsWithBrace(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return text[scanner.getTokenOffset()] === '{';
}

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's message quotes the lines around the error, which can hold a secret.
    throw invalidConfig(`${path}:${error.line}:${error.column}: invalid TOML.`, 'Correct the TOML there.');
  }
}

function parseJsonc(text: string, path: string): unknown {
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return tree && getNodeValue(tree);
  } catch {
    // The parser reports in `errors`, and throws only when it runs out of stack.
    throw invalidConfig(`${path} is nested too deeply to read.`, 'Check that it is a config file.');
  }

  const lines = text.slice(0, errors[0].offset).split(/\r\n?|\n/);
  const place = `${path}:${lines.length}:${(lines.at(-1) ?? '').length + 1}`;
  const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
  const advice = /Escape|Unicode/.test(fault) ? 'Write each backslash twice.' : 'Correct the JSON there.';
  throw invalidConfig(`${place}: ${fault.toLowerCase()}.`, advice);
}
