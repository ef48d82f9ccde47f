import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connect, intercept, serve, withResult } from './support.ts';

async function shaped(inputSchema: object) {
  const server = await serve({ guard: intercept('tools/list', withResult({ tools: [{ name: 'a', inputSchema }] })) });
  return (await connect({ url: server.url }).tools())[0]!.inputSchema;
}
const object = (names: string[], required = names) => ({
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required,
});

test.for([
  ['Page<User>', 'Page%3CUser%3E'],
  ['Page<User>', 'Page<User>'],
  ['a/b~c', 'a~1b~0c'],
  ['100% & more+', '100%%20&%20more+'],
])('a root reference to %s, written %s, gives its properties', async ([name, written]) => {
  const schema = await shaped({ $ref: `#/definitions/${written}`, definitions: { [name!]: object(['cursor']) } });
  expect(schema).toMatchObject(object(['cursor']));
});

test('a name is required only if each branch that can be an object requires it', async () => {
  const schema = await shaped({ anyOf: [object(['a', 'b']), object(['a', 'c']), { type: 'null' }] });
  expect(schema).toMatchObject(object(['a', 'b', 'c'], ['a']));
});

test('references that form a cycle end', async () => {
  const $defs = {
    a: { ...object(['a']), $ref: '#/$defs/b' },
    b: { ...object(['b']), allOf: [{ $ref: '#/$defs/a' }, { $ref: '#' }] },
  };
  expect(await shaped({ $ref: '#/$defs/a', $defs })).toMatchObject(object(['a', 'b']));
});

test.for([
  ['only refer to', () => ({})],
  ['each add a name to', (index) => ({ required: [`own${index}`] })],
] as const)('499 branches that %s 5,000 properties give each property once', async ([, own]) => {
  const names = Array.from({ length: 5000 }, (_, index) => `p${index}`);
  const anyOf = Array.from({ length: 499 }, (_, index) => ({ $ref: '#/$defs/wide', ...own(index) }));
  expect((await shaped({ anyOf, $defs: { wide: object(names) } })).properties).toEqual(object(names).properties);
});

const text = { type: 'string' };

test.for([
  ['an array with no items', { type: ['array', 'null'] }, { type: ['array', 'null'], items: {} }],
  [
    'a closed tuple of draft 7',
    { type: 'array', items: [text], additionalItems: false },
    { type: 'array', prefixItems: [text], items: {}, maxItems: 1 },
  ],
  [
    'bounds of draft 4',
    { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false },
    { exclusiveMinimum: 0, maximum: 9 },
  ],
  [
    'required of draft 3',
    { properties: { a: { ...text, required: true } } },
    { properties: { a: text }, required: ['a'] },
  ],
  [
    'dependencies',
    { dependencies: { a: ['b'], b: object(['c']) } },
    { dependentRequired: { a: ['b'] }, dependentSchemas: { b: object(['c']) } },
  ],
  ['nullable of OpenAPI', { type: 'STRING', nullable: true, example: 'a' }, { type: ['string', 'null'] }],
  [
    'values of the wrong type',
    { type: 'any', description: null, enum: [], minLength: '1', default: null },
    { default: null },
  ],
  ['a pattern that is illegal', { ...text, pattern: '[\\w-.]' }, text],
  ['a pattern that OpenAI cannot compile', { ...text, pattern: '\\p{L}' }, text],
  ['only names of an illegal pattern', { patternProperties: { '[\\w-.]': text }, additionalProperties: false }, {}],
  ['only names that OpenAI cannot compile', { patternProperties: { '\\p{L}': text }, additionalProperties: false }, {}],
  ['such a pattern forbidden', { ...text, not: { pattern: '\\p{L}' } }, text],
  ['such a pattern as a choice', { oneOf: [{ ...text, pattern: '\\p{L}' }, text] }, { anyOf: [text, text] }],
  [
    'nothing wrong',
    { ...text, pattern: '^a', format: 'uri', title: 'A' },
    { ...text, pattern: '^a', format: 'uri', title: 'A' },
  ],
] as const)('a nested schema with %s is repaired, and the original kept', async ([, sent, expected]) => {
  const around = (schema: object) => ({
    type: 'object',
    properties: { a: { anyOf: [{ additionalProperties: schema }] } },
  });
  const guard = intercept('tools/list', withResult({ tools: [{ name: 'a', inputSchema: around(sent) }] }));
  const [{ inputSchema, tool }] = await connect({ url: (await serve({ guard })).url }).tools();
  expect([inputSchema, tool.inputSchema]).toEqual([around(expected), around(sent)]);
});

test.for([
  ['a renamed argument', '#/properties/to<', text],
  ['an anchor', '#here', { ...text, $anchor: 'here' }],
  ['an id', 'Node', { ...text, $id: 'Node' }],
  ['the definitions of a pasted schema', '#/$defs/inner', { $defs: { inner: text } }],
] as const)('a reference to %s still leads there', async ([, $ref, target]) => {
  const schema: any = await shaped({ properties: { from: { $ref }, 'to<': target } });
  expect(schema.$defs[schema.properties.from.$ref.replace('#/$defs/', '')]).toEqual(text);
});

