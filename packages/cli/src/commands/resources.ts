import { ignoreUnsupported } from '../failure.ts';
import type { Invocation } from '../flags.ts';
import { findServer } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { printTable } from '../terminal/layout.ts';
import { note, printJson } from '../terminal/output.ts';

export default async function resources(run: Invocation, target: string): Promise<void> {
  const { flags, signal } = run;
  const server = await findServer(target, run);
  const [listed, templated] = await withClient(server, run, (client) =>
    Promise.all([
      client.listResources({ signal }).catch(ignoreUnsupported),
      client.listResourceTemplates({ signal }).catch(ignoreUnsupported),
    ]),
  );
  const resources = listed?.resources ?? [];
  const resourceTemplates = templated?.resourceTemplates ?? [];
  if (flags.json) return printJson({ resources, resourceTemplates });

  const rows = [
    ...resources.map(({ uri, mimeType = '-', name }) => [uri, mimeType, name]),
    ...resourceTemplates.map(({ uriTemplate, mimeType = '-', name }) => [uriTemplate, mimeType, name]),
  ];
  if (rows.length) printTable(['URI', 'TYPE', 'NAME'], rows);
  else note(`${server.label} has no resources.`);
}
