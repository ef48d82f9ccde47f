import type { ServerResponse } from 'node:http';
import { parseExactJson, stringifyExactJson } from '@hopwise/core/internal';
import { failureOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect, intercept, openStream, rawStdio, runFixture, sent, serve, withResult } from './support.ts';

const ID = '1234567890123456789';

/** Answers with a result that is given as text. */
const withText =
  (result: (body: string) => string, type = 'application/json') =>
  (response: ServerResponse, { body, message }: any) => {
    const text = `{"jsonrpc":"2.0","id":${message.id},"result":${result(body)}}`;
    response.writeHead(200, { 'content-type': type }).write(type === 'application/json' ? text : `data: ${text}\n\n`);
    if (type === 'application/json') response.end();
  };

describe('an integer beyond 2^53', () => {
  const echo = (body: string) => `{"content":[],"structuredContent":${body}}`;
  const TARGETS = {
    JSON: async () => ({ url: (await serve({ guard: intercept('tools/call', withText(echo)) })).url }),
    stream: async () => ({
      url: (await serve({ guard: intercept('tools/call', withText(echo, 'text/event-stream')) })).url,
    }),
    stdio: async () => ({ transport: rawStdio }),
  };

  test.for(Object.entries(TARGETS))('is sent exactly, and arrives as largeIntegers says (%s)', async ([, target]) => {
    for (const [largeIntegers, id] of [
      [undefined, ID],
      ['bigint', BigInt(ID)],
      ['number', Number(ID)],
    ] as const) {
      const { structuredContent }: any = await connect({ ...(await target()), largeIntegers }).callTool('echo', {
        id: BigInt(ID),
        small: 2 ** 53 - 1,
      });
      expect(structuredContent.params.arguments).toEqual({ id, small: 2 ** 53 - 1 });
    }
  });

  test("stays a number in a tool's schema, and fails no result as a bigint", async () => {
    const tools = `{"tools":[{"name":"a","inputSchema":{"properties":{"id":{"maximum":9223372036854775807}}}}]}`;
    const { url } = await serve({
      guard: (request, response) => {
        if (request.message?.method === 'tools/list') withText(() => tools)(response, request);
        if (request.message?.method === 'resources/list')
          withText(() => `{"resources":[{"name":"a","uri":"a:b","size":${ID}}]}`)(response, request);
      },
    });
    expect((await connect({ url }).tools())[0].inputSchema.properties).toEqual({ id: { maximum: 2 ** 63 } });
    expect((await connect({ url, largeIntegers: 'bigint' }).listResources()).resources[0].size).toBe(BigInt(ID));
    expect((await connect({ url }).listResources()).resources[0].size).toBe(Number(ID));
  });

  test('is a string again once a schema has ended', () => {
    const text = `{"inputSchema" : {"a":[${ID}],"outputSchema":{},"b":${ID}},"id":${ID},"c":["inputSchema",{"id":${ID}}]}`;
    expect(parseExactJson(text, 'string')).toEqual({
      inputSchema: { a: [Number(ID)], outputSchema: {}, b: Number(ID) },
      id: ID,
      c: ['inputSchema', { id: ID }],
    });
  });

  test('survives a round trip in any JSON, which otherwise parses as usual', () => {
    const large = fc.bigInt({ min: 2n ** 53n, max: 10n ** 40n }).chain((n) => fc.constantFrom(n, -n));
    const lookalike = fc.constantFrom(
      ID,
      `\\"${ID}`,
      `${ID}\\`,
      1.2345678901234567e300,
      0.000001234567890123456,
      2 ** 53 - 1,
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(large, lookalike, fc.string(), fc.integer()),
        fc.array(tie('value')),
        fc.dictionary(fc.constantFrom('a', ID, '"'), tie('value')),
      ),
    }));
    fc.assert(
      fc.property(value, fc.constantFrom(0, 2), (sample, indent) => {
        expect(parseExactJson(stringifyExactJson(sample, indent))).toEqual(sample);
      }),
      { seed: 1, numRuns: 500 },
    );
    for (const broken of [`[0${ID}]`, `[1-${ID}]`, `[${ID}`, `{${ID}:1}`])
      expect(() => parseExactJson(broken)).toThrow(SyntaxError);
  });
});

describe('an answer that holds NaN', () => {
  const notJson = { code: 'OUTCOME_UNKNOWN', message: expect.stringContaining('not JSON') };

  test('ends its call at once on a stream that stays open', async () => {
    const nan = withText(() => '{"mean":NaN}', 'text/event-stream');
    const { url } = await serve({ guard: intercept('tools/call', nan) });
    expect(await failureOf(connect({ url }).callTool('mean'))).toMatchObject(notJson);
    expect(await failureOf(connect({ url }).callTool('mean', {}, { idempotent: true }))).toMatchObject({
      code: 'PROTOCOL_ERROR',
    });
  });

  test('ends only its own call over stdio', async () => {
    const connection = connect({ transport: rawStdio });
    const [bad, good] = await Promise.all([failureOf(connection.callTool('nan')), connection.callTool('echo')]);
    expect([bad, good]).toMatchObject([notJson, { content: [] }]);
  });
});

