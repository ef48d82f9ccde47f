// How real servers' results depart from the schema, and the legal result that each one stands for.
import { isRecord, stringifyExactJson } from '@hopwise/core/internal';
import { type ContentBlock, ContentBlockSchema, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Params } from '../options.ts';
import { ITEMS_FIELD, type ListMethod } from '../protocol.ts';

/** The methods whose results the protocol defines. */
const STANDARD_METHODS = new Set([
  'initialize',
  'server/discover',
  'tools/list',
  'tools/call',
  'prompts/list',
  'prompts/get',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'completion/complete',
]);
/** The fields that hold the protocol's own objects. In any other, such as a tool's output, null is a value. */
const PROTOCOL_OBJECTS = new Set([
  'annotations',
  'arguments',
  'capabilities',
  'completion',
  'content',
  'contents',
  'execution',
  'icons',
  'messages',
  'prompts',
  'requests',
  'resource',
  'resources',
  'resourceTemplates',
  'serverInfo',
  'task',
  'tasks',
  'tools',
]);
/** The fields that hold an object, for which PHP writes `[]` when it is empty. */
const OBJECT_FIELDS = new Set(['_meta', 'annotations', 'execution']);

/**
 * Rewrites what the SDK's schemas would reject whole: null for a field that is absent, `[]` for `{}`, an empty list
 * that is left out, and a tool with no schema. Gives `undefined` for what is no object.
 */
export function normalizeResult(method: string, sent: unknown): Params | undefined {
  // From a tool, `[]` is more likely its bare output than an empty result.
  if (isEmptyList(sent) && method !== 'tools/call') sent = {};
  if (!isRecord(sent)) return undefined;

  const result = STANDARD_METHODS.has(method) ? normalizeFields(sent) : { ...sent };
  if (result._meta !== undefined) result._meta = normalizeMeta(result._meta);
  if (method === 'initialize' || method === 'server/discover') {
    result.capabilities = normalizeCapabilities(result.capabilities);
  }
  if (method === 'initialize' && isRecord(result.serverInfo))
    result.serverInfo = normalizeServerInfo(result.serverInfo);
  if (Object.hasOwn(ITEMS_FIELD, method)) result[ITEMS_FIELD[method as ListMethod]] ??= [];
  if (method === 'tools/list' && Array.isArray(result.tools)) {
    result.tools = result.tools.map((tool?: Params) => ({ ...tool, inputSchema: normalizeSchema(tool?.inputSchema) }));
  }
  return result;
}

/**
 * Makes a legal tool result of one that fails its schema. The tool has run and cannot be asked again, so its output
 * must not be lost to one bad field. Gives `undefined` for what is no tool result at all.
 */
export function coerceToolResult(result: Params): Params | undefined {
  const { content = [], structuredContent, isError, ...rest } = result;
  if (!Array.isArray(content)) return undefined;
  const blocks = content.map(coerceBlock);
  if (structuredContent != null && !isRecord(structuredContent)) blocks.push(toTextBlock(structuredContent));
  return {
    ...rest,
    content: blocks,
    ...(isRecord(structuredContent) && { structuredContent }),
    ...(isError !== undefined && { isError: Boolean(isError) && isError !== 'false' }),
  };
}

function coerceBlock(block: unknown): ContentBlock {
  if (!isRecord(block)) return toTextBlock(block);
  const { annotations: _annotations, _meta, ...bare } = block;
  // Go leaves out a text that is empty.
  const legal = ContentBlockSchema.safeParse(block).data ?? ContentBlockSchema.safeParse({ text: '', ...bare }).data;
  return legal ?? toTextBlock(block);
}

function toTextBlock(value: unknown): ContentBlock {
  return { type: 'text', text: typeof value === 'string' ? value : stringifyExactJson(value) };
}

function normalizeFields(record: Params): Params {
  const kept: Params = {};
  for (const key of Object.keys(record)) {
    const value = record[key];
    // A task must have a `ttl`, and null there means that it is kept for good.
    if ((value === null && key !== 'ttl') || key === '__proto__') continue;
    if (isEmptyList(value)) kept[key] = OBJECT_FIELDS.has(key) ? {} : value;
    // A size beyond 2^53 stands for "unknown", and has arrived as a string.
    else if (key === 'size' && typeof value === 'string' && /^\d+$/.test(value)) kept[key] = Number(value);
    else kept[key] = PROTOCOL_OBJECTS.has(key) ? normalizeNested(value) : value;
  }
  return kept;
}

function normalizeNested(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(normalizeNested);
  return isRecord(value) ? normalizeFields(value) : value;
}

/** One illegal field of `_meta` would fail the whole result, so it is dropped. */
function normalizeMeta(meta: unknown): Params {
  const fields = Object.entries(isRecord(meta) ? meta : {});
  return Object.fromEntries(
    fields.filter(([key, value]) => ResultSchema.safeParse({ _meta: { [key]: value } }).success),
  );
}

function normalizeSchema(schema: unknown): Params {
  if (!isRecord(schema)) return { type: 'object', properties: {} };
  const keywords = Object.entries(schema).filter(([keyword, value]) => value !== null || keyword === 'default');
  return { type: 'object', ...Object.fromEntries(keywords), ...(isEmptyList(schema.properties) && { properties: {} }) };
}

function normalizeCapabilities(capabilities: unknown): Params {
  const offers = Object.entries(isRecord(capabilities) ? capabilities : {});
  return Object.fromEntries(offers.map(([name, offer]) => [name, isEmptyList(offer) ? {} : offer]));
}

/** A server can leave out its name or version, or give its version as a number. */
export function normalizeServerInfo({ name = '', version = '', ...rest }: Params): Params {
  return { ...rest, name, version: typeof version === 'number' ? String(version) : version };
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}
