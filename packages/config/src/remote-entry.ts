import { spawn } from 'node:child_process';
import { HopwiseError, type Next } from '@hopwise/core';
import { invalidConfig, isRecord, parseJson, withTimeout } from '@hopwise/core/internal';
import {
  checkHeaders,
  type HeaderRecord,
  type HeaderValues,
  parseHttpUrl,
  quoteServerText,
} from '@hopwise/core/internal/http';
import type { RemoteEntry } from './entry.ts';
import { type EntryOAuthOptions, readOAuthBlock } from './oauth-block.ts';
import { claudeVariables, type Expander, type PlaceholderContext, type Variables } from './placeholders.ts';
import { ownTree, TREE_OPTIONS } from './process-tree.ts';
import type { Restrictions } from './restrictions.ts';

/** The `McpClient` options of an entry that names a URL. */
export interface RemoteServer extends Restrictions {
  url: string;
  /** The entry's name. The login is stored under it. */
  serverName: string;
  /** The entry's fixed headers. */
  headers: Record<string, string>;
  /** Absent if the entry has an `Authorization` header or a `headersHelper`, or says `"oauth": false`. */
  oauth?: EntryOAuthOptions;
  protocol?: 'sse';
}

/** The `McpClient` options of an entry with a `headersHelper`. */
export interface HelperServer extends Omit<RemoteServer, 'headers'> {
  /** Returns the fixed headers and the helper's. */
  headers: () => Promise<Record<string, string>>;
  /** Has the helper run again after a 401. */
  middleware: ((next: Next) => Next)[];
}

/** Fills in an entry that names a URL. */
export async function readRemoteEntry(
  serverName: string,
  entry: RemoteEntry,
  expand: Expander,
  context: PlaceholderContext,
): Promise<RemoteServer | HelperServer> {
  const url = parseHttpUrl(await expand.text(entry.url, 'url')).href;
  const headers = {
    ...(await expand.record(entry.headers, 'headers')),
    ...(await expand.optionalRecord(entry.optionalHeaders, 'env_http_headers')),
  };
  const server: RemoteServer = { url, serverName, headers };
  if (entry.kind === 'sse') server.protocol = 'sse';

  const hasAuthorization = 'authorization' in checkHeaders(headers);
  if (entry.oauth && hasAuthorization) {
    throw invalidConfig('It has both an Authorization header and "oauth".', 'Remove one of them.');
  }
  // A helper most often prints an Authorization header, so beside one OAuth must be asked for.
  if (entry.oauth ?? !(hasAuthorization || entry.headersHelper)) {
    server.oauth = await readOAuthBlock(entry.oauth || {}, expand, context.folder);
  }
  return entry.headersHelper ? withHelper(server, entry.headersHelper, context) : server;
}

/** The limit that Claude Code sets, and that helpers are written for. */
const HELPER_TIMEOUT_MS = 10_000;
const MAX_HELPER_OUTPUT = 2 ** 20;

/**
 * Turns a `headersHelper` into a header function. The helper runs before the first request, and its headers are kept
 * until the server answers 401. The connection then sends that request once more, which runs the helper again.
 */
function withHelper(server: RemoteServer, commandLine: string, context: PlaceholderContext): HelperServer {
  const { url, serverName } = server;
  const variables = {
    ...claudeVariables(context),
    CLAUDE_CODE_MCP_SERVER_NAME: serverName,
    CLAUDE_CODE_MCP_SERVER_URL: url,
  };
  let cached: Promise<HeaderRecord> | undefined;

  async function fetchHeaders(): Promise<HeaderRecord> {
    try {
      const printed = await runHelper(commandLine, context.workspace, variables, serverName);
      return { ...checkHeaders(server.headers), ...checkHeaders(printed) };
    } catch (error) {
      cached = undefined;
      throw error;
    }
  }

  const forgetAfter401: HelperServer['middleware'][number] = (next) => async (target, init) => {
    const before = cached;
    const response = await next(target, init);
    // Calls that get their 401s together share one new run. With no earlier headers, this request ran the helper.
    if (response.status === 401 && (before === cached || !before)) cached = undefined;
    return response;
  };
  return { ...server, headers: () => (cached ??= fetchHeaders()), middleware: [forgetAfter401] };
}

async function runHelper(line: string, cwd: string, variables: Variables, name: string): Promise<HeaderValues> {
  const child = spawn(line, { ...TREE_OPTIONS, shell: true, cwd, env: { ...process.env, ...variables } });
  const endTree = ownTree(child);
  const output = { stdout: '', stderr: '' };
  for (const pipe of ['stdout', 'stderr'] as const) {
    child[pipe]?.setEncoding('utf8').on('data', (text: string) => {
      if (output[pipe].length < MAX_HELPER_OUTPUT) output[pipe] += text;
    });
  }
  child.stdin?.end();

  // Neither the command line nor stdout goes into an error, since both can hold a secret.
  function failure(what: string): HopwiseError {
    const said = quoteServerText(output.stderr, []);
    const problem = `The headersHelper of "${name}" ${what}.${said && ` It wrote: "${said}".`}`;
    return new HopwiseError('HEADER_INVALID', problem, { advice: 'Run it yourself to see why.' });
  }
  const onTimeout = (duration: string): HopwiseError => failure(`took more than ${duration}`);
  const closed = new Promise((resolve) => child.once('close', resolve));
  await withTimeout({ ms: HELPER_TIMEOUT_MS, onTimeout }, () => closed).finally(() => void endTree());
  if (child.exitCode !== 0) throw failure(`failed with exit code ${child.exitCode ?? child.signalCode}`);

  const headers = parseJson(output.stdout.trim());
  if (isRecord(headers) && Object.values(headers).every((value) => typeof value === 'string')) {
    return headers as HeaderValues;
  }
  throw failure('did not print a JSON object of strings');
}
