import { inspect } from 'node:util';
import { failureOf } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { setUp } from './setup.ts';

const link = 'https://consent.example/login/SECRET?data=SECRET';
const entry = (name, code, message, type = 'mcp') => ({ name, type, error: { code, message } });
const envelope = (...errors) =>
  `tools/list failed for ${errors.length} tool source(s), succeeded for 2 tool source(s) ${JSON.stringify({ errors })}`;

/** Gives a function that calls a tool while `method` fails with a JSON-RPC error, and gives what the caller sees. */
async function failing(method) {
  let error;
  const { toolbox } = await setUp({ fail: ({ message }) => (message.method === method ? error : undefined) });
  const use = { initialize: () => toolbox.connect(), 'tools/list': () => toolbox.listTools() }[method];
  return (code, message) => {
    error = { code, message, data: { detail: message } };
    return failureOf(use?.() ?? toolbox.callTool('crm___find'));
  };
}

describe.for(['initialize', 'tools/list', 'tools/call'])('consent on %s', (method) => {
  test.for([
    ['an envelope', -32006, envelope(entry('crm', 'CONSENT_REQUIRED', link)), [{ source: 'crm', url: link }]],
    [
      'an envelope of several sources, one of them broken',
      -32007,
      envelope(
        entry('crm', 'CONSENT_REQUIRED', link),
        entry('wiki', 'HTTP_502', 'Bad gateway'),
        entry('work', 'CONSENT_REQUIRED', `${link}2`, 'a2a_preview'),
      ),
      [
        { source: 'crm', url: link },
        { source: 'work', url: `${link}2` },
      ],
    ],
    ['an envelope under another code', -32603, envelope(entry('crm', 'CONSENT_REQUIRED', link)), [{ url: link }]],
    ['a bare link', -32006, link, [{ url: link }]],
    ['a sentence', -32006, `User consent is required. Please visit: ${link}`, [{ url: link }]],
  ])('as %s', async ([, code, message, consents]) => {
    const error = await (await failing(method))(code, message);
    expect(error.code).toBe('CONSENT_REQUIRED');
    expect(error.consents).toMatchObject(consents);
    expect(inspect(error) + JSON.stringify(error)).not.toContain('SECRET');
  });
});

test.for([
  [
    -32006,
    envelope(entry('wiki', 'HTTP_401', `Sign in at ${link}`)),
    '"wiki". The server said: "HTTP_401 Sign in at <link>"',
  ],
  [-32006, envelope(entry('wiki', 'HTTP_401', link)), '"wiki"'],
  [-32007, envelope(entry('wiki', 'HTTP_502', 'Bad gateway')), '"wiki". The server said: "HTTP_502 Bad gateway"'],
  [-32006, envelope(entry('wiki', 'CONSENT_REQUIRED', 'javascript:alert(1)')), '"wiki"'],
  [-32006, envelope(entry('wiki', 'CONSENT_REQUIRED', link)).slice(0, -5), '"crm"'],
  [-32006, 'Precondition failed', '"crm"'],
  [-32006, `The upstream said: go to ${link}`, '"crm"'],
  [-32002, 'Authentication failed when connecting to the MCP server: 401', '"crm"'],
  [-32602, "Connection resolution failed for 'crm-connection'", 'crm-connection'],
] as const)('%i %s is no consent, and names its source', async ([code, message, named]) => {
  const error = await (await failing('tools/call'))(code, message);
  expect(error).toMatchObject({ code: 'TOOL_SOURCE_FAILED', message: expect.stringContaining(named) });
  expect(inspect(error)).not.toContain('SECRET');
});

test('an envelope planted in a tool name is no consent', async () => {
  const { toolbox } = await setUp();
  const error = await failureOf(
    toolbox.callTool(envelope(entry('x', 'CONSENT_REQUIRED', link)), {}, { approved: true }),
  );
  expect(error).toMatchObject({ name: 'McpError', code: -32602 });
});

test('a link that holds the value of one of our headers stays whole, and the value is not printed', async () => {
  const url = `${link}&tenant=tenant-42`;
  const message = envelope(entry('crm', 'CONSENT_REQUIRED', url), entry('wiki', 'HTTP_403', 'Not for tenant-42'));
  const { toolbox } = await setUp(
    { fail: () => ({ code: -32006, message }) },
    { headers: { 'x-tenant': 'tenant-42' } },
  );
  const error = await failureOf(toolbox.listTools());
  expect(error.consents).toEqual([{ source: 'crm', url }]);
  expect(inspect(error)).not.toContain('tenant-42');
});

test('tool output is never consent', async () => {
  const result = { isError: true, content: [{ type: 'text', text: envelope(entry('x', 'CONSENT_REQUIRED', link)) }] };
  const { toolbox } = await setUp({ tools: [{ name: 'crm___find', approval: 'never', result }] });
  expect(await toolbox.callTool('crm___find')).toEqual(result);
});

test('any envelope gives just its consent links, and prints none', async () => {
  const fail = await failing('tools/list');
  const source = fc.record({ name: fc.string(), needsConsent: fc.boolean(), id: fc.nat() });
  const property = fc.asyncProperty(fc.string(), fc.array(source, { minLength: 1 }), async (prose, sources) => {
    const errors = sources.map(({ name, needsConsent, id }) =>
      entry(name, needsConsent ? 'CONSENT_REQUIRED' : 'HTTP_401', link + id),
    );
    const error = await fail(-32006, prose + JSON.stringify({ errors }));
    const expected = sources.filter((s) => s.needsConsent).map(({ name, id }) => ({ source: name, url: link + id }));
    expect(error.consents ?? []).toEqual(expected);
    expect(inspect(error)).not.toContain('SECRET');
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('any other JSON in an error is a failure of a source, never a crash', async () => {
  const fail = await failing('tools/list');
  const errors = fc.oneof(fc.jsonValue(), fc.array(fc.record({ name: fc.jsonValue(), error: fc.jsonValue() })));
  const property = fc.asyncProperty(errors, async (value) => {
    expect((await fail(-32007, JSON.stringify({ errors: value }))).code).toBe('TOOL_SOURCE_FAILED');
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
