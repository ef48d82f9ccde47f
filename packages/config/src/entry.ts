import { foldName, invalidConfig, isRecord } from '@hopwise/core/internal';

/** An entry that names a URL, under one set of field names whatever the editor. Its placeholders are still in it. */
export interface RemoteEntry {
  kind: 'http' | 'sse';
  url: unknown;
  headers: Record<string, unknown>;
  /** Headers that are left out if their placeholder is empty. */
  optionalHeaders: Record<string, string>;
  headersHelper: string | undefined;
  /** The `oauth` block, `false` for no OAuth, or `undefined` if the entry does not say. */
  oauth: Record<string, unknown> | false | undefined;
}

/** An entry that names a program, under one set of field names. Its placeholders are still in it. */
export interface LocalEntry {
  kind: 'stdio';
  command: string;
  args: unknown[];
  cwd: unknown;
  env: Record<string, unknown>;
  /** Variables that are left out if their placeholder is empty. */
  optionalEnv: Record<string, string>;
  envFile: unknown;
}

export type Entry = RemoteEntry | LocalEntry;

const KINDS: Record<string, Entry['kind']> = {
  http: 'http',
  streamablehttp: 'http',
  remote: 'http',
  sse: 'sse',
  stdio: 'stdio',
  local: 'stdio',
};

/** Names the field by which an entry turns itself off, if it does. */
export function disablingField(raw: unknown): string | undefined {
  if (says(raw, 'disabled', true)) return 'disabled';
  return says(raw, 'enabled', false) ? 'enabled' : undefined;
}

/** A switch counts also with quotes around its value, since ignoring it would lift a restriction. */
function says(raw: unknown, name: string, value: boolean): boolean {
  const written = field(raw, name);
  return typeof written === 'string' ? written.toLowerCase() === String(value) : written === value;
}

/** Translates an entry from any editor's dialect. It reads no variable and no file. @throws `CONFIG_INVALID` */
export function toEntry(raw: unknown): Entry {
  if (!isRecord(raw)) throw invalidConfig('An entry must be an object, such as { "url": "https://example.com/mcp" }.');
  const url = field(raw, 'httpUrl', 'url', 'serverUrl');
  const command = field(raw, 'command');
  if (!url && !command && (field(raw, 'settings') || field(raw, 'source') === 'extension')) {
    throw invalidConfig('It belongs to a Zed extension, which only Zed can start.');
  }
  const kind = kindOf(field(raw, 'type', 'transport', 'transportType'), Boolean(url), Boolean(command));
  return kind === 'stdio' ? toLocalEntry(raw, command) : { kind, url, ...credentialsOf(raw) };
}

function kindOf(type: unknown, hasUrl: boolean, hasCommand: boolean): Entry['kind'] {
  if (type === undefined) {
    if (hasUrl === hasCommand) throw invalidConfig('An entry must have either a "url" or a "command".');
    return hasUrl ? 'http' : 'stdio';
  }
  const name = foldName(asText(type, 'type'));
  const kind = Object.hasOwn(KINDS, name) ? KINDS[name] : undefined;
  if (!kind) throw invalidConfig('Its transport is not supported: "type" must be "http", "sse" or "stdio".');
  if (kind === 'stdio' ? hasCommand : hasUrl) return kind;
  throw invalidConfig(`Its "type" needs a "${kind === 'stdio' ? 'command' : 'url'}".`, 'Add one.');
}

function toLocalEntry(raw: unknown, written: unknown): LocalEntry {
  if (says(raw, 'sandboxEnabled', true)) {
    throw invalidConfig(
      'Its "sandboxEnabled" asks for a sandbox, which Hopwise does not have.',
      'To run the program with all your rights, copy the entry without that field.',
    );
  }
  // Zed's earlier form has the path, arguments and variables inside "command".
  const program = isRecord(written) ? written : raw;
  const args = asList(field(program, 'args') ?? [], 'args');
  const [command, ...leadingArgs] = commandWords(isRecord(written) ? field(written, 'path') : written);
  // Codex lists the variables to pass on, each as a name or as an object with a name.
  const passedOn = asList(field(raw, 'env_vars') ?? [], 'env_vars').map((item) => field(item, 'name') ?? item);
  return {
    kind: 'stdio',
    command: asText(command, 'command'),
    args: [...leadingArgs, ...args],
    cwd: field(raw, 'cwd'),
    env: asObject(field(program, 'env', 'environment') ?? {}, 'env'),
    optionalEnv: optionalVariables(passedOn.map((name) => [String(name), name])),
    envFile: field(raw, 'envFile'),
  };
}

