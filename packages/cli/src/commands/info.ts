import { isRecord } from '@hopwise/core/internal';
import { callOptions, type Invocation } from '../flags.ts';
import type { Target } from '../server/find-server.ts';
import { withClient } from '../server/with-client.ts';
import { describeProtocol } from '../terminal/describe.ts';
import { printField, printParagraphs } from '../terminal/layout.ts';
import { bold, print, printJson } from '../terminal/output.ts';
import { oneLine } from '../terminal/text.ts';

const LABEL_COLUMNS = 14;

export async function info(run: Invocation, server: Target): Promise<void> {
  const found = await withClient(server, run, (client) => client.connect(callOptions(run)));
  const { serverInfo, protocolVersion, capabilities, instructions } = found;
  const protocol = server.program ? 'stdio' : found.protocol;
  if (run.flags.json) return printJson({ serverInfo, protocol, protocolVersion, capabilities, instructions }, run);

  const fields = {
    name: serverInfo?.name,
    title: serverInfo?.title,
    version: serverInfo?.version,
    description: serverInfo?.description,
    website: serverInfo?.websiteUrl,
    protocol: describeProtocol(found, protocol === 'stdio'),
    capabilities: Object.entries(capabilities).map(describeCapability).join(', ') || 'none',
  };
  for (const [label, value] of Object.entries(fields)) {
    if (value) printField(bold(label), oneLine(value), LABEL_COLUMNS);
  }
  if (!instructions) return;
  print('\n', bold('instructions'));
  printParagraphs(instructions, 2);
}

/** Such as "resources (subscribe, listChanged)". */
function describeCapability([name, settings]: [string, unknown]): string {
  const features = isRecord(settings) ? Object.keys(settings).filter((key) => settings[key]) : [];
  return features.length ? `${name} (${features.join(', ')})` : name;
}
