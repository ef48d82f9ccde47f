import { everythingOverStdio, startEverything } from '@hopwise/testkit/everything';
import { autoClose, failureOf, textOf } from '@hopwise/testkit/test-utils';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, test } from 'vitest';
import { connect } from './support.ts';

const PEERS = {
  'streamable-http': async () => ({ url: autoClose(await startEverything()).url }),
  sse: async () => ({ url: autoClose(await startEverything({ mode: 'sse' })).url }),
  transport: async () => ({ transport: () => new StdioClientTransport(everythingOverStdio) }),
};

describe('server-everything', () => {
  test.for(Object.entries(PEERS))('is found and fully used over %s', async ([protocol, start]) => {
    const asked: string[] = [];
    const connection = connect({
      ...(await start()),
      onElicit: ({ message }) => {
        asked.push(message);
        return { action: 'decline' };
      },
    });
    expect(await connection.connect()).toMatchObject({
      protocol,
      protocolVersion: '2025-11-25',
      serverInfo: { name: 'mcp-servers/everything' },
    });
    expect((await connection.listTools()).tools.map(({ name }) => name)).toContain('get-sum');
    expect(textOf(await connection.callTool('echo', { message: 'héllo ☃' }))).toBe('Echo: héllo ☃');

    const { resources } = await connection.listResources();
    expect((await connection.readResource(resources[0].uri)).contents[0].uri).toBe(resources[0].uri);
    expect((await connection.listResourceTemplates()).resourceTemplates).not.toHaveLength(0);
    expect((await connection.listPrompts()).prompts.map(({ name }) => name)).toContain('args-prompt');
    expect(JSON.stringify(await connection.getPrompt('args-prompt', { city: 'Oslo' }))).toContain('Oslo');

    const steps: number[] = [];
    const onProgress = ({ progress }: { progress: number }) => steps.push(progress);
    await connection.callTool('trigger-long-running-operation', { duration: 0.03, steps: 3 }, { onProgress });
    expect(steps).toEqual([1, 2, 3]);

    expect(textOf(await connection.callTool('trigger-elicitation-request'))).toContain('declined');
    expect(asked).toHaveLength(1);
  });

  test.for(['streamableHttp', 'sse'] as const)('can be killed and restarted between calls (%s)', async (mode) => {
    const first = autoClose(await startEverything({ mode }));
    const connection = connect({ url: first.url });
    await connection.callTool('echo', { message: 'before' });
    await first.close();
    autoClose(await startEverything({ mode, port: first.port }));
    expect(textOf(await connection.callTool('echo', { message: 'after' }))).toBe('Echo: after');
  });

  test('a process that dies mid-call leaves the outcome unknown, and the next call starts another', async () => {
    let transport!: StdioClientTransport;
    const connection = connect({ transport: () => (transport = new StdioClientTransport(everythingOverStdio)) });
    const onProgress = () => process.kill(transport.pid as number, 'SIGKILL');
    const call = connection.callTool('trigger-long-running-operation', { duration: 50, steps: 500 }, { onProgress });
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(textOf(await connection.callTool('echo', { message: 'again' }))).toBe('Echo: again');
  });

  test('an HTTP+SSE server that dies mid-call leaves the outcome unknown', async () => {
    const server = autoClose(await startEverything({ mode: 'sse' }));
    const options = { onProgress: () => server.close() };
    const call = connect({ url: server.url }).callTool(
      'trigger-long-running-operation',
      { duration: 50, steps: 500 },
      options,
    );
    expect(await failureOf(call)).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
  });
});
