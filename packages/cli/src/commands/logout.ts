import { displayUrl, shellQuote } from '@hopwise/core/internal';
import { listLogins } from '@hopwise/oauth';
import { fileStore } from '@hopwise/oauth/node';
import { describeProblem, toFailure } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer, oauthOf } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { note, printJson, warn } from '../terminal/output.ts';

export default async function logout(run: Invocation, target: string): Promise<void> {
  const server = await findServer(target, run);
  const store = fileStore(oauthOf(server).tokenStorePath);
  const result = await withClient(server, run, (client) => client.logout());
  if (run.flags.json) return printJson({ ...result, error: result.error && toFailure(result.error) });

  if (!result.wasLoggedIn) note(`${store.path} holds no such login to ${server.label}.`);
  else if (result.revoked) note(`Logged out of ${server.label}.`);
  else note(`Removed the login to ${server.label}. The server did not revoke it, so a copy would still work.`);
  if (result.error) warn(describeProblem(toFailure(result.error)));

  // Whoever logs out must not be left believing that no login to this server remains.
  const url = displayUrl(String(server.options.url));
  for (const { serverName, url: otherUrl, loggedIn } of await listLogins(store)) {
    if (loggedIn && otherUrl?.split('#')[0] === url) {
      note(`A login to ${url} remains, under --server-name ${shellQuote(serverName)}.`);
    }
  }
}
