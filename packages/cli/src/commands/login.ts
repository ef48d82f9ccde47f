import { findHopwiseError } from '@hopwise/core';
import type { LoginOptions, LoginStatus } from '@hopwise/mcp-client';
import open from 'open';
import type { Invocation } from '../flags.ts';
import { findServer, oauthOf, type Server } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { ask, canAsk, confirm } from '../terminal/ask.ts';
import { bold, green, note, printJson, say, warn } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';

export default async function login(run: Invocation, target: string): Promise<void> {
  const server = await findServer(target, run);
  const oauth = oauthOf(server);
  const status = await logIn(server, run).catch(async (error: unknown) => {
    const authorizationServerUrl = await approvedIssuer(error, server, run);
    if (!authorizationServerUrl) throw error;
    return logIn({ ...server, options: { ...server.options, oauth: { ...oauth, authorizationServerUrl } } }, run);
  });

  if (run.flags.json) printJson(status);
  else note(` to ${server.label}. The login is stored in ${oauth.tokenStorePath}.`, green('Logged in'));
  if (!status.canRefresh && oauth.grant !== 'client_credentials') {
    warn('The server gave no refresh token, so you will have to log in again when this one expires.');
  }
}

function logIn(server: Server, run: Invocation): Promise<LoginStatus> {
  const { flags, signal } = run;
  const openUrl: LoginOptions['openUrl'] = async (url, { userCode }) => {
    if (userCode) say(`Open this URL on any device, and enter or confirm the code ${userCode}:`);
    else say(flags.browser ? 'Opening your browser. If none opens, go to this URL:' : 'Open this URL in a browser:');
    say(`\n${url}\n`);
    if (flags.browser && !userCode) await open(url);
  };
  return withClient(server, run, async (client) => {
    await client.login({ openUrl, readCallback, port: flags.port, signal });
    return client.status();
  });
}

/** A client secret goes only to an issuer that the user names. If that is what failed, asks for the server's. */
async function approvedIssuer(error: unknown, server: Server, run: Invocation): Promise<string | undefined> {
  const { option, issuer } = findHopwiseError(error, 'CONFIG_INVALID') ?? {};
  if (option !== 'authorizationServerUrl' || !issuer || !canAsk(run)) return undefined;
  say(`${server.label} names this authorization server:`);
  say(bold(`  ${oneLine(issuer)}`));
  return (await confirm("Is that where your client is registered? It will get the client's credential.", run.signal))
    ? issuer
    : undefined;
}

const readCallback: LoginOptions['readCallback'] = async ({ signal, problem }) => {
  say(problem ?? 'If the browser is on another machine, it ends on a page that does not load.');
  for (;;) {
    const line = (await ask('Paste its address here, or just wait: ', signal))?.trim();
    if (line !== '') return line;
  }
};
