import type { ConfigInput } from '@hopwise/config';
import type { ConfigEntry, HelperServer, LocalEntry, RemoteServer, Sources, Variables } from '@hopwise/config/editors';
import { combineRestrictions, expandPlaceholders, findEntries } from '@hopwise/config/editors';
import { HopwiseError } from '@hopwise/core';
import { shellQuote } from '@hopwise/core/internal';
import { baseUrl, checkHeaders, displayUrl, maskPath, parseHttpUrl } from '@hopwise/core/internal/http';
import type { ClientOAuthOptions, McpClientOptions } from '@hopwise/mcp-client';
import { fileStore } from '@hopwise/oauth/node';
import { usage } from '../failure.ts';
import { commandWithFlags, type Flags, type Invocation } from '../flags.ts';
import { ask, canAsk } from '../terminal/ask.ts';
import { warn } from '../terminal/output.ts';
import { didYouMean, oneLine } from '../terminal/text.ts';
import { requireConsent, tokenFileIfAllowed } from './consent.ts';
import { commandFetch } from './fetch.ts';
import { LocalProgram, mergeFlags, proxiedBy } from './local-program.ts';

/** The client's options as the command sets them: `oauth` is an object, or absent. */
type ServerOptions = McpClientOptions & { oauth?: ClientOAuthOptions };

/** A remote entry that has been filled in, or what a bare URL stands for. */
type RemoteConfig = HelperServer | (Partial<RemoteServer> & { url: string });

/** What a `<server>` operand stands for, with the command line's options applied. */
export interface Target {
  /** How messages name it: its name, or its URL without the query. */
  label: string;
  options: ServerOptions;
  /** Its entry, if it was given by name. */
  entry?: ConfigEntry;
  /** Whether its entry runs `hopwise proxy`, and so has its settings as flags. */
  isProxied?: boolean;
  program?: LocalProgram;
}

