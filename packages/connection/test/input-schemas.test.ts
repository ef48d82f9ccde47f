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
