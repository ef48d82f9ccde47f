import { findHopwiseError, isHopwiseError } from '@hopwise/core';
import { amendError, displayUrl } from '@hopwise/core/internal';
import type { LoginHandler, McpClient } from '@hopwise/mcp-client';
import { describeProblem, exitCodeOf, type Failure, ignoreUnsupported, toFailure } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer, oauthOf, type Server } from '../server/find-server.ts';
import { suggestEndpoint } from '../server/suggest-endpoint.ts';
import { type Hop, traceHops } from '../server/trace.ts';
import { withClient } from '../server/with-client.ts';
import { describeExpiry, describeProtocol } from '../terminal/describe.ts';
import { printField } from '../terminal/layout.ts';
import { bold, green, print, printJson, red, yellow } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';

type Step =
  | { step: 'server' | 'command' | 'proxy' | 'store' | 'discovery' | 'protocol' | 'tools'; detail: string }
  | ({ step: 'request' } & Hop);
type Report = (step: Step) => void;

const LABEL_COLUMNS = 11;

export default async function doctor(run: Invocation, target: string): Promise<void> {
  const server = await findServer(target, run);
  const steps: Step[] = [];
  let isDone = false;
  const report: Report = (step) => {
    // The request that ends the session comes after the result is printed.
    if (isDone) return;
    if (run.flags.json) steps.push(step);
    else printStep(step);
  };
  reportSetup(server, report);

  let failure: Failure | undefined;
  try {
    await diagnose(server, run, report);
  } catch (error) {
    run.signal.throwIfAborted();
    failure = toFailure(error);
    process.exitCode = exitCodeOf(failure);
  }

  isDone = true;
  if (run.flags.json) return printJson({ ok: !failure, steps, error: failure });
  print();
  if (!failure) return print(green('All is well.'));
  printField(red('problem'), describeProblem(failure), LABEL_COLUMNS);
  if (failure.advice) printField(bold('fix'), failure.advice, LABEL_COLUMNS);
}

function reportSetup({ options: { url }, entry, program }: Server, report: Report): void {
  const source = entry ? ` ("${entry.name}" in ${entry.path})` : '';
  report({ step: 'server', detail: (url ? displayUrl(url) : 'a local program') + source });
  if (program) report({ step: 'command', detail: program.commandLine });
  const proxies = Object.keys(process.env).filter((name) => /^(https?|no)_proxy$/i.test(name) && process.env[name]);
  if (url && proxies.length) report({ step: 'proxy', detail: `as set in ${proxies.join(', ')}` });
}

/** Connects with each request reported. After a failure it looks one step further, for a better fix. */
async function diagnose(server: Server, run: Invocation, report: Report): Promise<void> {
  const { options } = server;
  const traced = { ...server, options: { ...options } };
  if (options.url && options.fetch) {
    traced.options.fetch = traceHops(options.url, (hop) => report({ step: 'request', ...hop }))(options.fetch);
  }
  try {
    await withClient(traced, run, (client) => examine(client, server, report, run.signal));
  } catch (error) {
    if (isHopwiseError(error, 'LOGIN_REQUIRED')) await checkLoginCanStart(traced, run, report);
    const httpError = findHopwiseError(error, 'HTTP_ERROR');
    if (httpError?.status !== 404 && httpError?.status !== 405) throw error;
    report({ step: 'discovery', detail: 'trying the usual paths, /mcp and /sse' });
    throw amendError(httpError, { advice: await suggestEndpoint(server, run) });
  }
}

async function examine(client: McpClient, server: Server, report: Report, signal: AbortSignal): Promise<void> {
  const { oauth, url } = server.options;
  if (oauth) {
    const login = await client.status();
    const token = `${describeExpiry(login)}, ${login.canRefresh ? 'can' : 'cannot'} refresh`;
    report({
      step: 'store',
      detail: `${oauth.tokenStorePath}: ${login.loggedIn || login.expiresAt ? token : 'no login'}`,
    });
  } else if (url) {
    report({ step: 'store', detail: 'not used, since OAuth is off' });
  }
  const info = await client.connect({ signal });
  const name = info.serverInfo ? `, with ${info.serverInfo.name} ${info.serverInfo.version}` : '';
  report({ step: 'protocol', detail: describeProtocol(info, !url) + name });
  const listed = await client.listTools({ signal }).catch(ignoreUnsupported);
  report({ step: 'tools', detail: String(listed?.tools.length ?? 0) });
}

/** Runs a login up to where a person is needed: that is after discovery, and before any client is registered. */
async function checkLoginCanStart(server: Server, run: Invocation, report: Report): Promise<void> {
  const ready = new Error('A person is needed from here on.');
  const login: LoginHandler = { authorize: () => Promise.reject(ready) };
  const options = { ...server.options, oauth: { ...oauthOf(server), login, grant: undefined } };
  report({ step: 'discovery', detail: 'checking that a login can start' });
  await withClient({ ...server, options }, run, (client) => client.login({ signal: run.signal })).catch((error) => {
    if (error !== ready) throw error;
  });
}

function printStep(step: Step): void {
  if (step.step !== 'request') return printField(bold(step.step), oneLine(step.detail), LABEL_COLUMNS);

  const { method, url, message, status, location, sent, withheld, challenge } = step;
  const outcome = `${status ?? 'no answer'}${location ? ` to ${location}` : ''}`;
  const lines = [
    `${method} ${url}${message ? ` (${message})` : ''} -> ${outcome}`,
    sent.length && `sent: ${sent.join(', ')}`,
    withheld.length && `withheld: ${withheld.join(', ')}`,
    challenge && `challenge: ${challenge}`,
  ];
  const paint = !status || status >= 500 ? red : status >= 400 ? yellow : green;
  printField(paint(step.step), lines.filter(Boolean).join('\n'), LABEL_COLUMNS);
}
