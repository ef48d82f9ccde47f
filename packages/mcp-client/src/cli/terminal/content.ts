import type { ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { oneLine } from './text.ts';

/** Gives a block of a tool's result as text. What is not text is described. */
export function contentText(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource':
      return 'text' in block.resource
        ? block.resource.text
        : describeBytes(block.resource.blob, block.resource.mimeType);
    case 'resource_link':
      return `[link: ${oneLine(block.uri)}]`;
    default:
      return describeBytes(block.data, block.mimeType);
  }
}

function describeBytes(base64: string, mimeType = 'binary data'): string {
  return `[${oneLine(mimeType)}, ${Buffer.byteLength(base64, 'base64')} bytes: add --json to get them]`;
}
