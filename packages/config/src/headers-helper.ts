import { exec } from 'node:child_process';
import { HopwiseError, type Next } from '@hopwise/core';
import { checkHeaders, formatDuration, isRecord, parseJson, quoteServerText } from '@hopwise/core/internal';
import { claudeVariables, type PlaceholderContext } from './placeholders.ts';

/** The limit that Claude Code sets, and that helpers are written for. */
const HELPER_TIMEOUT_MS = 10_000;

type HeaderValues = Record<string, string>;
type Wrapper = (next: Next) => Next;

/**
 * Turns a `headersHelper` into a header function. The helper runs before the first request, and its headers are kept
 * until the server answers 401. The connection then sends that request once more, which runs the helper again.
 */
export function headersFromHelper(
  commandLine: string,
  server: { url: string; serverName: string; headers: HeaderValues },
  context: PlaceholderContext,
): { headers: () => Promise<HeaderValues>; middleware: Wrapper[] } {
  const { url, serverName } = server;
  const variables = {
    ...claudeVariables(context),
    CLAUDE_CODE_MCP_SERVER_NAME: serverName,
    CLAUDE_CODE_MCP_SERVER_URL: url,
  };
  let cached: Promise<HeaderValues> | undefined;

  async function fetchHeaders(): Promise<HeaderValues> {
    try {
      const printed = await runHelper(commandLine, context.workspace, variables, serverName);
      return { ...checkHeaders(server.headers), ...checkHeaders(printed) };
    } catch (error) {
      cached = undefined;
      throw error;
    }
  }

  const forgetAfter401: Wrapper = (next) => async (target, init) => {
    const before = cached;
    const response = await next(target, init);
    // Calls that get their 401s together share one new run. With no earlier headers, this request ran the helper.
    if (response.status === 401 && (before === cached || !before)) cached = undefined;
    return response;
  };
  return { headers: () => (cached ??= fetchHeaders()), middleware: [forgetAfter401] };
}

function runHelper(commandLine: string, cwd: string, variables: HeaderValues, name: string): Promise<HeaderValues> {
  const options = { cwd, env: { ...process.env, ...variables }, timeout: HELPER_TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve, reject) => {
    // Neither the command line nor stdout goes into an error, since both can hold a secret.
    const fail = (what: string, stderr: string): void => {
      const said = quoteServerText(stderr, []);
      const problem = `The headersHelper of "${name}" ${what}.${said && ` It wrote: "${said}".`}`;
      reject(new HopwiseError('HEADER_INVALID', problem, { advice: 'Run it yourself to see why.' }));
    };
    const child = exec(commandLine, { ...options, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      if (error?.killed) return fail(`took more than ${formatDuration(HELPER_TIMEOUT_MS)}`, stderr);
      if (error) return fail(`failed with exit code ${error.code ?? error.signal}`, stderr);
      const headers = parseJson(stdout.trim());
      const isValid = isRecord(headers) && Object.values(headers).every((value) => typeof value === 'string');
      return isValid ? resolve(headers as HeaderValues) : fail('did not print a JSON object of strings', stderr);
    });
    child.stdin?.end();
  });
}
