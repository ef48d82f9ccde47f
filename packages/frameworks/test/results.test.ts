// The adapters share what a model is given of a result, so these tests read it from one of them.
import { toAiTools } from '@hopwise/frameworks/ai';
import { McpClient } from '@hopwise/mcp-client';
import { sendJson } from '@hopwise/testkit/guard';
import { startMcpServer } from '@hopwise/testkit/mcp-server';
import { autoClose } from '@hopwise/testkit/test-utils';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { png } from './loops.ts';

/** Returns a function that has a server send a result, and returns the parts that a model gets. */
async function setUp() {
  let result: unknown;
  const guard = ({ message }: any, response) =>
    message?.method === 'tools/call' && sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result });
  const server = autoClose(await startMcpServer({ guard, record: false }));
  const entries = await autoClose(new McpClient({ url: server.url })).tools();
  return async (sent: unknown, maxResultChars?: number): Promise<any[]> => {
    result = sent;
    const tool: any = toAiTools(entries, { maxResultChars }).echo;
    const { value } = tool.toModelOutput({ output: await tool.execute({}, { toolCallId: 'a' }) });
    return typeof value === 'string' ? [say(value)] : value;
  };
}

const say = (text: string) => ({ type: 'text', text });
const image = (bytes: Buffer, mimeType = 'image/png') => ({ type: 'image', data: bytes.toString('base64'), mimeType });
const blob = (bytes: Buffer, mimeType?: string) => ({
  type: 'resource',
  resource: { uri: 'test://a', blob: bytes.toString('base64'), mimeType },
});
const shownImage = (bytes: Buffer) => ({ type: 'image-data', data: bytes.toString('base64'), mediaType: 'image/png' });
const LARGE = png(1, 300_000);

test.for([
  ['a string', ['Hello'], { result: 'Hello' }],
  ['a string that looks like JSON', ['{ "a": 1 }'], { result: '{ "a": 1 }' }],
  ['a float', ['1.0'], { result: 1 }],
  ['a large integer', ['{ "id": 1152921504606847000 }'], { id: 2 ** 60 }],
  ['an object, in another order', ['{ "b": 2, "a": 1 }'], { result: { a: 1, b: 2 } }],
  ['a list, as one block each', ['a', '{ "b": 1 }'], { result: ['a', { b: 1 }] }],
  ['its own blocks', ['a'], { content: [say('a')] }],
  ['its own blocks, as Python writes them', ['a'], { result: [{ ...say('a'), annotations: null }] }],
] as const)('structured content that repeats %s is left out', async ([, texts, structuredContent]) => {
  expect(await (await setUp())({ content: texts.map(say), structuredContent })).toEqual([say(texts.join('\n'))]);
});

test.for([
  ['Found 2', { result: ['a', 'b'] }],
  ['a', { result: ['a', 'a'] }],
  ['a', { text: 'a', language: 'en' }],
  ['a', { message: { type: 'text', text: 'a', id: 7 } }],
] as const)('the summary "%s" comes with the data %j', async ([text, structuredContent]) => {
  const shown = await (await setUp())({ content: [say(text)], structuredContent });
  expect(shown).toEqual([say(`${text}\n${JSON.stringify(structuredContent)}`)]);
});

test('many blocks beside wide structured content take no time by the square', async () => {
  const ids = Array.from({ length: 40_000 }, (_, id) => id);
  const content = ids.map((id) => say(`{"id":${id}}`));
  const structuredContent = Object.fromEntries(ids.map((id) => [`row${id}`, id]));
  const [{ text }] = await (await setUp())({ content, structuredContent }, Infinity);
  expect(text.endsWith(JSON.stringify(structuredContent))).toBe(true);
});

test('an image that the structured content repeats is given once', async () => {
  const shown = await setUp();
  const content = [image(LARGE)];
  expect(await shown({ content, structuredContent: { content } })).toEqual([shownImage(LARGE)]);
  expect(await shown({ content, structuredContent: { page: 3, png: content[0]!.data } })).toEqual([
    shownImage(LARGE),
    say('{"page":3,"png":"[as above]"}'),
  ]);
});

