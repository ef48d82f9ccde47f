import open from 'open';
import type { LoginOptions } from '../../options.ts';
import type { Invocation } from '../flags.ts';
import { findServer, oauthOf } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { ask } from '../terminal/ask.ts';
import { green, printJson, say, warn } from '../terminal/output.ts';

export default async function login(run: Invocation, target: string): Promise<void> {
  const { flags, signal } = run;
  const server = await findServer(target, run);
  const { tokenStorePath, grant } = oauthOf(server);

  const openUrl: LoginOptions['openUrl'] = async (url, { userCode }) => {
    if (userCode) say(`Open this URL on any device, and enter or confirm the code ${userCode}:`);
    else say(flags.browser ? 'Opening your browser. If none opens, go to this URL:' : 'Open this URL in a browser:');
    say(`\n${url}\n`);
    if (flags.browser && !userCode) await open(url);
  };
  const status = await withClient(server, run, async (client) => {
    await client.login({ openUrl, readCallback, port: flags.port, signal });
    return client.status();
  });

  if (flags.json) printJson(status);
  else say(` to ${server.label}. The login is kept in ${tokenStorePath}.`, green('Logged in'));
  if (!status.canRefresh && grant !== 'client_credentials') {
    warn('The server gave no refresh token, so you will have to log in again when this one expires.');
  }
}

const readCallback: LoginOptions['readCallback'] = async ({ signal, problem }) => {
  say(problem ?? 'If the browser is on another machine, it ends on a page that does not load.');
  for (;;) {
    const line = (await ask('Paste its address here, or just wait: ', signal))?.trim();
    if (line !== '') return line;
  }
};
