import { failureOf } from '@hopwise/testkit/test-utils';
import { expect, test } from 'vitest';
import { connect, sent, serve } from './support.ts';

const tools = { read: () => 'read', wipe: () => 'wiped' };

test.for([
  [{ allowedTools: ['read'] }, 'allowedTools'],
  [{ excludedTools: ['wipe'] }, 'excludedTools'],
  [{ allowedTools: ['read', 'wipe'], excludedTools: ['wipe'] }, 'excludedTools'],
] as const)('%j hides a tool, and no method can call it', async ([lists, option]) => {
  const server = await serve({ tools });
  const connection = connect({ url: server.url, ...lists });
  for (const listed of [(await connection.listTools()).tools, await connection.tools()]) {
    expect(listed.filter(({ name }) => name in tools)).toMatchObject([{ name: 'read' }]);
  }

  const errors = await Promise.all(
    [
      connection.callTool('wipe'),
      connection.request('tools/call', { name: 'wipe' }),
      connection.request('tools/call', { name: ['wipe'] }),
      connection.notify('tools/call', { name: 'wipe' }),
    ].map(failureOf),
  );
  expect(errors).toMatchObject(Array(4).fill({ code: 'TOOL_NOT_ALLOWED', option, mayHaveRun: false }));
  expect(sent(server, 'tools/call')).toEqual([]);
  await connection.callTool('read');
});

test('a lone name is not taken for a list', () => {
  const options: any = { url: 'https://mcp.example/mcp', excludedTools: 'wipe' };
  expect(() => connect(options)).toThrow(expect.objectContaining({ code: 'CONFIG_INVALID', option: 'excludedTools' }));
});
