import { usage } from '../failure.ts';
import { callOptions, type Invocation } from '../flags.ts';
import type { Target } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { printTable } from '../terminal/layout.ts';
import { note, printJson, printText } from '../terminal/output.ts';

export async function resources(run: Invocation, server: Target): Promise<void> {
  const { flags } = run;
  const [{ resources }, { resourceTemplates }] = await withClient(server, run, (client) =>
    Promise.all([client.listResources(callOptions(run)), client.listResourceTemplates(callOptions(run))]),
  );
  if (flags.json) return printJson({ resources, resourceTemplates }, run);

  const rows = [
    ...resources.map(({ uri, mimeType = '-', name }) => [uri, mimeType, name]),
    ...resourceTemplates.map(({ uriTemplate, mimeType = '-', name }) => [uriTemplate, mimeType, name]),
  ];
  if (rows.length) printTable(['URI', 'TYPE', 'NAME'], rows);
  else note(`${server.label} has no resources.`);
}

export async function read(run: Invocation, server: Target, uri: string): Promise<void> {
  const { flags } = run;
  const result = await withClient(server, run, (client) => client.readResource(uri, callOptions(run)));
  if (flags.json) return printJson(result, run);

  for (const content of result.contents) {
    if ('text' in content) {
      printText(content.text, result.contents.length === 1 && !run.shell);
    } else {
      const advice = run.shell ? 'Add --json to get it as base64.' : 'Send it to a file with "> name", or add --json.';
      if (process.stdout.isTTY) throw usage(`This resource is binary. ${advice}`);
      process.stdout.write(Buffer.from(content.blob, 'base64'));
    }
  }
}