test.for(['$defs', 'definitions'])('two pasted schemas each keep their own %s of one name', async (place) => {
  const pasted = (type: string) => ({
    $ref: `#/${place}/List`,
    [place]: { List: { items: { $ref: `#/${place}/Item` } }, Item: { type } },
  });
  const { properties, $defs }: any = await shaped({ properties: { a: pasted('string'), b: pasted('integer') } });
  const follow = ({ $ref }) => $defs[$ref.replace('#/$defs/', '')];
  expect(['a', 'b'].map((name) => follow(follow(properties[name]).items).type)).toEqual(['string', 'integer']);
});

test('references to each level of a deep schema do not multiply its size', async () => {
  const levels = Array.from({ length: 90 }, (_, depth) => ({ $ref: `#/properties/deep${'/items'.repeat(depth)}` }));
  const deep = levels.reduce<object>((items) => ({ items }), { description: 'x'.repeat(100_000) });
  expect(JSON.stringify(await shaped({ properties: { deep, all: { anyOf: levels } } })).length).toBeLessThan(110_000);
});

test('a tool that cannot be repaired is left out with an event, and the others stay', async () => {
  const deep = Array.from({ length: 101 }).reduce((not) => ({ not }), {});
  const remote = { properties: { a: { $ref: 'https://schemas.example/a?key=1' } } };
  const tools = Object.entries({ deep, good: {}, remote }).map(([name, inputSchema]) => ({ name, inputSchema }));
  const events: any[] = [];
  const { url } = await serve({ guard: intercept('tools/list', withResult({ tools })) });
  expect(await connect({ url, onEvent: (event) => events.push(event) }).tools()).toMatchObject([{ name: 'good' }]);
  expect(events.filter(({ type }) => type === 'tool-left-out')).toMatchObject([
    { tool: 'deep', reason: 'Its input schema is nested more than 100 levels deep.' },
    { tool: 'remote', reason: 'Its input schema lacks its "$ref" https://schemas.example/a.' },
  ]);
});

test("any schema gives valid 2020-12 with legal names, and arguments arrive under the server's", async () => {
  const name = fc.string({ unit: fc.constantFrom('a', '_', '<', '-', '1', 'é', 'x'.repeat(40)), maxLength: 3 });
  const junk = fc.jsonValue({ maxDepth: 1 });
  const type = fc.constantFrom('array', 'object', 'string', 'Integer', 'null', 'any');
  const keywords = (names: string, value: fc.Arbitrary<unknown>) =>
    fc.tuple(fc.constantFrom(...names.split(' ')), fc.oneof({ arbitrary: value, weight: 5 }, junk));
  const { schema } = fc.letrec<{ schema: any }>((tie) => {
    const inner = fc.oneof({ maxDepth: 3, depthIdentifier: 'schema' }, junk, { arbitrary: tie('schema'), weight: 5 });
    const entry = fc.oneof(
      keywords('type', fc.oneof(type, fc.array(type, { maxLength: 3 }))),
      keywords(
        'properties patternProperties $defs definitions dependencies dependentSchemas',
        fc.dictionary(name, inner, { maxKeys: 3 }),
      ),
      keywords('items additionalItems additionalProperties not if then contains propertyNames', inner),
      keywords('items prefixItems anyOf oneOf allOf', fc.array(inner, { maxLength: 2 })),
      keywords('required enum examples dependentRequired', fc.array(name, { maxLength: 3 })),
      keywords('minimum exclusiveMinimum maxLength minItems multipleOf', fc.integer({ min: -1, max: 2 })),
      keywords('nullable required exclusiveMinimum uniqueItems items', fc.boolean()),
      keywords('pattern id $id $anchor $schema description', fc.constantFrom('a', '[\\w-.]', '(', '\ud800')),
      fc.tuple(fc.constant('$ref'), fc.constantFrom('#', '#', '#/properties', '#/items', '#a')),
    );
    return { schema: fc.array(entry, { maxLength: 5 }).map(Object.fromEntries) };
  });

  let listed: object[] = [];
  const server = await serve({ guard: intercept('tools/list', (...args) => withResult({ tools: listed })(...args)) });
  const events: string[] = [];
  const connection = connect({ url: server.url, onEvent: ({ type }) => events.push(type) });
  const ajv = new Ajv2020();
  let checked = 0;
  const property = fc.asyncProperty(schema, fc.dictionary(name, schema, { maxKeys: 4 }), async (rest, properties) => {
    listed = [{ name: 'echo', inputSchema: { ...rest, properties } }];
    events.length = 0;
    const [entry] = await connection.tools();
    expect(events.includes('tool-left-out')).toBe(!entry);
    if (!entry) return;
    checked++;
    const { inputSchema } = entry;
    expect([ajv.validateSchema(inputSchema), ajv.errors]).toEqual([true, null]);
    expect(Object.keys(inputSchema).filter((keyword) => /Of$|^(enum|not|\$ref)$/.test(keyword))).toEqual([]);
    for (const [, target] of JSON.stringify(inputSchema).matchAll(/"\$ref":"#\/\$defs\/([^"]*)"/g)) {
      expect(inputSchema.$defs).toHaveProperty([target]);
    }
    const names = Object.keys(inputSchema.properties!);
    expect(names.filter((each) => !/^[a-zA-Z_]\w{0,63}$/.test(each))).toEqual([]);
    await entry.execute(Object.fromEntries(names.map((each) => [each, 1])));
    const arrived = Object.keys(server.executions.at(-1)!.args);
    expect(arrived).toEqual(expect.arrayContaining(Object.keys(properties)));
    expect(arrived).toHaveLength(names.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(checked).toBeGreaterThan(150);
});
