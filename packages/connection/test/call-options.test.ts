import { startEverything } from '@hopwise/testkit/everything';
import { autoClose, deferred, failureOf, never, printed, textOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { connect, intercept, sent, serve, until, withResult } from './support.ts';

describe('outputSchema', () => {
  const tools = {
    weather: (args: any) => ({ content: [], structuredContent: args }),
    fails: () => ({ content: [], isError: true }),
  };
  const JSON_SCHEMA = { type: 'object', properties: { celsius: { type: 'number' } }, required: ['celsius'] };

  test.for([
    ['a Standard Schema', z.object({ celsius: z.number() })],
    ['a JSON Schema', JSON_SCHEMA],
  ] as const)('as %s checks the output of a tool that succeeded', async ([, outputSchema]) => {
    const connection = connect({ url: (await serve({ tools })).url });
    expect((await connection.callTool('weather', { celsius: 3 }, { outputSchema })).structuredContent).toEqual({
      celsius: 3,
    });
    expect(await connection.callTool('fails', {}, { outputSchema })).toMatchObject({ isError: true });
    expect((await failureOf(connection.callTool('echo', {}, { outputSchema }))).problem).toContain(
      'no structured content',
    );

    const error = await failureOf(connection.callTool('weather', { celsius: 'hunter2' }, { outputSchema }));
    expect(error).toMatchObject({
      code: 'OUTPUT_INVALID',
      problem: expect.stringContaining('celsius'),
      result: { structuredContent: { celsius: 'hunter2' } },
    });
    expect(printed(error)).not.toContain('hunter2');
  });

  test("gives a Standard Schema's own output", async () => {
    const outputSchema = z.object({ id: z.coerce.bigint() });
    const result = await connect({ url: (await serve({ tools })).url }).callTool(
      'weather',
      { id: '7' },
      { outputSchema },
    );
    expect(result.structuredContent).toEqual({ id: 7n });
  });

  test.for([{ type: 'weather' }, 'object'])('of %j fails before the tool runs', async (outputSchema: any) => {
    const server = await serve({ tools });
    expect(await failureOf(connect({ url: server.url }).callTool('weather', {}, { outputSchema }))).toMatchObject({
      code: 'CONFIG_INVALID',
    });
    expect(server.requests).toEqual([]);
  });
});

test("meta joins the request's _meta, and progress for the caller's own token goes to onNotification", async () => {
  const server = await serve({
    tools: {
      async work(_, { _meta, sendNotification }) {
        await sendNotification({
          method: 'notifications/progress',
          params: { progressToken: _meta?.progressToken as number, progress: 1 },
        });
        return JSON.stringify(_meta);
      },
    },
  });
  const seen: unknown[] = [];
  const connection = connect({ url: server.url, onNotification: ({ params }) => seen.push(params) });
  expect(JSON.parse(textOf(await connection.callTool('work', {}, { meta: { user: 'ann' } })))).toMatchObject({
    user: 'ann',
  });
  await connection.callTool('work', {}, { meta: { progressToken: 7 } });
  expect(seen).toEqual([{ progressToken: 7, progress: 1 }]);
});

test("complete gives server-everything's values", async () => {
  const connection = connect({ url: autoClose(await startEverything()).url });
  const ref = { type: 'ref/prompt', name: 'completable-prompt' } as const;
  expect(
    (await connection.complete({ ref, argument: { name: 'department', value: 'Eng' } })).completion.values,
  ).toEqual(['Engineering']);
});

describe('close with drainMs', () => {
  test('takes no new call, lets a call and a list finish, and then ends the session', async () => {
    const release = deferred<string>();
    const guard = intercept('tools/list', async (response, request) => {
      await release.promise;
      withResult({ tools: [{ name: 'a' }], nextCursor: request.message?.params?.cursor ? undefined : 'more' })(
        response,
        request,
      );
    });
    const server = await serve({ guard, tools: { slow: () => release.promise } });
    const connection = connect({ url: server.url });
    const [call, list] = [connection.callTool('slow'), connection.listTools()];
    const closing = connection.close({ drainMs: 60_000 });
    expect(await failureOf(connection.callTool('echo'))).toMatchObject({ code: 'CLOSED' });
    release.resolve('finished');
    expect([textOf(await call), (await list).tools.length]).toEqual(['finished', 2]);
    await closing;
    expect(server.sessionIds()).toEqual([]);
  });

  test.for([20, Infinity])('of %d ends a call that outlasts it, or a plain close', async (drainMs) => {
    const server = await serve({ tools: { hang: never } });
    const connection = connect({ url: server.url });
    const call = failureOf(connection.callTool('hang'));
    await until(() => expect(server.executions).toHaveLength(1));
    await Promise.all([connection.close({ drainMs }), drainMs === Infinity && connection.close()]);
    expect(await call).toMatchObject({ code: 'CLOSED' });
    expect(sent(server, 'DELETE')).toHaveLength(1);
  });
});
