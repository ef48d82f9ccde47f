// Revision 2026-07-28 repeats parts of each message as HTTP headers, so that gateways can route without reading it.
// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#request-metadata

import { isRecord } from '@hopwise/core/internal';
import { HEADER_NAME, type HeaderRecord } from '@hopwise/core/internal/http';
import { MODERN_VERSION, type Params } from '../protocol.ts';

/** For each argument that a tool's schema marks with `x-mcp-header`, its header and the names that lead to it. */
export type HeaderParams = ReadonlyMap<string, string[]>;

/** The parameter that `Mcp-Name` repeats. */
const NAME_PARAM = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);
const PLAIN_VALUE = /^(?!=\?base64\?.*\?=$)[!-~]([\t -~]*[!-~])?$/;
const HEADER_TYPES: readonly unknown[] = ['string', 'integer', 'boolean'];
/** The keywords that hold data, in which `x-mcp-header` is no annotation. */
const DATA_KEYWORDS = ['const', 'default', 'enum', 'examples'];

export function requestHeaders(method: string, params?: Params, headerParams?: HeaderParams): HeaderRecord {
  const headers: HeaderRecord = { 'mcp-protocol-version': MODERN_VERSION, 'mcp-method': method };
  const name = params?.[NAME_PARAM.get(method) ?? ''];
  if (typeof name === 'string' || name instanceof URL) headers['mcp-name'] = encodeValue(String(name));

  for (const [header, path] of headerParams ?? []) {
    const given = path.reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), params?.arguments);
    // A `Date` or a `URL` is a string in the body, which the header must match.
    const value: unknown = typeof Object(given).toJSON === 'function' ? Object(given).toJSON() : given;
    if (isPrimitive(value)) headers[header] = encodeValue(String(value));
  }
  return headers;
}

/** Returns the arguments that `inputSchema` wants as headers, or `undefined` if one of its annotations is illegal. */
export function findHeaderParams(inputSchema: unknown): HeaderParams | undefined {
  const found = new Map<string, string[]>();

  /** `path` is undefined once a step was not through `properties`, since no annotation is allowed there. */
  function isLegal(schema: unknown, path: string[] | undefined): boolean {
    if (Array.isArray(schema)) return schema.every((item) => isLegal(item, undefined));
    if (!isRecord(schema)) return true;

    const name = schema['x-mcp-header'];
    if (name !== undefined) {
      if (typeof name !== 'string' || !HEADER_NAME.test(name) || !HEADER_TYPES.includes(schema.type)) return false;
      const header = `mcp-param-${name.toLowerCase()}`;
      if (!path?.length || found.has(header)) return false;
      found.set(header, path);
    }
    return Object.entries(schema).every(([keyword, value]) => {
      if (DATA_KEYWORDS.includes(keyword)) return true;
      if (keyword !== 'properties' || !isRecord(value)) return isLegal(value, undefined);
      return Object.entries(value).every(([key, property]) => isLegal(property, path && [...path, key]));
    });
  }

  return isLegal(inputSchema, []) ? found : undefined;
}

function isPrimitive(value: unknown): value is string | number | bigint | boolean {
  return ['string', 'number', 'bigint', 'boolean'].includes(typeof value);
}

function encodeValue(value: string): string {
  return PLAIN_VALUE.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}
