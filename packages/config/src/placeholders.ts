import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { invalidConfig, isWindows } from '@hopwise/core/internal';
import { expandHome, readTextFile } from '@hopwise/core/internal/node';
import { asObject, asText } from './entry.ts';

/** A value that `${input:id}` asks for, as the file's `inputs` list describes it. */
export interface ConfigInput {
  id: string;
  description?: string;
  /** The answer is a secret: do not show it as it is typed. */
  password?: boolean;
  default?: string;
}

/** Environment variables, by name. */
export type Variables = Record<string, string | undefined>;

/** Where placeholders get their values. */
export interface Sources {
  /** The variables that placeholders name. Default: `process.env`. */
  env?: Variables;
  /** Answers `${input:id}`, once for each id. With no answer, the input's `default` is used if it has one. */
  input?: (id: string, input: ConfigInput) => string | undefined | Promise<string | undefined>;
}

/** What placeholders need to know about the file that they are in. */
export interface PlaceholderContext {
  /** The folder that holds the file. */
  folder: string;
  /** The value of `${workspaceFolder}`, and where the file's programs start. */
  workspace: string;
  inputs: ConfigInput[];
  /** Whether `$NAME` is a placeholder, as it is in Gemini CLI's files. */
  hasBareVariables: boolean;
}

/**
 * Matches `${...}`, opencode's `{env:NAME}` and `{file:path}`, and `$NAME` or `%NAME%`. One level of braces may nest,
 * for `${A:-${B}}`. A `${` that is never closed matches too, so that it is reported.
 */
const PLACEHOLDER =
  /\$\{(?:(?<braced>(?:[^{}]|\{[^{}]*\})*)\})?|\{(?<prefixed>(?:env|file):[^{}]+)\}|\$(?<bare>[A-Za-z_]\w*)|%(?<windows>[A-Z_][A-Z\d_]{2,})%/g;
const VARIABLE = /^(?:env:)?([A-Za-z_][\w()]*)(?::-(.*))?$/s;
/** A value that is a variable in a shell's syntax, alone, after a scheme or a flag, or at the start of a path. */
const SHELL_VARIABLE = /^\s*(?:\w+ +|--?[\w-]+=)?(?:\$(?:env:)?([A-Z_][A-Z\d_]*)|%([A-Z_][A-Z\d_]*)%)(?:\s*$|[/\\])/;
/** A name that reads as a variable's and not as part of a password, such as `DATABASE_URL` or `TOKEN`. */
const TYPICAL_VARIABLE_NAME = /^(?:[A-Z][A-Z\d]+_[A-Z\d_]{2,}|[A-Z]*(?:KEY|TOKEN))$/;

/** Lists the placeholders in a value and in all that it holds, without their defaults. Nothing is read. */
export function placeholdersIn(value: unknown, context: PlaceholderContext): string[] {
  if (typeof value === 'object' && value) return Object.values(value).flatMap((item) => placeholdersIn(item, context));
  return findPlaceholders(String(value), context).flatMap(({ body }) => {
    // Only a variable has a default. In an id or a path, ":-" is text.
    if (/^(?:input|file):/.test(body)) return body;
    const [name = '', ...fallback] = body.split(':-');
    return [name, ...placeholdersIn(fallback.join(':-'), context)];
  });
}

/**
 * Fills in the placeholders of values that come from no file, such as a command line's, as if they were in a file in
 * the working folder. Errors refer to them by `name`.
 *
 * @throws `CONFIG_INVALID` for a placeholder with no value.
 */
export function expandPlaceholders(value: string, name: string, sources: Sources): Promise<string>;
export function expandPlaceholders(values: object, name: string, sources: Sources): Promise<Record<string, string>>;
export function expandPlaceholders(given: unknown, name: string, sources: Sources): Promise<unknown> {
  const folder = process.cwd();
  const context = { folder, workspace: folder, inputs: [], hasBareVariables: false };
  const expand = new Expander(askingOnce(sources), context);
  return typeof given === 'string' ? expand.text(given, name) : expand.record(given, name);
}

/** Returns sources that ask for each input once, however many values name it. */
export function askingOnce({ env, input }: Sources): Sources {
  const answers = new Map<string, ReturnType<NonNullable<Sources['input']>>>();
  return {
    env,
    input(id, asked) {
      if (!answers.has(id)) answers.set(id, input?.(id, asked));
      return answers.get(id);
    },
  };
}

/** Fills in the placeholders of a config file's values. */
export class Expander {
  readonly #sources: Sources;
  readonly #context: PlaceholderContext;

  constructor(sources: Sources, context: PlaceholderContext) {
    this.#sources = sources;
    this.#context = context;
  }