test.for([
  ['a PNG labelled as JPEG', image(png(), 'image/jpeg'), shownImage(png())],
  ['a PNG with no label', blob(png()), shownImage(png())],
  ['base64 with line breaks', { ...image(png()), data: image(png()).data.replace(/.{40}/, '$&\n') }, shownImage(png())],
  ['text', blob(Buffer.from('Grüße'), 'text/plain'), say('Grüße')],
  ['text in another encoding', blob(Buffer.from('Grüße', 'latin1'), 'text/plain; charset=iso-8859-1'), say('Grüße')],
  ['an error page labelled as PNG', image(Buffer.from('<html>')), say('<html>')],
  ['other bytes labelled as text', blob(Buffer.alloc(4), 'text/plain'), say('[text/plain left out]')],
  ['an empty image', image(Buffer.alloc(0)), say('[no output]')],
  ['an image that is too wide', image(png(8001)), say('[image/png left out, since it is too large]')],
  ['an image of too many bytes', image(png(1, 4_000_000)), say('[image/png left out, since it is too large]')],
] as const)('binary data is judged by its bytes: %s', async ([, block, expected]) => {
  expect(await (await setUp())({ content: [block] })).toEqual([expected]);
});

test.for([
  ['png', png().subarray(0, -4)],
  ['jpeg', Buffer.from('ffd8ffc0000b080001000101011100ffda0008010100003f007fffd9', 'hex')],
  ['webp', Buffer.from('UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==', 'base64')],
] as const)('a %s that was cut short is left out', async ([type, bytes]) => {
  const parts = await (await setUp())({ content: [image(bytes), image(bytes.subarray(0, -1))] });
  expect(parts).toMatchObject([{ mediaType: `image/${type}` }, say(`[image/${type} left out, since it is damaged]`)]);
});

test('a result has at most 20 images, and 6 million characters become 400,000', async () => {
  const content = [...Array.from({ length: 21 }, () => image(png())), say('x'.repeat(6e6))];
  const parts = await (await setUp())({ content });
  expect(parts.slice(19).map(({ type, text }) => text?.slice(0, 70) ?? type)).toEqual([
    'image-data',
    '[image/png left out, since there are too many]',
    'x'.repeat(70),
    '[The result was cut after 400000 of its 6000047 characters.]',
  ]);
});

test('for any result, what the model gets is bounded and well formed', async () => {
  const shown = await setUp();
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', '\n', '😀', '\ud83d', '\ude00', 'x'.repeat(400)),
    maxLength: 8,
  });
  const bytes = fc.oneof(
    fc.uint8Array().map((array) => Buffer.from(array)),
    fc.tuple(fc.constantFrom(0, 1, 9000), fc.nat(90)).map(([width, length]) => png(width).subarray(0, length)),
  );
  const label = fc.oneof(fc.constantFrom('image/png', 'image/jpeg', 'text/plain; charset=nonsense'), text);
  const block = fc.oneof(
    text.map(say),
    fc.tuple(bytes, label).map((parts) => image(...parts)),
    fc.tuple(bytes, label).map((parts) => blob(...parts)),
    fc
      .tuple(bytes, fc.jsonValue())
      .map(([data, junk]) => ({ ...blob(data), resource: { ...blob(data).resource, text: junk } })),
    fc.record({ type: fc.constantFrom('resource_link', 'audio', 'image'), name: text, uri: text, data: text }),
    fc.jsonValue(),
  );
  const result = fc.record(
    {
      content: fc.array(block),
      structuredContent: fc.dictionary(text, fc.oneof(text, fc.jsonValue())),
      isError: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const property = fc.asyncProperty(result, fc.integer({ min: 1, max: 2000 }), async (sent, limit) => {
    const parts = await shown(sent, limit);
    const texts = parts.filter(({ type }) => type === 'text').map((part) => part.text);
    expect(parts).not.toEqual([]);
    expect(texts.filter((each) => !each.trim() || !each.isWellFormed())).toEqual([]);
    expect(texts.join('\n').length).toBeLessThan((sent.isError ? Math.max(limit, 1000) + 300 : limit) + 70);
    for (const { data, mediaType } of parts.filter(({ type }) => type !== 'text')) {
      expect([mediaType, Buffer.from(data, 'base64').subarray(0, 24)]).toEqual(['image/png', png().subarray(0, 24)]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