/** opencode takes a list of words. Cursor also takes a whole line, which is told from a path by its first word. */
function commandWords(command: unknown): unknown[] {
  if (Array.isArray(command)) return command;
  if (typeof command !== 'string' || !/^[\w.-]+ /.test(command)) return [command];
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function credentialsOf(raw: unknown): Omit<RemoteEntry, 'kind' | 'url'> {
  if ((field(raw, 'authProviderType') ?? 'dynamic_discovery') !== 'dynamic_discovery') {
    throw invalidConfig(
      'Its "authProviderType" takes Google credentials, which Hopwise does not read.',
      'Give it a "headersHelper" that prints the Authorization header.',
    );
  }
  const headers = { ...asObject(field(raw, 'http_headers', 'headers') ?? {}, 'headers') };
  const tokenVariable = field(raw, 'bearer_token_env_var');
  if (tokenVariable) headers.Authorization = `Bearer \${env:${asText(tokenVariable, 'bearer_token_env_var')}}`;
  const fromVariables = asObject(field(raw, 'env_http_headers') ?? {}, 'env_http_headers');
  const helper = field(raw, 'headersHelper', 'http_headers_helper');
  // In Codex, a bearer token takes precedence over the OAuth settings. So does a header, over those outside the block.
  const hasAuthorization = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
  const usesOwnKey = Boolean(tokenVariable) || (hasAuthorization && field(raw, 'oauth', 'auth') === undefined);
  return {
    headers,
    optionalHeaders: optionalVariables(Object.entries(fromVariables)),
    headersHelper: helper ? asText(helper, 'headersHelper') : undefined,
    oauth: usesOwnKey ? false : oauthBlockOf(raw),
  };
}

function oauthBlockOf(raw: unknown): RemoteEntry['oauth'] {
  // Cursor calls the block "auth". Codex has `auth = "oauth"`, and keeps two settings outside the block.
  const written = field(raw, 'oauth', 'auth');
  if (written === false || field(written, 'enabled') === false) return false;
  const scopes = field(raw, 'scopes');
  const resource = field(raw, 'oauth_resource');
  const outside = { ...(scopes !== undefined && { scopes }), ...(resource !== undefined && { resource }) };
  if (written === undefined) return Object.keys(outside).length ? outside : undefined;
  return { ...outside, ...(written !== true && written !== 'oauth' && asObject(written, 'oauth')) };
}

function optionalVariables(pairs: [key: string, variable: unknown][]): Record<string, string> {
  return Object.fromEntries(pairs.map(([key, variable]) => [key, `\${env:${asText(variable, key)}:-}`]));
}

/**
 * Returns the first of the fields `names` that an object has, however it is spelled there: editors write
 * `clientId`, `client_id` and `CLIENT_ID`. `null` counts as absent.
 */
export function field(object: unknown, ...names: string[]): unknown {
  if (!isRecord(object)) return undefined;
  for (const name of names) {
    const [key, duplicate] = Object.keys(object).filter((candidate) => foldName(candidate) === foldName(name));
    if (duplicate) throw invalidConfig(`"${key}" and "${duplicate}" are the same setting.`, 'Remove one of them.');
    if (key && object[key] !== null) return object[key];
  }
  return undefined;
}

/** Returns `value` as text. People leave the quotes off ports and flags, so numbers and booleans count. */
export function asText(value: unknown, name: string): string {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  // The parser has already rounded a longer number, and an id with other digits is another id.
  if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw invalidConfig(`"${name}" must be text in double quotes.`);
}

export function asList(value: unknown, name: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw invalidConfig(`"${name}" must be a list, such as ["a", "b"].`);
}

export function asObject(value: unknown, name: string): Record<string, unknown> {
  if (isRecord(value)) return value;
  throw invalidConfig(`"${name}" must be an object, such as { "name": "value" }.`);
}

export function asBoolean(value: unknown, name: string): boolean {
  if (typeof value === 'boolean') return value;
  throw invalidConfig(`"${name}" must be true or false, with no quotes.`);
}
