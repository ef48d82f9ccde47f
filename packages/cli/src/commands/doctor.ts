import { findHopwiseError, isHopwiseError, type Next } from '@hopwise/core';
import { amendError, parseJson } from '@hopwise/core/internal';
import { challengeOf, displayUrl, redactor, secretsInRequest, withoutUrlSecrets } from '@hopwise/core/internal/http';
import type { LoginHandler, McpClient } from '@hopwise/mcp-client';
import { describeProblem, exitCodeOf, type Failure, toFailure } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { oauthOf, type Target, withOptions } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { describeExpiry, describeProtocol } from '../terminal/describe.ts';
import { printField } from '../terminal/layout.ts';
import { bold, green, print, printJson, red, yellow } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';

/** One request as it left, and its answer. It holds the names of headers, and never a value. */
interface TracedRequest {
  step: 'request';
  method: string;
  url: string;
  /** The JSON-RPC method, if the request carried one. */
  message?: string;
  sent: string[];
  /** The headers that the server's own origin gets and this one did not. */
  withheld: string[];
  /** Absent if no answer came. */
  status?: number;
  location?: string;
  challenge?: string;
}

type Step =
  | { step: 'server' | 'command' | 'proxy' | 'store' | 'discovery' | 'protocol' | 'tools'; detail: string }
  | TracedRequest;
type Report = (step: Step) => void;

const LABEL_COLUMNS = 11;
const PROBE_TIMEOUT_MS = 5000;

export async function doctor(run: Invocation, found: Target): Promise<void> {
  // In a shell, its own connections are none of the shell's sessions.
  const server = withOptions(found, { onEvent: undefined });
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
  if (run.flags.json) return printJson({ ok: !failure, steps, error: failure }, run);
  print();
  if (!failure) return print(green('All is well.'));
  printField(red('problem'), describeProblem(failure), LABEL_COLUMNS);
  if (failure.advice) printField(bold('fix'), failure.advice, LABEL_COLUMNS);
}

function reportSetup({ options: { url }, entry, program }: Target, report: Report): void {
  const source = entry ? ` ("${entry.name}" in ${entry.path})` : '';
  report({ step: 'server', detail: (url ? displayUrl(url) : 'a local program') + source });
  if (program) report({ step: 'command', detail: program.commandLine });
  const proxies = Object.keys(process.env).filter((name) => /^(https?|no)_proxy$/i.test(name) && process.env[name]);
  if (url && proxies.length) report({ step: 'proxy', detail: `as set in ${proxies.join(', ')}` });
}

/** Connects with each request reported. After a failure it looks one step further, for a better fix. */
async function diagnose(server: Target, run: Invocation, report: Report): Promise<void> {
  const { url, fetch } = server.options;
  const observed = url && fetch ? withOptions(server, { fetch: traceRequests(fetch, url, report) }) : server;
  try {
    await withClient(observed, run, (client) => examine(client, server, report, run.signal));
  } catch (error) {
    if (isHopwiseError(error, 'LOGIN_REQUIRED')) await checkLoginCanStart(observed, run, report);
    const httpError = findHopwiseError(error, 'HTTP_ERROR');
    if (httpError?.status !== 404 && httpError?.status !== 405) throw error;
    report({ step: 'discovery', detail: 'trying the usual paths, /mcp and /sse' });
    throw amendError(httpError, { advice: await suggestEndpoint(server, run) });
  }
}

async function examine(client: McpClient, server: Target, report: Report, signal: AbortSignal): Promise<void> {
  const { oauth, url } = server.options;
  if (oauth) {
    const login = await client.status();
    const token = `${describeExpiry(login)}, ${login.canRefresh ? 'can' : 'cannot'} refresh`;
    const hasLogin = login.loggedIn || login.expiresAt;
    report({ step: 'store', detail: `${oauth.tokenStorePath}: ${hasLogin ? token : 'no login'}` });
  } else if (url) {
    report({ step: 'store', detail: 'not used, since OAuth is off' });
  }
  const info = await client.connect({ signal });
  const name = info.serverInfo ? `, with ${info.serverInfo.name} ${info.serverInfo.version}` : '';
  report({ step: 'protocol', detail: describeProtocol(info, !url) + name });
  const listed = await client.listTools({ signal });
  report({ step: 'tools', detail: String(listed.tools.length) });
}

