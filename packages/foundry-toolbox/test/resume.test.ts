import { FoundryToolbox } from '@hopwise/foundry-toolbox';
import { inputRequired, startModernServer } from '@hopwise/testkit/modern-server';
import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';

test('a resumed question is checked against allowedTools, and needs approval, like any call', async () => {
  let runs = 0;
  const sure = inputRequired.elicit({ message: 'Sure?', requestedSchema: { type: 'object', properties: {} } });
  await using server = await startModernServer({
    setUp: (mcp) =>
      mcp.registerTool('crm___delete', { _meta: { tool_configuration: { type: 'mcp' } } }, ({ mcpReq }) => {
        if (!mcpReq.inputResponses) return inputRequired({ inputRequests: { sure } });
        runs++;
        return { content: [] };
      }),
  });
  const credential = { getToken: async () => ({ token: 'token', expiresOnTimestamp: Infinity }) };
  await using toolbox = new FoundryToolbox({ url: server.url, credential });
  await using narrow = new FoundryToolbox({ url: server.url, credential, allowedTools: ['crm___find'] });

  const { handle } = await failureOf(toolbox.callTool('crm___delete', {}, { approved: true }));
  const answers = { sure: { action: 'accept' } };
  expect((await failureOf(narrow.resume(handle, { answers, approved: true }))).code).toBe('TOOL_NOT_ALLOWED');
  expect((await failureOf(toolbox.resume(handle, { answers }))).code).toBe('APPROVAL_REQUIRED');
  expect((await failureOf(toolbox.callTool('crm___delete', {}, { task: true }))).code).toBe('APPROVAL_REQUIRED');
  expect(runs).toBe(0);
  await toolbox.resume(handle, { answers, approved: true });
  expect(runs).toBe(1);
});