  /** Returns an expander that looks in `variables` first. */
  withVariables(variables: Record<string, string>): Expander {
    const env = { ...(this.#sources.env ?? process.env), ...variables };
    return new Expander({ ...this.#sources, env }, this.#context);
  }

  /**
   * Fills in the value of the field `name`. A placeholder's value is final: it is never expanded in its turn.
   * @throws `CONFIG_INVALID` for a placeholder with no value, so that none is ever passed on as it is written.
   */
  async text(value: unknown, name: string): Promise<string> {
    const template = asText(value, name);
    const [, dollarName, percentName] = SHELL_VARIABLE.exec(template) ?? [];
    const key = dollarName ?? percentName;
    if (key && !this.#context.hasBareVariables && this.#isMeantAsVariable(key, template, name)) {
      throw invalidConfig(
        `"${name}" names a variable as a shell would.`,
        'Write it as ${NAME}. If it is plain text, put it in a variable and name that.',
      );
    }
    return this.shellText(template, name);
  }

  /** Like {@link text}, for an argument of a shell, which expands `$NAME` itself. */
  async shellText(value: unknown, name: string): Promise<string> {
    const template = asText(value, name);
    let text = '';
    let position = 0;
    for (const { body, start, end, isBare } of findPlaceholders(template, this.#context)) {
      if (isBare && !this.#isMeantAsVariable(body, template, name)) continue;
      text += template.slice(position, start) + (await this.#valueOf(body, name));
      position = end;
    }
    return text + template.slice(position);
  }

  /** Like {@link text}, and a leading `~` is the home folder. */
  async path(value: unknown, name: string): Promise<string> {
    return expandHome(await this.text(value, name));
  }

  /**
   * Like {@link path}, for a program's argument or variable. That need not be a path, so a `~` that a variable or a
   * file supplies stays as it is: it may start a password.
   */
  async word(value: unknown, name: string, kind: 'text' | 'shellText' = 'text'): Promise<string> {
    const text = await this[kind](value, name);
    return /~|^\$\{input:/.test(String(value)) ? expandHome(text) : text;
  }

  /** Fills in each value of an object, leaving out those that are `null`. */
  async record(value: unknown, name: string, kind: 'text' | 'word' = 'text'): Promise<Record<string, string>> {
    const pairs: [string, string][] = [];
    for (const [key, item] of Object.entries(asObject(value, name))) {
      // A key with a space in it may be a whole "Name: secret" line, so only its first word is shown.
      if (item !== null) pairs.push([key, await this[kind](item, `${name}.${key.split(/[\s:]/)[0]}`)]);
    }
    return Object.fromEntries(pairs);
  }

  /** Like {@link record}, also leaving out the values that turn out empty. */
  async optionalRecord(value: unknown, name: string): Promise<Record<string, string>> {
    return Object.fromEntries(Object.entries(await this.record(value, name)).filter(([, text]) => text));
  }

  async #valueOf(body: string, name: string): Promise<string> {
    const { folder, workspace } = this.#context;
    switch (body) {
      case 'userHome':
        return homedir();
      case 'workspaceFolder':
      case 'workspaceRoot':
        return workspace;
      case 'workspaceFolderBasename':
        return basename(workspace);
      case 'pathSeparator':
      case '/':
        return sep;
    }
    if (body.startsWith('input:')) return this.#answer(body.slice('input:'.length), name);
    if (body.startsWith('file:')) {
      const path = resolve(folder, expandHome(body.slice('file:'.length)));
      return (await readTextFile(path)).trim();
    }

    const [, key, fallback] = VARIABLE.exec(body) ?? [];
    if (!key) {
      throw invalidConfig(`"${name}" has an unknown placeholder.`, 'Write ${NAME}, ${NAME:-default} or ${input:id}.');
    }
    const value = this.#variable(key);
    if (value) return value;
    if (fallback !== undefined) return this.shellText(fallback, name);
    // Empty counts as unset: CI systems give a missing secret as an empty variable.
    const state = value === undefined ? 'not set' : 'empty';
    throw invalidConfig(`"${name}" needs the variable ${key}, which is ${state}.`, 'Set it in the environment.');
  }

  /** Tells a variable written as `$NAME` or `%NAME%` from the same characters in a password, such as `Xy$K9`. */
  #isMeantAsVariable(key: string, template: string, name: string): boolean {
    const isWholeHeader = name.startsWith('headers.') && SHELL_VARIABLE.test(template);
    return isWholeHeader || TYPICAL_VARIABLE_NAME.test(key) || this.#variable(key) !== undefined;
  }

  #variable(key: string): string | undefined {
    const sources = [this.#sources.env ?? process.env, claudeVariables(this.#context)];
    // On Windows a name has no letter case, but only `process.env` itself knows that, and not a copy of it.
    const isKey = (name: string): boolean => (isWindows() ? name.toUpperCase() === key.toUpperCase() : name === key);
    const matches = sources.map((variables) => Object.entries(variables).findLast(([name]) => isKey(name)));
    return matches.find(Boolean)?.[1];
  }

  async #answer(id: string, name: string): Promise<string> {
    const input = this.#context.inputs.find((candidate) => candidate.id === id) ?? { id };
    const answer = (await this.#sources.input?.(id, input)) ?? input.default;
    if (answer !== undefined) return answer;
    const advice = 'Answer it with the "input" option, or use a ${VARIABLE}.';
    throw invalidConfig(`"${name}" needs the input "${id}".`, advice);
  }
}

/** The variables that Claude Code sets itself, and that entries written for it count on. */
export function claudeVariables({ folder, workspace }: PlaceholderContext): Record<string, string> {
  return { CLAUDE_PLUGIN_ROOT: folder, CLAUDE_PROJECT_DIR: workspace };
}

interface Placeholder {
  /** What it names, such as `NAME:-default` or `input:id`. */
  body: string;
  start: number;
  end: number;
  isBare: boolean;
}

function findPlaceholders(template: string, { hasBareVariables }: PlaceholderContext): Placeholder[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(({ 0: written, index, groups = {} }) => {
    const bare = groups.bare ?? groups.windows;
    if (bare && !hasBareVariables) return [];
    const body = bare ?? groups.braced ?? groups.prefixed ?? '';
    return { body, start: index, end: index + written.length, isBare: Boolean(bare) };
  });
}
