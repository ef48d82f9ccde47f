import { isDeepStrictEqual } from 'node:util';
import type { ExecutableTool } from '@hopwise/connection';
import { parseJson, stringifyExactJson } from '@hopwise/core/internal';

/** A tool's result, as MCP has it. */
export type CallResult = Awaited<ReturnType<ExecutableTool['execute']>>;

/** What every model API can read. `data` is base64. */
export type Part = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

/** A model API rejects the whole request for an image of another type. */
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

export function errorResult(text: string): CallResult {
  return { isError: true, content: [textPart(text)] };
}

/** Returns a result as at least one part. Structured output is added as JSON, unless a text part has it already. */
export function toParts({ content, structuredContent }: CallResult): Part[] {
  const parts = content.map(toPart).filter((part) => part.type !== 'text' || part.text !== '');
  const repeatsStructuredContent = (part: Part): boolean =>
    part.type === 'text' && isDeepStrictEqual(parseJson(part.text), structuredContent);
  if (structuredContent !== undefined && !parts.some(repeatsStructuredContent)) {
    parts.push(textPart(stringifyExactJson(structuredContent)));
  }
  return parts.length > 0 ? parts : [textPart('[no output]')];
}

/** Tells whether the parts can be given as one string, which is all that some model APIs take from a tool. */
export function isAllText(parts: Part[]): boolean {
  return parts.every(({ type }) => type === 'text');
}

export function joinText(parts: Part[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : `[${part.mimeType} left out]`)).join('\n');
}

function toPart(block: CallResult['content'][number]): Part {
  switch (block.type) {
    case 'text':
      return textPart(block.text);
    case 'resource_link':
      return textPart(`[resource "${block.name}" at ${block.uri}]`);
    case 'resource': {
      const { resource } = block;
      return 'text' in resource ? textPart(resource.text) : binaryPart(resource.blob, resource.mimeType);
    }
    default:
      return binaryPart(block.data, block.mimeType);
  }
}

function binaryPart(data: string, mimeType = 'binary data'): Part {
  return IMAGE_TYPE.test(mimeType) ? { type: 'image', data, mimeType } : textPart(`[${mimeType} left out]`);
}

function textPart(text: string): { type: 'text'; text: string } {
  return { type: 'text', text };
}
