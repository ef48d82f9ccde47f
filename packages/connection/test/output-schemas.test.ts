import { failureOf } from '@hopwise/testkit/test-utils';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { connect, intercept, serve } from './support.ts';

const ID = '1234567890123456789';
const pair = z.object({ value: z.tuple([z.string(), z.number()]) });
const $defs = {
  day: { $ref: '#/$defs/date' },
  date: { type: 'string', format: 'date' },
  hour: { type: 'string', format: 'time' },
  empty: { const: '' },
};
const of = (value: object) => ({ type: 'object', properties: { value }, required: ['value'] });

/** Calls a tool whose output has this JSON text as its `value`. */
async function call(text: string, outputSchema: any, options = {}) {
  const guard = intercept('tools/call', (response, { message }) => {
    const result = `{"content":[],"structuredContent":{"value":${text}}}`;
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(`{"jsonrpc":"2.0","id":${message?.id},"result":${result}}`);
  });
  return connect({ url: (await serve({ guard })).url, ...options }).callTool('get', {}, { outputSchema });
}

test.for([
  ['a tuple of 2020-12', { ...z.toJSONSchema(pair) }, '["a",1]', '[1,"a"]'],
  ['a closed tuple', of({ prefixItems: [{ type: 'string' }], items: false }), '["a"]', '["a",1]'],
  ['a tuple of draft 7', { ...z.toJSONSchema(pair, { target: 'draft-7' }) }, '["a",1]', '[1,"a"]'],
  ['a bound of draft 4', of({ minimum: 0, exclusiveMinimum: true }), '1', '0'],
  ['a time with no zone', of({ type: 'string', format: 'date-time' }), '"2026-01-01T10:00:00"', '1'],
  [
    'a choice of formats',
    of({ oneOf: ['date', 'time'].map((format) => ({ type: 'string', format })) }),
    '"2026-01-01"',
    '1',
  ],
  ['a pattern of another dialect', of({ type: 'string', pattern: '[\\w-.]' }), '"a"', '1'],
  [
    'a choice of formats behind references',
    { ...of({ oneOf: [{ $ref: '#/$defs/day' }, { $ref: '#/$defs/hour' }] }), $defs },
    '"2026-01-01"',
    '1',
  ],
  [
    'a negated format behind two references',
    { ...of({ type: 'string', not: { $ref: '#/$defs/day' } }), $defs },
    '"a"',
    '1',
  ],
  [
    'a negated reference beside one that has a format',
    { ...of({ $ref: '#/$defs/day', not: { $ref: '#/$defs/empty' } }), $defs },
    '"2026-01-01"',
    '""',
  ],
  ['an empty list of properties', of({ type: 'object', properties: [] }), '{"a":1}', '1'],
  ['a reference to the root', of({ anyOf: [{ $ref: '#' }, { type: 'null' }] }), '{"value":null}', '{"value":1}'],
] as const)('%s allows a right result, and no wrong one', async ([, schema, right, wrong]) => {
  const outputSchema = JSON.parse(JSON.stringify(schema));
  expect((await call(right, outputSchema)).structuredContent).toEqual({ value: JSON.parse(right) });
  expect(await failureOf(call(wrong, outputSchema))).toMatchObject({ code: 'OUTPUT_INVALID', mayHaveRun: true });
});

describe.for([
  ['string', ID],
  ['bigint', BigInt(ID)],
] as const)('a 64-bit integer that arrives as a %s', ([largeIntegers, id]) => {
  test('is checked as a number, beside a string of the same digits', async () => {
    const properties = {
      'a/b ~é': { anyOf: [{ type: 'integer', minimum: 1 }, { type: 'null' }] },
      text: { type: 'string' },
    };
    const schema = of({ type: 'array', items: { properties, additionalProperties: false } });
    const { structuredContent } = await call(`[{"a/b ~é":${ID},"text":"${ID}"}]`, schema, { largeIntegers });
    expect(structuredContent).toEqual({ value: [{ 'a/b ~é': id, text: ID }] });
  });

  test('fails a bound, and a short string of digits is no number', async () => {
    const schema = of({ type: 'integer', maximum: 100 });
    expect((await failureOf(call(ID, schema, { largeIntegers }))).problem).toContain('value: it fails "maximum".');
    expect((await failureOf(call('"12"', schema, { largeIntegers }))).code).toBe('OUTPUT_INVALID');
  });
});

test('a schema that refers to itself without end fails as one of our errors', async () => {
  expect(await failureOf(call('1', { $ref: '#' }))).toMatchObject({ code: 'OUTPUT_INVALID', mayHaveRun: true });
});

test('a deep result of a recursive union is checked without trying every path', async () => {
  const branch = (op: string) => ({
    type: 'object',
    properties: { op: { const: op }, value: { $ref: '#/$defs/term' } },
  });
  const term = { anyOf: [...['not', 'neg', 'abs'].map(branch), { type: 'number' }] };
  const schema = { ...of({ $ref: '#/$defs/term' }), $defs: { term } };
  const nested = (leaf: string) => `${'{"op":"abs","value":'.repeat(16)}${leaf}${'}'.repeat(16)}`;
  expect((await call(nested('1'), schema)).structuredContent).toEqual({ value: JSON.parse(nested('1')) });
  expect((await failureOf(call(nested('"a"'), schema))).code).toBe('OUTPUT_INVALID');
});