test('a stdio server has the message limit, and its exit code is reported', async () => {
  const connection = connect({ transport: rawStdio, maxMessageBytes: 100_000 });
  expect(await failureOf(connection.callTool('large'))).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    option: 'maxMessageBytes',
  });
  expect(await failureOf(connection.callTool('exit'))).toMatchObject({
    code: 'OUTCOME_UNKNOWN',
    problem: expect.stringContaining('exited with code 3'),
  });
});

describe('nesting', () => {
  const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

  test.for([
    ['result', 200],
    ['error', 200],
    ['error', 400],
  ] as const)('20,000 deep in a %s under HTTP %i is over the limit', async ([field, code]) => {
    const guard = intercept('tools/call', (response, { message }) =>
      response
        .writeHead(code, { 'content-type': 'application/json' })
        .end(`{"id":${message?.id},"${field}":{"code":1,"data":${nested(20_000)}}}`),
    );
    expect(await failureOf(connect({ url: (await serve({ guard })).url }).callTool('deep'))).toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
  });

  test.for(['http', 'stdio'])('20,000 deep in arguments is over the limit, and nothing is sent (%s)', async (kind) => {
    const connection = connect(kind === 'http' ? { url: (await serve()).url } : { transport: rawStdio });
    const call = connection.callTool('echo', { deep: JSON.parse(nested(20_000)) });
    expect(await failureOf(call)).toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });

  test('just over the limit in arguments is not sent either, though JSON.stringify could write it', async () => {
    const call = connect({ url: (await serve()).url }).callTool('echo', { deep: JSON.parse(nested(1001)) });
    expect(await failureOf(call)).toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });

  test('just under the limit, or inside a string, is read', async () => {
    const result = `{"content":[],"structuredContent":{"deep":${nested(990)},"text":"${nested(2000)}"}}`;
    const { url } = await serve({
      guard: intercept(
        'tools/call',
        withText(() => result),
      ),
    });
    expect((await connect({ url }).callTool('deep')).structuredContent?.text).toHaveLength(4000);
  });
});

describe('in a heap of 512 MiB', { timeout: 120_000 }, () => {
  test.for([
    ['4 MiB pages', [{ name: 'a', description: 'x'.repeat(4 * 2 ** 20) }]],
    ['pages of tiny items', Array(100_000).fill({ name: 'a' })],
  ] as const)('endless %s are over the limit', async ([, tools]) => {
    let page = 0;
    const guard = intercept('tools/list', (...args) => withResult({ tools, nextCursor: String(++page) })(...args));
    expect((await runFixture('floods.js', (await serve({ guard })).url, 'list')).stdout).toBe('LIMIT_EXCEEDED\n');
    expect(page).toBeLessThan(40);
  });

  test('a huge error that is full of escapes is redacted and passed on', async () => {
    const guard = intercept('tools/call', (response, { message }: any) => {
      const error = { code: 7, message: '\\n'.repeat(10 * 2 ** 20) };
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error }));
    });
    expect((await runFixture('floods.js', (await serve({ guard })).url)).stdout).toBe('7\n');
  });

  test('an endless event of short lines is over the limit', async () => {
    const guard = intercept('tools/call', (response) => {
      const more = () => {
        while (response.write('data:x\n'.repeat(10_000)));
      };
      openStream(response).on('drain', more);
      more();
    });
    const server = await serve({ guard });
    expect((await runFixture('floods.js', server.url)).stdout).toBe('LIMIT_EXCEEDED\n');
    expect(sent(server, 'tools/call')).toHaveLength(1);
  });
});

describe('long JSON', () => {
  const DEEP = '['.repeat(1001) + ']'.repeat(1001);

  function countParses() {
    const parse = vi.spyOn(JSON, 'parse');
    onTestFinished(() => parse.mockRestore());
    return () => parse.mock.calls.length;
  }

  test.for([
    ['at its start', `[${DEEP}${',0'.repeat(100_000)}]`],
    ['at the end of many megabytes', `[${'0,'.repeat(5_000_000)}${DEEP}]`],
  ] as const)('that is too deep %s is refused without a parse', ([, text]) => {
    const parses = countParses();
    expect(() => parseExactJson(text)).toThrow('levels deep');
    expect(parses()).toBe(0);
  });

  test('with a large integer in each row is parsed once, wherever its sample is cut', () => {
    const rows = Array(5000).fill('[-12345678901234567890,0.12345678901234567e-10]').join();
    const parses = countParses();
    for (let spaces = 0; spaces < 50; spaces++) {
      expect(parseExactJson(`${' '.repeat(spaces)}[${rows}]`, 'string')).toHaveProperty(
        '4999.0',
        '-12345678901234567890',
      );
    }
    expect(parses()).toBe(50);
  });
});