/** Runs a login up to where a person is needed: that is after discovery, and before any client is registered. */
async function checkLoginCanStart(server: Target, run: Invocation, report: Report): Promise<void> {
  const ready = new Error('A person is needed from here on.');
  const login: LoginHandler = { authorize: () => Promise.reject(ready) };
  const trial = withOptions(server, { oauth: { ...oauthOf(server), login, grant: undefined } });
  report({ step: 'discovery', detail: 'checking that a login can start' });
  await withClient(trial, run, (client) => client.login({ signal: run.signal })).catch((error) => {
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

/** Tries the usual paths on the origin of a URL that was not found, and returns the advice that follows. */
async function suggestEndpoint(server: Target, run: Invocation): Promise<string> {
  const given = new URL(String(server.options.url));
  const base = given.pathname.replace(/(\/(mcp|sse))?\/?$/, '');
  const paths = new Set([`${base}/mcp`, `${base}/sse`, '/mcp', '/sse']);
  // With a pinned protocol, the path may be right and the protocol wrong.
  if (!server.options.protocol) paths.delete(given.pathname);

  for (const path of paths) {
    const url = new URL(given);
    url.pathname = path;
    if (!(await answers(url, server, run))) continue;
    if (path === given.pathname) return 'It speaks another protocol. Use --protocol auto.';
    return `A server answers at this URL. Use it instead:\n  ${displayUrl(url)}`;
  }
  return "Nothing answers at /mcp or /sse either. Check the URL in the server's documentation.";
}

async function answers(url: URL, server: Target, run: Invocation): Promise<boolean> {
  // Without OAuth: a login belongs to the URL that it was made for.
  const probed = withOptions(server, { url, oauth: undefined, protocol: undefined, timeoutMs: PROBE_TIMEOUT_MS });
  try {
    await withClient(probed, run, (client) => client.connect({ signal: run.signal }));
    return true;
  } catch (error) {
    run.signal.throwIfAborted();
    return toFailure(error).status === 401;
  }
}

/** Headers that describe a message, and say nothing of who sends it. */
const PLAIN_HEADERS = /^(accept|content-type|mcp-(protocol-version|method|name))$/;

/** Wraps the fetch under all middleware, which sees each real request, and reports it once it is answered. */
function traceRequests(next: Next, serverUrl: string | URL, report: Report): Next {
  const { origin } = new URL(serverUrl);
  const credentials = new Set<string>();
  const secrets = new Set<string>();
  /** A server can echo a credential in anything that it sends. */
  const redact = (text: string): string => redactor(secrets)(text);

  return async (url, init) => {
    const { origin: target } = new URL(url);
    const headers = new Headers(init?.headers);
    const own = [...headers].filter(([name]) => !PLAIN_HEADERS.test(name));
    if (target === origin) {
      for (const [name] of own) credentials.add(name);
      for (const secret of secretsInRequest(url, own)) secrets.add(secret);
    }
    const traced: TracedRequest = {
      step: 'request',
      method: init?.method ?? 'GET',
      url: redact(displayUrl(url)),
      message: typeof init?.body === 'string' ? Object(parseJson(init.body)).method : undefined,
      sent: [...headers.keys()],
      withheld: target === origin ? [] : [...credentials].filter((name) => !headers.has(name)),
    };
    try {
      const response = await next(url, init);
      const location = response.headers.get('location');
      const challenge = challengeOf(response.headers);
      traced.status = response.status;
      if (location && URL.canParse(location, url)) traced.location = redact(displayUrl(new URL(location, url)));
      if (challenge) traced.challenge = withoutUrlSecrets(redact(challenge));
      return response;
    } finally {
      report(traced);
    }
  };
}
