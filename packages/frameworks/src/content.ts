// What a model is given of a result. A model API rejects every later request if one bad part enters the history.
import type { ToolResult } from '@hopwise/connection';
import { contentOf, imageIn } from '@hopwise/connection/content';
import { decodeStrictly } from '@hopwise/core/internal/node';

/** A tool's result, as MCP has it. */
export type CallResult = ToolResult;

/** What every model API can read. `data` is base64. */
type Part = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
// Anthropic's limits are the lowest: https://platform.claude.com/docs/en/build-with-claude/vision
const MAX_IMAGE_PIXELS = 8000;
const MAX_IMAGE_BASE64 = 5 * 2 ** 20;
const MAX_IMAGES = 20;
/** Leaves room for the rest of a request, which may have 32 MB. */
const MAX_ALL_IMAGES_BASE64 = 15 * 2 ** 20;
/** So that no limit cuts off our warning that a tool may have run. */
const MIN_ERROR_CHARS = 1000;

export function errorResult(text: string): CallResult {
  return { isError: true, content: [textPart(text)] };
}

/** Returns a copy with digits for each `bigint`, which fails a step of the OpenAI Agents SDK and ruins a checkpoint. */
export function toStorable<T>(value: T): T {
  return JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'bigint' ? String(each) : each)));
}

/** Returns a result as at least one part. Text beyond `maxChars` is replaced by a note that says so. */
export function toParts(result: CallResult, maxChars = 400_000): Part[] {
  const limit = Math.max(maxChars, result.isError ? MIN_ERROR_CHARS : 0);
  const room = { images: MAX_IMAGES, base64: MAX_ALL_IMAGES_BASE64 };
  const parts: Part[] = [];
  // A line break joins two texts, so the first has none to count.
  let chars = -1;
  for (const part of contentOf(result).map((block) => toPart(block, room))) {
    if (part.type === 'image') parts.push(part);
    if (part.type === 'image' || !part.text.trim()) continue;
    // Half of a surrogate pair, which a cut can leave too, is not valid UTF-8.
    const text = part.text.slice(0, Math.max(0, limit - chars - 1)).toWellFormed();
    if (text.trim()) parts.push(textPart(text));
    chars += 1 + part.text.length;
  }
  if (chars > limit) parts.push(textPart(`[The result was cut after ${limit} of its ${chars} characters.]`));
  return parts.length > 0 ? parts : [textPart('[no output]')];
}

/** Tells whether the parts can be given as one string, which is all that some model APIs take from a tool. */
export function isAllText(parts: Part[]): boolean {
  return parts.every(({ type }) => type === 'text');
}

export function joinText(parts: Part[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : `[${part.mimeType} left out]`)).join('\n');
}

/** What a result's images may still use. */
type Room = { images: number; base64: number };

function toPart(block: CallResult['content'][number], room: Room): Part {
  switch (block.type) {
    case 'text':
      return textPart(block.text);
    case 'resource_link':
      return textPart(`[resource "${block.name}" at ${block.uri}]`);
    case 'resource': {
      const { resource } = block;
      const text: unknown = Reflect.get(resource, 'text');
      return typeof text === 'string' ? textPart(text) : binaryPart(Object(resource).blob, resource.mimeType, room);
    }
    default:
      return binaryPart(block.data, block.mimeType, room);
  }
}

function binaryPart(base64: string, label: string | undefined, room: Room): Part {
  const bytes = Buffer.from(base64, 'base64');
  const { mimeType = label || 'binary data', width = 0, height = 0 } = imageIn(bytes) ?? {};
  const isImage = IMAGE_TYPE.test(mimeType) && width * height !== 0;
  if (!isImage) return textPart(textIn(bytes, mimeType) ?? `[${mimeType} left out]`);

  if (isCutShort(bytes, mimeType)) return textPart(`[${mimeType} left out, since it is damaged]`);
  // Encoded again, since a server's base64 can have line breaks or no padding.
  const data = bytes.toString('base64');
  const isTooLarge = Math.max(width, height) > MAX_IMAGE_PIXELS || data.length > MAX_IMAGE_BASE64;
  if (isTooLarge) return textPart(`[${mimeType} left out, since it is too large]`);
  room.base64 -= data.length;
  if (--room.images < 0 || room.base64 < 0) return textPart(`[${mimeType} left out, since there are too many]`);
  return { type: 'image', data, mimeType };
}

/** Finds the usual damage without decoding. Data can follow an image's end mark, and a GIF's is too common a byte. */
function isCutShort(bytes: Buffer, mimeType: string): boolean {
  if (mimeType === 'image/png') return !bytes.includes('IEND');
  if (mimeType === 'image/jpeg') return !bytes.includes('ffd9', 0, 'hex');
  return mimeType === 'image/webp' && bytes.length < 8 + bytes.readUInt32LE(4);
}

function textIn(bytes: Uint8Array, mimeType: string): string | undefined {
  const text = decodeStrictly(bytes, /charset="?([\w-]+)/i.exec(mimeType)?.[1]);
  if (text === undefined) return undefined;
  // Text has no control characters but white space and the escapes of a terminal.
  return /[^\P{Cc}\s]/u.test(text.replaceAll('\x1b', '')) ? undefined : text;
}

function textPart(text: string): { type: 'text'; text: string } {
  return { type: 'text', text };
}
