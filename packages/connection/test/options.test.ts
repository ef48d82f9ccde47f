import { McpConnection } from '@hopwise/connection';
import { HopwiseError } from '@hopwise/core';
import { everythingOverStdio } from '@hopwise/testkit/everything';
import { createSdkServer } from '@hopwise/testkit/mcp-server';
import { failureOf, printed, textOf } from '@hopwise/testkit/test-utils';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect, serve } from './support.ts';

const url = 'https://example.com/mcp';

async function transport() {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createSdkServer().connect(far);
  return near;
}

describe('construction', () => {
  test.for<[string, any]>([
    ['"url"', undefined],
    ['"url"', {}],
    ['"url"', { url: 'ftp://example.com/mcp' }],
    ['"url"', { url: 'https://user:hunter2@example.com/mcp' }],
    ['"url"', { url, transport }],
    ['"headers"', { transport, headers: {} }],
    ['"fetch"', { transport, fetch }],
    ['"middleware"', { transport, middleware: [] }],
    ['"transport" must be a function', { transport: new InMemoryTransport() }],
    ['"middleware"', { url, middleware: () => {} }],
    ['"protocol"', { url, protocol: 'websocket' }],
    ['"protocol"', { transport, protocol: 'sse' }],
    ['"timeoutMs"', { url, timeoutMs: 0 }],
    ['"timeoutMs"', { url, timeoutMs: Number.NaN }],
    ['"maxPages"', { url, maxPages: '5' }],
    ['"maxTotalTimeoutMs"', { url, maxTotalTimeoutMs: 0 }],
    ['"inputTimeoutMs"', { url, inputTimeoutMs: '1' }],
    ['"listen"', { url, listen: 'no' }],
    ['"cookies"', { url, cookies: 'route' }],
    ['"cookies"', { transport, cookies: false }],
    ['"largeIntegers"', { url, largeIntegers: true }],
    ['"onElicit"', { url, onElicit: true }],
  ])('refuses a bad option, naming %s', ([named, options]) => {
    const expected = { code: 'CONFIG_INVALID', message: expect.stringContaining(named) };
    expect(() => new McpConnection(options)).toThrow(expect.objectContaining(expected));
  });

  test('refuses an illegal header, naming it and not its value', async () => {
    const error = await failureOf((async () => new McpConnection({ url, headers: { 'x-key': 'hunter2\nx' } }))());
    expect(error).toMatchObject({ code: 'HEADER_INVALID', message: expect.stringContaining('x-key') });
    expect(printed(error)).not.toContain('hunter2');
  });

  test('sends nothing, and concurrent first calls share one handshake', async () => {
    const server = await serve();
    const connection = connect({ url: server.url, clientInfo: { name: 'app', version: '2' }, timeoutMs: undefined });
    await new Promise(setImmediate);
    expect(server.requests).toEqual([]);

    const [info] = await Promise.all([connection.connect(), connection.listTools(), connection.listPrompts()]);
    expect(info).toEqual({
      serverInfo: { name: 'testkit', version: '1.0.0' },
      capabilities: expect.objectContaining({ tools: { listChanged: true } }),
      instructions: 'For tests.',
      protocol: 'streamable-http',
      protocolVersion: '2025-11-25',
    });
    expect(server.handshakes).toMatchObject([{ message: { params: { clientInfo: { name: 'app', version: '2' } } } }]);
    expect(server.requests.filter(({ method }) => method === 'POST')).toHaveLength(4);
  });
});

