import { isHopwiseError } from '@hopwise/core';
import { displayUrl } from '@hopwise/core/internal';
import type { LoginHandler } from '@hopwise/oauth';
import type { McpClient } from '../../mcp-client.ts';
import { describeProblem, exitCodeOf, type Failure, ignoreUnsupported, toFailure } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer, oauthOf, type Server } from '../server/find-server.ts';
import { type Hop, traceHops } from '../server/trace.ts';
import { withClient } from '../server/with-client.ts';
import { describeExpiry } from '../terminal/expiry.ts';
import { printField } from '../terminal/layout.ts';
import { bold, dim, green, type Part, print, printJson, red, yellow } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';

type Step =
  | { step: 'server' | 'proxy' | 'store' | 'discovery' | 'protocol' | 'tools'; detail: string }
  | ({ step: 'request' } & Hop);
type Report = (step: Step) => void;

const LABEL_WIDTH = 11;

export default async function doctor(run: Invocation, target: string): Promise<void> {
  const found = await findServer(target, run);
  const steps: Step[] = [];
  const report: Report = run.flags.json ? (step) => steps.push(step) : printStep;
  const { url, fetch } = found.options;
  const source = found.configPath ? ` ("${found.label}" in ${found.configPath})` : '';
  report({ step: 'server', detail: (url ? displayUrl(url) : 'a local program') + source });
  const proxies = Object.keys(process.env).filter((name) => /^(https?|no)_proxy$/i.test(name) && process.env[name]);
  if (url && proxies.length) report({ step: 'proxy', detail: `as set in ${proxies.join(', ')}` });

  const server = { ...found, options: { ...found.options } };
  if (url && fetch) server.options.fetch = traceHops(url, (hop) => report({ step: 'request', ...hop }))(fetch);

  let failure: Failure | undefined;
  try {
    await withClient(server, run, (client) => examine(client, server, report, run.signal)).catch(async (error) => {
      if (isHopwiseError(error, 'LOGIN_REQUIRED')) await rehearseLogin(server, run, report);
      throw error;
    });
  } catch (error) {
    run.signal.throwIfAborted();
    failure = toFailure(error);
    process.exitCode = exitCodeOf(failure);
  }

  if (run.flags.json) printJson({ ok: !failure, steps, error: failure });
  else if (failure) printFailure(failure);
  else print('\n', green('All is well.'));
}

async function examine(client: McpClient, { options }: Server, report: Report, signal: AbortSignal): Promise<void> {
  if (options.oauth) {
    const login = await client.status();
    const token = `token ${describeExpiry(login)}, ${login.canRefresh ? 'can' : 'cannot'} refresh`;
    const held = login.loggedIn || login.expiresAt ? token : 'no login';
    report({ step: 'store', detail: `${options.oauth.tokenStorePath}: ${held}` });
  } else if (options.url) {
    report({ step: 'store', detail: 'not used, since OAuth is off' });
  }
  const { serverInfo, protocol, protocolVersion } = await client.connect({ signal });
  const name = serverInfo ? `, with ${serverInfo.name} ${serverInfo.version}` : '';
  report({ step: 'protocol', detail: `${protocolVersion} over ${options.url ? protocol : 'stdio'}${name}` });
  const listed = await client.listTools({ signal }).catch(ignoreUnsupported);
  report({ step: 'tools', detail: String(listed?.tools.length ?? 0) });
}

/** Runs a login up to where a person is needed: that is after discovery, and before any client is registered. */
async function rehearseLogin(server: Server, run: Invocation, report: Report): Promise<void> {
  const ready = new Error('A person is needed from here on.');
  const login: LoginHandler = { authorize: () => Promise.reject(ready) };
  const options = { ...server.options, oauth: { ...oauthOf(server), login, grant: undefined } };
  report({ step: 'discovery', detail: 'checking that a login can start' });
  await withClient({ ...server, options }, run, (client) => client.login({ signal: run.signal })).catch((error) => {
    if (error !== ready) throw error;
  });
}

function printStep(step: Step): void {
  const line = (label: string, ...parts: Part[]): void => print(bold(label.padEnd(LABEL_WIDTH)), ...parts);
  if (step.step !== 'request') return line(step.step, oneLine(step.detail));

  const { method, url, message, status, location, sent, withheld, challenge } = step;
  const paint = !status || status >= 500 ? red : status >= 400 ? yellow : green;
  const outcome = paint(String(status ?? 'no answer'));
  line(step.step, `${method} ${url}${message ? ` (${message})` : ''} -> `, outcome, location ? ` to ${location}` : '');
  if (sent.length) line('', dim(`sent: ${sent.join(', ')}`));
  if (withheld.length) line('', yellow(`withheld: ${withheld.join(', ')}`));
  if (challenge) line('', `challenge: ${challenge}`);
}

function printFailure(failure: Failure): void {
  print();
  printField(red('problem'), describeProblem(failure), LABEL_WIDTH);
  if (failure.advice) printField(bold('fix'), failure.advice, LABEL_WIDTH);
}
