import { findHopwiseError } from '@hopwise/core';
import { shellQuote } from '@hopwise/core/internal';
import { baseUrl, displayName, displayUrl } from '@hopwise/core/internal/http';
import type { LoginOptions } from '@hopwise/mcp-client';
import { type LoginStatus, listLogins } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { describeProblem, EXIT, toFailure } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { oauthOf, type Target, withOptions } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { ask, canAsk, confirm } from '../terminal/ask.ts';
import { describeExpiry } from '../terminal/describe.ts';
import { printTable } from '../terminal/layout.ts';
import { bold, green, note, printJson, say, warn } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';

export async function login(run: Invocation, server: Target): Promise<void> {
  const oauth = oauthOf(server);
  const status = await logIn(server, run).catch(async (error: unknown) => {
    const authorizationServerUrl = await approvedIssuer(error, server, run);
    if (!authorizationServerUrl) throw error;
    return logIn(withOptions(server, { oauth: { ...oauth, authorizationServerUrl } }), run);
  });

  if (run.flags.json) printJson(status, run);
  else note(` to ${server.label}. The login is stored in ${oauth.tokenStorePath}.`, green('Logged in'));
  if (!status.canRefresh && oauth.grant !== 'client_credentials') {
    warn('The server gave no refresh token, so you will have to log in again when this one expires.');
  }
}

function logIn(server: Target, run: Invocation): Promise<LoginStatus> {
  const { flags, signal } = run;
  const openUrl: LoginOptions['openUrl'] = async (url, { userCode }) => {
    if (userCode) say(`Open this URL on any device, and enter or confirm the code ${userCode}:`);
    else say(flags.browser ? 'Opening your browser. If none opens, go to this URL:' : 'Open this URL in a browser:');
    say(`\n${url}\n`);
    if (flags.browser && !userCode) await (await import('open')).default(url);
  };
  return withClient(server, run, async (client) => {
    // A piped shell's stdin holds its next commands.
    const canPaste = !run.shell || canAsk(run);
    await client.login({ openUrl, readCallback: canPaste ? readCallback : undefined, port: flags.port, signal });
    return client.status();
  });
}

/** A client secret goes only to an issuer that the user names. If that is what failed, asks for the server's. */
async function approvedIssuer(error: unknown, server: Target, run: Invocation): Promise<string | undefined> {
  const { option, issuer } = findHopwiseError(error, 'CONFIG_INVALID') ?? {};
  if (option !== 'authorizationServerUrl' || !issuer || !canAsk(run)) return undefined;
  say(`${server.label} names this authorization server:`);
  say(bold(`  ${oneLine(issuer)}`));
  const question = "Is that where your client is registered? It will get the client's credential.";
  return (await confirm(question, run.signal)) ? issuer : undefined;
}

const readCallback: LoginOptions['readCallback'] = async ({ signal, problem }) => {
  say(problem ?? 'If the browser is on another machine, it ends on a page that does not load.');
  for (;;) {
    const line = (await ask('Paste its address here, or just wait: ', signal))?.trim();
    if (line !== '') return line;
  }
};

export async function logout(run: Invocation, server: Target): Promise<void> {
  const store = fileStore(oauthOf(server).tokenStorePath);
  const result = await withClient(server, run, (client) => client.logout());
  if (run.flags.json) return printJson({ ...result, error: result.error && toFailure(result.error) }, run);

  if (!result.wasLoggedIn) note(`${store.path} holds no such login to ${server.label}.`);
  else if (result.revoked) note(`Logged out of ${server.label}.`);
  else note(`Removed the login to ${server.label}. The server did not revoke it, so a copy would still work.`);
  if (result.error) warn(describeProblem(toFailure(result.error)));

  // Whoever logs out must not be left believing that no login to this server remains.
  const url = baseUrl(String(server.options.url));
  for (const { serverName, url: otherUrl, loggedIn } of await listLogins(store)) {
    if (loggedIn && otherUrl?.split('#')[0] === url) {
      note(`A login to ${displayUrl(url)} remains, under --server-name ${shellQuote(displayName(serverName))}.`);
    }
  }
}

export async function status(run: Invocation, server: Target | undefined): Promise<void> {
  if (server) return statusOfOne(run, server);
  const store = fileStore(run.flags.tokenStore);
  const logins = await listLogins(store);
  if (run.flags.json) printJson(logins, run);
  else if (logins.length) printLogins(logins);
  else note(`There is no login in ${store.path}. To make one, run:\n  hopwise login <server>`);
}

async function statusOfOne(run: Invocation, server: Target): Promise<void> {
  // Throws for a server that does not use OAuth.
  oauthOf(server);
  const login = await withClient(server, run, (client) => client.status());
  if (run.flags.json) printJson(login, run);
  else printLogins([login]);
  if (!login.loggedIn) process.exitCode = EXIT.authorization;
}

function printLogins(logins: LoginStatus[]): void {
  printTable(
    ['NAME', 'SERVER', 'ISSUER', 'SCOPES', 'TOKEN', 'REFRESH'],
    logins.map((login) => [
      displayName(login.serverName),
      login.url && login.url !== login.serverName ? displayName(login.url) : '-',
      login.issuer ?? '-',
      login.scopes.join(' ') || '-',
      describeExpiry(login),
      login.canRefresh ? 'yes' : 'no',
    ]),
  );
}