describe('the transport form', () => {
  test('works in memory', async () => {
    expect(textOf(await connect({ transport }).callTool('echo', { text: 'hi' }))).toBe('hi');
  });

  test('refuses per-call headers, which it could not send', async () => {
    const call = connect({ transport }).callTool('echo', {}, { headers: { 'x-user': 'ann' } });
    expect(await failureOf(call)).toMatchObject({ code: 'CONFIG_INVALID' });
  });

  test('keeps a process through arguments that are not JSON, and fills its pipe with no warning', async () => {
    const warned = vi.spyOn(process, 'emitWarning');
    onTestFinished(() => warned.mockRestore());
    const start = vi.fn(() => new StdioClientTransport(everythingOverStdio));
    const connection = connect({ transport: start });
    const circular: any = {};
    circular.self = circular;
    expect(await failureOf(connection.callTool('echo', circular))).toBeInstanceOf(TypeError);
    const message = 'x'.repeat(200_000);
    const results = await Promise.all(Array.from({ length: 20 }, () => connection.callTool('echo', { message })));
    expect(results.every((result) => textOf(result) === `Echo: ${message}`)).toBe(true);
    expect(start).toHaveBeenCalledOnce();
    expect(warned).not.toHaveBeenCalled();
  });

  test('names a command that does not exist', async () => {
    const connection = connect({ transport: () => new StdioClientTransport({ command: './no-such-server' }) });
    expect(await failureOf(connection.callTool('echo'))).toMatchObject({
      code: 'UNREACHABLE',
      message: expect.stringMatching(/no-such-server ENOENT/),
    });
  });

  test('starts a program that exits at once only once', async () => {
    const start = vi.fn(() => new StdioClientTransport({ command: process.execPath, args: ['-e', ''] }));
    expect(await failureOf(connect({ transport: start }).callTool('echo'))).toMatchObject({ code: 'UNREACHABLE' });
    expect(start).toHaveBeenCalledOnce();
  });

  test('passes on what the factory throws, and tries it again for the next call', async () => {
    const broken = new Error('Not yet');
    let tries = 0;
    const connection = connect({ transport: () => (tries++ ? transport() : Promise.reject(broken)) });
    expect(await failureOf(connection.listTools())).toBe(broken);
    expect(textOf(await connection.callTool('echo', { text: 'hi' }))).toBe('hi');
  });

  test('does not repeat a handshake that the transport refuses, and passes on its Hopwise error', async () => {
    const login = new HopwiseError('LOGIN_REQUIRED', 'Log in.');
    for (const [thrown, code] of [
      [login, 'LOGIN_REQUIRED'],
      [new Error('Unauthorized'), 'UNREACHABLE'],
    ] as const) {
      const send = vi.fn(() => Promise.reject(thrown));
      const connection = connect({ transport: () => Object.assign(new InMemoryTransport(), { send }) });
      expect(await failureOf(connection.callTool('echo'))).toMatchObject({ code });
      expect(send).toHaveBeenCalledOnce();
    }
  });

  test('replaces a transport whose send fails, and repeats only what is idempotent', async () => {
    const made: InMemoryTransport[] = [];
    const connection = connect({ transport: async () => made[made.push(await transport()) - 1] });
    const breakLatest = () => Object.assign(made[made.length - 1], { send: () => Promise.reject(new Error('EPIPE')) });
    await connection.connect();
    breakLatest();
    expect((await connection.listPrompts()).prompts).toHaveLength(1);
    breakLatest();
    expect(await failureOf(connection.callTool('echo'))).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(made).toHaveLength(2);
  });
});

test("a call in the SDK's style, with one object, is refused before anything is sent", async () => {
  const start = vi.fn(transport);
  const connection: any = connect({ transport: start });
  const calls = [
    connection.callTool({ name: 'echo' }),
    connection.getPrompt({ name: 'greet' }),
    connection.readResource({ uri: 'test://greeting' }),
    connection.request({ method: 'ping' }),
    connection.request('ping', []),
  ];
  expect(await Promise.all(calls.map(failureOf))).toMatchObject(Array(5).fill({ code: 'CONFIG_INVALID' }));
  expect(start).not.toHaveBeenCalled();
});

test('every method goes through request, so a subclass can guard them all', async () => {
  const methods: string[] = [];
  class Watched extends McpConnection {
    override request(...args: Parameters<McpConnection['request']>) {
      methods.push(args[0]);
      return super.request(...args);
    }
    override close() {
      methods.push('close');
      return super.close();
    }
  }
  {
    await using connection = new Watched({ url: (await serve()).url });
    await (await connection.tools())[0].execute({ text: 'hi' });
    await connection.listResources();
    await connection.listResourceTemplates();
    await connection.readResource('test://greeting');
    await connection.listPrompts();
    expect(await connection.getPrompt('greet', { name: 'Ann' })).toMatchObject({
      messages: [{ content: { text: 'Greet Ann' } }],
    });
  }
  expect(methods.join(' ')).toBe(
    'tools/list tools/call resources/list resources/templates/list resources/read prompts/list prompts/get close',
  );
});