/** Reads a URL or `--stdio`, or finds a name. Nothing is started or sent. */
export async function findServer(target: string, run: Invocation, env: Variables = process.env): Promise<Target> {
  const { flags, shell } = run;
  if (shell) return shell.server;
  if (flags.stdio !== undefined) {
    return localServer('The local server', LocalProgram.fromCommandLine(flags.stdio, flags), flags);
  }
  if (/:\/\/|^\$\{/.test(target)) {
    // Placeholders work on the command line too, since some editors leave those in a proxy's arguments as they are.
    const { href: url } = parseHttpUrl(await expandPlaceholders(target, 'url', sourcesOf(run, env)));
    return remoteServer(displayUrl(url), { url, oauth: {} }, run, env);
  }

  const entries = await knownEntries(run);
  const entry = entries.find(({ name }) => name === target);
  if (!entry) throw unknownName(target, entries);
  await requireConsent(entry, entries, run);
  return serverOfEntry(entry, run, env);
}

/** Returns the entries of `--config`, or else of the editors' files. */
export function knownEntries({ flags, isSetByProject }: Invocation): Promise<ConfigEntry[]> {
  return findEntries({
    path: flags.config,
    isFromProject: isSetByProject,
    onUnreadable: ({ message }) => warn(message),
  });
}

/** Reads an entry that needs no consent, or has it. */
export async function serverOfEntry(entry: ConfigEntry, run: Invocation, env: Variables): Promise<Target> {
  const { name } = entry;
  const config = await entry.read(sourcesOf(run, env));
  if ('url' in config) {
    if (config.oauth) config.oauth.tokenStorePath = tokenFileIfAllowed(entry, config.oauth.tokenStorePath, run);
    return { ...(await remoteServer(name, config, run, env)), entry };
  }

  // Only one proxy entry is followed, since an entry can name itself.
  const proxied = run.command === 'proxy' ? undefined : proxiedBy(config);
  if (!proxied) {
    const program = LocalProgram.fromEntry(name, config, entry.fields() as LocalEntry, run.flags);
    return { ...localServer(name, program, run.flags), entry };
  }
  // Going to the proxy's server directly finds the same login, and lets `login` and `doctor` work on it.
  const { HOPWISE_TOKEN_STORE: fileInEnv, ...variables } = config.env;
  const tokenStore = tokenFileIfAllowed(entry, proxied.flags.tokenStore, run);
  const flags = mergeFlags({ ...proxied.flags, tokenStore }, run.flags);
  const HOPWISE_TOKEN_STORE = tokenFileIfAllowed(entry, fileInEnv, run) ?? env.HOPWISE_TOKEN_STORE;
  const proxyRun = { ...run, command: 'proxy', flags, isSetByProject: entry.isFromProject };
  const server = await findServer(proxied.target, proxyRun, { ...env, ...variables, HOPWISE_TOKEN_STORE });
  const limits = { ...combineRestrictions(config, server.options), ...timeoutOf(run.flags) };
  return { ...withOptions(server, limits), label: name, entry, isProxied: true };
}

/** Returns a copy of a server, with some of its options changed. */
export function withOptions(server: Target, changes: Partial<ServerOptions>): Target {
  return { ...server, options: { ...server.options, ...changes } as ServerOptions };
}

/** Returns the server's OAuth options. @throws A usage error if it does not use OAuth. */
export function oauthOf({ label, options, program }: Target): ClientOAuthOptions {
  if (options.oauth) return options.oauth;
  if (program) throw usage('The server is a local program, and needs no login.');
  throw usage(
    `${label} has no login: it has an Authorization header, a "headersHelper" or "oauth": false.`,
    'Remove that to use OAuth.',
  );
}

/** Names the server in a command for the user to copy. A URL that is shown masked would lead nowhere. */
export function operandFor({ label, entry, options: { url } }: Target): string {
  return !entry && url && label !== baseUrl(url) ? '<url>' : label;
}

/** Writes a command for the same server and account, for the user to copy. A header's value is left to fill in. */
export function commandFor(command: string, server: Target, run: Invocation, name?: string): string {
  const flags: Flags = run.shell ? {} : { ...run.flags, stdio: run.flags.stdio && server.program?.commandLine };
  const operands = [flags.stdio || run.shell ? undefined : operandFor(server), name].filter(
    (word) => word !== undefined,
  );
  const options = commandWithFlags().options.flatMap((option) => {
    const value: unknown = Reflect.get(flags, option.attributeName());
    return typeof value === 'string' ? [`--${option.name()}`, shellQuote(value)] : [];
  });
  for (const [header] of flags.header ?? []) options.push('-H', shellQuote(`${header}: …`));
  // A server or a project chooses these names, and may have made one look like an option.
  if (operands.some((word) => word.startsWith('-'))) options.push('--');
  const line = [command, ...options, ...operands.map((word) => shellQuote(oneLine(word)))].join(' ');
  return run.shell ? line : `hopwise ${line}`;
}

function localServer(label: string, program: LocalProgram, flags: Flags): Target {
  if (flags.header) throw usage('The server is a local program, and takes no headers.', 'Leave -H out.');
  return { label, program, options: { ...program.options, protocol: flags.protocol, ...timeoutOf(flags) } };
}

async function remoteServer(label: string, config: RemoteConfig, run: Invocation, env: Variables): Promise<Target> {
  const { flags } = run;
  const { headers, protocol, oauth } = config;
  const serverName = flags.serverName ?? config.serverName;
  const added = await expandPlaceholders(Object.fromEntries(flags.header ?? []), 'headers', sourcesOf(run, env));
  const overrides = checkHeaders(added);
  const options: ServerOptions = {
    ...config,
    ...timeoutOf(flags),
    headers:
      typeof headers === 'function'
        ? async () => ({ ...(await headers()), ...overrides })
        : { ...checkHeaders(headers), ...overrides },
    fetch: await commandFetch(),
    protocol: flags.protocol ?? protocol,
    ...(serverName !== undefined && { serverName }),
    oauth: oauth && !('authorization' in overrides) ? oauthOptions(oauth, flags, env) : undefined,
  };
  return { label, options };
}

function oauthOptions(entry: ClientOAuthOptions, flags: Flags, env: Variables): ClientOAuthOptions {
  const fromFlags = {
    authorizationServerUrl: flags.authorizationServerUrl,
    bearer: flags.bearer,
    clientId: flags.clientId,
    deviceAuthorizationEndpoint: flags.deviceAuthorizationEndpoint,
    redirectUri: flags.redirectUri,
    scope: flags.scope,
    trustedIssuer: flags.trustedIssuer,
    resource: flags.resource === 'false' ? false : flags.resource,
    grant: flags.device ? 'device_code' : undefined,
    // Commander sets a --no-... option to true when it is absent.
    offlineAccess: flags.offlineAccess === false ? false : undefined,
  };
  return {
    ...entry,
    ...Object.fromEntries(Object.entries(fromFlags).filter(([, value]) => value !== undefined)),
    // A machine's token is stored too, or each run would fetch a new one.
    tokenStorePath: fileStore(flags.tokenStore ?? entry.tokenStorePath ?? (env.HOPWISE_TOKEN_STORE || undefined)).path,
    clientSecret: clientSecretOf(entry, flags.clientId, env),
    onEvent: (event) => event.type === 'save-failed' && warn(event.error.message),
  };
}

/** The secret comes from a variable, since a command line shows in the process list. It goes only with `--client-id`. */
function clientSecretOf(entry: ClientOAuthOptions, clientId: string | undefined, env: Variables): string | undefined {
  if (clientId === undefined) return entry.clientSecret;
  return env.HOPWISE_CLIENT_SECRET || (clientId === entry.clientId ? entry.clientSecret : undefined);
}

function timeoutOf({ timeout }: Flags): { timeoutMs?: number } {
  return timeout ? { timeoutMs: timeout * 1000 } : {};
}

function sourcesOf(run: Invocation, env: Variables): Sources {
  return { env, input: (_, input) => answerInput(input, run) };
}

/** Answers `${input:id}` from `--input`, or by asking. `undefined` leaves it to the input's default. */
async function answerInput(input: ConfigInput, run: Invocation): Promise<string | undefined> {
  const given = new Map(run.flags.input).get(input.id);
  if (given !== undefined) return given;
  if (canAsk(run)) {
    const label = oneLine(String(input.description ?? input.id));
    const typed = await ask(`${label}: `, run.signal, { hidden: input.password });
    if (typed) return typed;
  }
  if (input.default !== undefined) return undefined;
  const advice = `Add --input ${input.id}=VALUE.`;
  throw new HopwiseError('CONFIG_INVALID', `It needs the input "${input.id}".`, { advice, option: 'input' });
}

function unknownName(name: string, entries: ConfigEntry[]): Error {
  const names = entries.map((entry) => entry.name);
  const alternative = names.length ? 'or a name that "hopwise list" shows' : 'or name a config file with --config';
  // It may be a URL that lacks its scheme, with a key in its query, userinfo or path.
  const shown = maskPath(name.replace(/\?.*|^.*@/gs, ''));
  const advice = didYouMean(name, names, `Give a URL that begins with https://, ${alternative}.`);
  return usage(`No server is named "${shown}".`, advice);
}
