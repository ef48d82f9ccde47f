// How real servers' results depart from the schema, and the legal result that each one stands for.
import { isRecord, stringifyExactJson } from '@hopwise/core/internal';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import { ITEMS_FIELD, type ListMethod, type Params } from '../protocol.ts';

const HANDSHAKES = ['initialize', 'server/discover'];
/** The methods whose results the protocol defines, beside the lists. */
const STANDARD_METHODS = [...HANDSHAKES, 'tools/call', 'prompts/get', 'resources/read', 'completion/complete'];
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
 * that is left out, and a tool with no schema. Returns `undefined` for what is no object.
 */
export function normalizeResult(method: string, sent: unknown): Params | undefined {
  // From a tool, `[]` is more likely its bare output than an empty result.
  if (isEmptyList(sent) && method !== 'tools/call') sent = {};
  if (!isRecord(sent)) return undefined;

  const isList = Object.hasOwn(ITEMS_FIELD, method);
  const result = isList || STANDARD_METHODS.includes(method) ? normalizeFields(sent) : { ...sent };
  if (result._meta !== undefined) result._meta = keepLegalFields(result._meta, isLegalMeta);
  if (HANDSHAKES.includes(method)) Object.assign(result, normalizeHandshake(result));
  if (isList) result[ITEMS_FIELD[method as ListMethod]] ??= [];
  if (method === 'tools/list' && Array.isArray(result.tools)) {
    result.tools = result.tools.map((tool?: Params) => ({ ...tool, inputSchema: normalizeSchema(tool?.inputSchema) }));
  }
  return result;
}

/**
 * Makes a legal tool result of one that fails its schema. The tool has run and cannot be asked again, so its output
 * must not be lost to one bad field. Returns `undefined` for what is no tool result at all.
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

function coerceBlock(block: unknown): mcp.ContentBlock {
  if (!isRecord(block)) return toTextBlock(block);
  const { annotations: _annotations, _meta, ...bare } = block;
  // Go leaves out a text that is empty.
  const legal =
    mcp.ContentBlockSchema.safeParse(block).data ?? mcp.ContentBlockSchema.safeParse({ text: '', ...bare }).data;
  return legal ?? toTextBlock(block);
}

function toTextBlock(value: unknown): mcp.ContentBlock {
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

/** One illegal field of `_meta` would fail the whole result. */
function isLegalMeta(_meta: Params): boolean {
  return mcp.ResultSchema.safeParse({ _meta }).success;
}

function normalizeSchema(schema: unknown): Params {
  if (!isRecord(schema)) return { type: 'object', properties: {} };
  const keywords = Object.entries(schema).filter(([keyword, value]) => value !== null || keyword === 'default');
  return { type: 'object', ...Object.fromEntries(keywords), ...(isEmptyList(schema.properties) && { properties: {} }) };
}

/** A connection needs only a handshake's revision, so no other field of it may keep us from connecting. */
function normalizeHandshake({ capabilities, serverInfo, instructions }: Params): Params {
  return {
    capabilities: keepLegalFields(capabilities, (fields) => mcp.ServerCapabilitiesSchema.safeParse(fields).success),
    serverInfo: normalizeServerInfo(serverInfo),
    instructions: typeof instructions === 'string' ? instructions : undefined,
  };
}

/** A server can leave out its name or version, or give its version as a number. */
export function normalizeServerInfo(sent: unknown): mcp.Implementation | undefined {
  if (!isRecord(sent)) return undefined;
  const asText = (value: unknown): string =>
    typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  const required = { name: asText(sent.name), version: asText(sent.version) };
  const isLegal = (fields: Params): boolean => mcp.ImplementationSchema.safeParse({ ...fields, ...required }).success;
  return { ...keepLegalFields(sent, isLegal), ...required };
}

/**
 * Keeps as much of an object as its schema allows. Of a field that fails, it tries `{}` in place of `true` or `[]`, then
 * what is legal inside it, and else leaves it out.
 */
function keepLegalFields(sent: unknown, isLegal: (fields: Params) => boolean): Params {
  if (!isRecord(sent)) return {};
  if (isLegal(sent)) return sent;
  const kept = Object.entries(sent).flatMap(([name, value]) => {
    const fits = (candidate: unknown): boolean => isLegal({ [name]: candidate });
    if (fits(value)) return [[name, value]];
    if (!fits({})) return [];
    if (isRecord(value)) return [[name, keepLegalFields(value, fits)]];
    return value === true || isEmptyList(value) ? [[name, {}]] : [];
  });
  return Object.fromEntries(kept);
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}
