// A hosted agent that serves concurrent users over one connection to a Foundry toolbox. For Azure, give the toolbox's
// URL, or set TOOLBOX_ENDPOINT, or FOUNDRY_PROJECT_ENDPOINT and TOOLBOX_NAME. It then keeps running, on PORT.
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { findHopwiseError } from '@hopwise/core';
import { FoundryToolbox, withFoundryRequest } from '@hopwise/foundry-toolbox';
import { listen } from '@hopwise/testkit/http';
import { startToolbox } from '@hopwise/testkit/toolbox';
import { realUrl } from './support/servers.ts';
import { textOf } from './support/text.ts';

/** What a user asks for. In a real agent a model picks the tool, and only a person sets `approved`. */
interface Order {
  tool: string;
  args?: Record<string, unknown>;
  approved?: boolean;
}

const { TOOLBOX_ENDPOINT, TOOLBOX_NAME, PORT } = process.env;
const onAzure = Boolean(realUrl || TOOLBOX_ENDPOINT || TOOLBOX_NAME);

await using imitation = await startToolbox({
  tools: [
    { name: 'crm___find', approval: 'never' },
    { name: 'crm___delete', approval: 'always' },
  ],
});
await using toolbox = new FoundryToolbox(
  onAzure
    ? { url: realUrl, credential: new (await import('@azure/identity')).DefaultAzureCredential() }
    : { url: imitation.url, credential: imitation.credential },
);

async function answer(request: IncomingMessage): Promise<object> {
  try {
    const { tool, args, approved } = (await json(request)) as Order;
    return { text: textOf(await toolbox.callTool(tool, args, { approved })) };
  } catch (error) {
    const { code = 'FAILED', consents } = findHopwiseError(error) ?? {};
    return { error: code, consents };
  }
}

await using agent = await listen(
  async (request, response) => {
    const reply = await withFoundryRequest(request.headers, () => answer(request));
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
  },
  Number(PORT ?? 0),
);

/** Does what the platform would, for one user. */
async function ask(callId: string, order: Order): Promise<void> {
  const headers = { 'x-agent-foundry-call-id': callId };
  const response = await fetch(agent.origin, { method: 'POST', headers, body: JSON.stringify(order) });
  console.log(`${callId}: ${await response.text()}`);
}

if (onAzure) await new Promise(() => console.log(`POST { "tool": ..., "args": ... } to ${agent.origin}`));
await Promise.all([
  ask('call-1', { tool: 'crm___find' }),
  ask('call-2', { tool: 'crm___delete' }),
  ask('call-3', { tool: 'crm___delete', approved: true }),
]);
