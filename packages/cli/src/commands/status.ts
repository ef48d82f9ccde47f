import { type LoginStatus, listLogins } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { EXIT } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer, oauthOf } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { describeExpiry } from '../terminal/describe.ts';
import { printTable } from '../terminal/layout.ts';
import { note, printJson } from '../terminal/output.ts';

export default async function status(run: Invocation, target: string | undefined): Promise<void> {
  if (target !== undefined) return statusOfOne(run, target);
  const store = fileStore(run.flags.tokenStore);
  const logins = await listLogins(store);
  if (run.flags.json) printJson(logins);
  else if (logins.length) printLogins(logins);
  else note(`There is no login in ${store.path}. To make one, run:\n  hopwise login <server>`);
}

async function statusOfOne(run: Invocation, target: string): Promise<void> {
  const server = await findServer(target, run);
  // Throws for a server that does not use OAuth.
  oauthOf(server);
  const login = await withClient(server, run, (client) => client.status());
  if (run.flags.json) printJson(login);
  else printLogins([login]);
  if (!login.loggedIn) process.exitCode = EXIT.authorization;
}

function printLogins(logins: LoginStatus[]): void {
  printTable(
    ['NAME', 'SERVER', 'ISSUER', 'SCOPES', 'TOKEN', 'REFRESH'],
    logins.map((login) => [
      login.serverName,
      login.url && login.url !== login.serverName ? login.url : '-',
      login.issuer ?? '-',
      login.scopes.join(' ') || '-',
      describeExpiry(login),
      login.canRefresh ? 'yes' : 'no',
    ]),
  );
}
