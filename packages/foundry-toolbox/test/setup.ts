import { FoundryToolbox } from '@hopwise/foundry-toolbox';
import { startToolbox } from '@hopwise/testkit/toolbox';
import { onTestFinished } from 'vitest';

const tools = [
  { name: 'crm___find', approval: 'never' },
  { name: 'crm___delete', approval: 'always' },
];

/** An imitation toolbox and a client of it, both closed when the test ends. */
export async function setUp(serverOptions: any = {}, clientOptions: any = {}) {
  serverOptions.tools ??= tools;
  const server = await startToolbox(serverOptions);
  const toolbox = new FoundryToolbox({ url: server.url, credential: server.credential, ...clientOptions });
  onTestFinished(async () => {
    await toolbox.close();
    await server.close();
  });
  const ran = () => server.executions.map(({ name }) => name);
  const methods = () => server.requests.map(({ message }) => message?.method);
  return { server, toolbox, ran, methods };
}
