// What a reader is shown of a result or an error. It is an entry of its own, so that a client does not load it.
import { isDeepStrictEqual } from 'node:util';
import { type Consent, HopwiseError } from '@hopwise/core';
import { asArray, isRecord, parseExactJson, stringifyExactJson, unwrapMcpError } from '@hopwise/core/internal';
import { quoteServerText } from '@hopwise/core/internal/http';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { imageDimensionsFromData } from 'image-dimensions';

const URL_ELICITATION_REQUIRED = -32042;
/** A shorter string costs little to repeat, and could equal a block by chance. */
const LONG_STRING = 200;
/** No JSON text is this many times shorter than another of the same value, as `1e20` nearly is. */
const MAX_JSON_RATIO = 6;

/** Returns a result's blocks, and then its structured content as JSON unless they already say all of it. */
export function contentOf({ content, structuredContent: data }: CallToolResult, indent?: number): ContentBlock[] {
  // Servers wrap what is no object in one field, such as Python's `result`.
  const wrapped = isRecord(data) && Object.keys(data).length === 1 ? Object.values(data) : [];
  if (data === undefined || [data, ...wrapped].some((value) => repeats(value, content))) return content;

  const shown = new Set(content.map(payloadOf));
  return [...content, { type: 'text', text: stringifyExactJson(withoutRepeats(data, shown), indent) }];
}

/** Returns the media type and size of the image in `bytes`, if they begin as one. A server's label can be wrong. */
export function imageIn(bytes: Uint8Array): { mimeType: string; width: number; height: number } | undefined {
  const image = imageDimensionsFromData(bytes);
  return image && { mimeType: `image/${image.type}`, width: image.width, height: image.height };
}

/** Returns the `data` of an `McpError` as one short line. The connection has redacted it, but for consent links. */
export function errorDataOf(error: unknown): string | undefined {
  const { code, data } = unwrapMcpError(error) ?? {};
  if (data == null || code === URL_ELICITATION_REQUIRED) return undefined;
  return quoteServerText(typeof data === 'string' ? data : stringifyExactJson(data), []);
}

/**
 * Returns `CONSENT_REQUIRED` for an `McpError` that asks the user to open web links.
 * https://modelcontextprotocol.io/specification/2025-11-25/client/elicitation#url-elicitation-required-error
 */
export function toConsentError(error: unknown, server?: string): HopwiseError | undefined {
  const { code, message = '', data } = unwrapMcpError(error) ?? {};
  const links = asArray(code === URL_ELICITATION_REQUIRED && Object(data).elicitations).map((each) => Object(each).url);
  const consents: Consent[] = links.filter(isWebLink).map((url) => ({ url }));
  if (consents.length === 0) return undefined;
  const advice = 'Show them, and nobody else, the links in "consents", then try again.';
  const details = { serverText: quoteServerText(message, []), advice, consents, server, mayHaveRun: false };
  return new HopwiseError('CONSENT_REQUIRED', 'The user must open a link before this request can run.', details);
}

function isWebLink(url: unknown): boolean {
  return typeof url === 'string' && /^https?:\/\//i.test(url) && URL.canParse(url);
}

/** A list can also be repeated as one block for each item. */
function repeats(value: unknown, content: ContentBlock[]): boolean {
  // Comparing each of many small blocks with a large value would cost the square of the result's size.
  const minLength = stringifyExactJson(value).length / MAX_JSON_RATIO;
  if (content.some((block) => says(block, value, minLength))) return true;
  const items = asArray(value);
  return items.length > 0 && items.length === content.length && content.every((block, at) => says(block, items[at]));
}

function withoutRepeats(value: unknown, shown: Set<unknown>): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutRepeats(item, shown));
  if (!isRecord(value)) return String(value).length > LONG_STRING && shown.has(value) ? '[as above]' : value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutRepeats(item, shown)]));
}

function says(block: ContentBlock, value: unknown, minLength = 0): boolean {
  if (payloadOf(block) === value || isCopyOf(block, value)) return true;
  if (block.type !== 'text' || block.text.length < minLength) return false;
  // The structured content has its large integers in whichever form the connection was told to use.
  const forms = /\d{16}/.test(block.text) ? (['string', 'bigint', 'number'] as const) : (['number'] as const);
  try {
    return forms.some((form) => isDeepStrictEqual(parseExactJson(block.text, form), value));
  } catch {
    return false;
  }
}

/** A server's own data can look like a block and have more fields, such as the id of a message. */
function isCopyOf(block: ContentBlock, value: unknown): boolean {
  if (!isRecord(value) || value.type !== block.type || payloadOf(value) !== payloadOf(block)) return false;
  return Object.keys(value).every((key) => key in block || value[key] === null);
}

function payloadOf(block: unknown): unknown {
  const { text, data, blob, uri } = Object(Object(block).resource ?? block);
  return text ?? data ?? blob ?? uri;
}
